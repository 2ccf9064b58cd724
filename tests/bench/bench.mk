# Each tests/bench/bench_NAME.c is a benchmark. `make bench` runs them one after another, and
# `make bench-NAME` runs one. bench_NAME_ARGUMENTS are its arguments.

BENCH_NAMES := $(patsubst tests/bench/bench_%.c,%,$(wildcard tests/bench/bench_*.c))
BENCH_PROGRAMS := $(BENCH_NAMES:%=$(BUILD)/tests/bench/bench_%)

# MAPS is a folder of real maps.
bench_real_ARGUMENTS = $(MAPS)

$(BENCH_PROGRAMS): %: %.o $(BUILD)/tests/bench/bench.o $(BUILD)/libtests.a $(BUILD)/libcompiler.a \
		$(LIBRARY)
	$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(TEST_LIBS)

run_bench = TILEDC_BUILD='$(abspath $(BUILD))' $(BUILD)/tests/bench/bench_$(1) $(bench_$(1)_ARGUMENTS)

.PHONY: bench $(BENCH_NAMES:%=bench-%)
bench: $(BENCH_PROGRAMS) $(BUILD)/tiledc
	@$(foreach name,$(BENCH_NAMES),$(call run_bench,$(name)) &&) true
$(BENCH_NAMES:%=bench-%): bench-%: $(BUILD)/tests/bench/bench_% $(BUILD)/tiledc
	@$(call run_bench,$*)
