# The sample programs (`make samples`) and `make demo`.

SAMPLE_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 -Iruntime -Isamples $(call package_flags,sdl2)
SAMPLE_LIBS = $(call package_libs,sdl2) -lm

$(BUILD)/samples/%.o: PART_FLAGS = $(SAMPLE_FLAGS)

SMALL_SAMPLES := $(addprefix $(BUILD)/samples/,minimal sdl_renderer)
$(SMALL_SAMPLES:=.o): | need-sdl2

$(SMALL_SAMPLES): %: %.o $(LIBRARY)
	$(LINK) -o $@ $^ $(SAMPLE_LIBS)

$(BUILD)/samples/level.bin: $(BUILD)/tiledc $(wildcard samples/level/*)
	@mkdir -p $(@D)
	$(BUILD)/tiledc samples/level/level.tmx -o $@

.PHONY: samples demo
samples: $(BUILD)/tiledview $(SMALL_SAMPLES) $(BUILD)/samples/level.bin

# The library needs no package, but `make -j deps demo` may have to install the C compiler.
$(RUNTIME_OBJECTS): | $(AFTER_DEPS)

demo: $(BUILD)/tiledview $(BUILD)/samples/level.bin
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" = Darwin ]; then \
		$^ --zoom 2; \
	else \
		$^ --zoom 2 --png $(BUILD)/demo.png && echo "There is no display: see $(BUILD)/demo.png"; \
	fi
