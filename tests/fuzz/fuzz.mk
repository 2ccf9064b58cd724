# libFuzzer targets, under ASan and UBSan. They need clang.
#   make fuzz-NAME [FUZZ_SECONDS=900]   fuzzes one; what it finds lands in build/fuzz/
#   make fuzz-replay                    runs each on its seeds and on tests/fuzz/findings/NAME/

FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ := $(BUILD)/fuzz
FUZZ_SECONDS ?= 900

$(FUZZ_NAMES:%=$(BUILD)/tests/fuzz/fuzz_%): %: %.o $(BUILD)/libtests.a $(BUILD)/libcompiler.a $(LIBRARY)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(TEST_LIBS)

$(BUILD)/tests/fuzz/aseprite_seeds: %: %.o $(BUILD)/libtests.a $(BUILD)/libcompiler.a $(LIBRARY)
	$(LINK) -o $@ $^ $(TEST_LIBS)

# The runtime compares few magic values, and tracing its comparisons halves the fuzzers' speed.
ifneq ($(findstring fuzzer,$(CFLAGS)),)
$(BUILD)/runtime/%.o: override CFLAGS += -fno-sanitize-coverage=trace-cmp
endif

.PHONY: fuzzers fuzz-replay $(FUZZ_NAMES:%=fuzz-%)
fuzzers: $(BUILD)/tiledc $(BUILD)/tests/fuzz/aseprite_seeds
	$(MAKE) BUILD=$(FUZZ) CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		$(FUZZ_NAMES:%=$(FUZZ)/tests/fuzz/fuzz_%)
	mkdir -p $(FUZZ_NAMES:%=$(FUZZ)/corpus/%)
	cd tests/fuzz/sources && for name in *; do \
		{ echo $$name; cat $$name; } >$(abspath $(FUZZ))/corpus/compile/$$name; \
	done
	for map in tests/fuzz/sources/*.tm[xj]; do \
		$(BUILD)/tiledc $$map -o $(FUZZ)/corpus/level/$${map##*/}.bin || exit; \
	done
	$(BUILD)/tests/fuzz/aseprite_seeds $(FUZZ)/corpus/aseprite
	$(BUILD)/tiledc tests/fuzz/sources/hexes.tmx --strip-unused --companion _n -o $(FUZZ)/base.bin
	$(BUILD)/tiledc tests/fuzz/sources/map.tmx --base $(FUZZ)/base.bin -o $(FUZZ)/over.bin
	cat $(FUZZ)/base.bin $(FUZZ)/over.bin >$(FUZZ)/corpus/level/over-base.bin
	cp tests/frozen/version-1.bin tests/frozen/version-1.1.bin $(FUZZ)/corpus/level/
	cat tests/frozen/version-1.1.bin tests/frozen/version-1.1-mod.bin >$(FUZZ)/corpus/level/frozen-mod.bin
	cp tests/frozen/*.save $(FUZZ)/corpus/edits/

run_fuzzer = $(FUZZ)/tests/fuzz/fuzz_$(1) -timeout=10 -max_len=16384 -artifact_prefix=$(FUZZ)/$(1)- \
	$(2) $(FUZZ)/corpus/$(1) $(wildcard tests/fuzz/findings/$(1))

$(FUZZ_NAMES:%=fuzz-%): fuzz-%: fuzzers
	$(call run_fuzzer,$*,-max_total_time=$(FUZZ_SECONDS))

fuzz-replay: fuzzers
	$(foreach name,$(FUZZ_NAMES),$(call run_fuzzer,$(name),-runs=0) &&) true
