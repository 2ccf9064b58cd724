# Each tests/bench/bench_NAME.c is a benchmark. `make bench` runs them one after another, and
# `make bench-NAME` runs one. bench_NAME_ARGUMENTS are its arguments.

BENCH_NAMES := $(patsubst tests/bench/bench_%.c,%,$(wildcard tests/bench/bench_*.c))
BENCH_PROGRAMS := $(BENCH_NAMES:%=$(BUILD)/tests/bench/bench_%)

BENCH_SUPPORT := $(addprefix $(BUILD)/tests/bench/,bench.o maps.o peers.o)

# PEERS names more loaders to compare with: see peers.h. Debian's libtiled is one, if it is there.
LIBTILED_PEER := $(if $(wildcard /usr/include/libtiled/mapreader.h),$(BUILD)/tests/bench/libtiled)
$(BUILD)/tests/bench/libtiled: tests/bench/libtiled.cpp
	@mkdir -p $(@D)
	$(CXX) -O2 -fPIC $(call package_flags,Qt5Gui) $< -o $@ -ltiled $(call package_libs,Qt5Gui)

# MAPS is a folder of real maps.
bench_real_ARGUMENTS = $(MAPS)
bench_frame_ARGUMENTS = $(MAPS)

# GAMES are folders that each hold a game's maps, and GAME_PEERS the loaders to compare with.
bench_games_ARGUMENTS = $(GAMES)
bench_pack_ARGUMENTS = $(MAPS)

$(BENCH_PROGRAMS): %: %.o $(BENCH_SUPPORT) $(BUILD)/libtests.a $(BUILD)/libcompiler.a \
		$(LIBRARY) | $(BUILD)/tests/bench/measure
	$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(TEST_LIBS)

$(BUILD)/tests/bench/measure: $(BUILD)/tests/bench/measure.o
	$(LINK) -o $@ $^

run_bench = TILEDC_BUILD='$(abspath $(BUILD))' PEERS='$(abspath $(PEERS) $(LIBTILED_PEER))' \
	GAME_PEERS='$(abspath $(GAME_PEERS))' \
	$(BUILD)/tests/bench/bench_$(1) $(bench_$(1)_ARGUMENTS)

.PHONY: bench $(BENCH_NAMES:%=bench-%)
bench: $(BENCH_PROGRAMS) $(BUILD)/tiledc $(LIBTILED_PEER) size
	@$(foreach name,$(BENCH_NAMES),$(call run_bench,$(name)) &&) true
$(BENCH_NAMES:%=bench-%): bench-%: $(BUILD)/tests/bench/bench_% $(BUILD)/tiledc $(LIBTILED_PEER)
	@$(call run_bench,$*)

.PHONY: deps-bench size check-size
deps-bench: deps
	@$(call apt_install,libtiled-dev qtbase5-dev)

MINIMAL_CALLS := open close object_named prop_int bounds set_time gl_create gl_draw gl_destroy

# The runtime's code and constants at -Os, by module.
size:
	@$(MAKE) -s BUILD=$(BUILD)/small CFLAGS='-Os -fno-asynchronous-unwind-tables' runtime
	@printf '\n| Runtime at -Os | Bytes |\n|---|---|\n'
	@size $(RUNTIME_SOURCES:%.c=$(BUILD)/small/%.o) | awk 'NR > 1 { \
		depth = split($$6, part, "/"); module = part[depth - 1]; \
		if (!(module in bytes)) order[count++] = module; \
		bytes[module] += $$4; total += $$4 } \
		END { for (i = 0; i < count; i++) printf "| %s | %d |\n", order[i], bytes[order[i]]; \
		printf "| level, draw and gl | %d |\n| all | %d |\n", \
			bytes["level"] + bytes["draw"] + bytes["gl"], total }'
	@$(LD) -r --gc-sections $(MINIMAL_CALLS:%=-u tl_%) -o $(BUILD)/small/minimal.o \
		$(BUILD)/small/libtiledc.a
	@size $(BUILD)/small/minimal.o | awk 'NR > 1 { print "| what samples/minimal.c links |", $$4, "|" }'

# samples/minimal.c links at most 48 KB. Other compilers and processors make code of other sizes.
MINIMAL_LIMIT := 49152
check-size: size
	@bytes=$$(size $(BUILD)/small/minimal.o | awk 'NR > 1 { print $$4 }'); \
	macros=$$($(CC) -dM -E -x c /dev/null); \
	case "$$macros" in *__clang__*) checked=no ;; *__x86_64__*) checked=yes ;; *) checked=no ;; esac; \
	if [ $$checked = no ]; then \
		echo "The limit of $(MINIMAL_LIMIT) bytes is for gcc on x86-64, so it was not checked."; \
	elif ! [ "$$bytes" -le $(MINIMAL_LIMIT) ]; then \
		echo "samples/minimal.c links $$bytes bytes, and may link $(MINIMAL_LIMIT). To see what they are:" >&2; \
		echo "  nm -S -t d --size-sort $(BUILD)/small/minimal.o" >&2; \
		exit 1; \
	fi

.PHONY: benchmarks
benchmarks: $(BENCH_PROGRAMS)
