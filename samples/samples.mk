# tiledview, the sample programs (`make samples`) and `make demo`.

SAMPLE_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 -Iruntime -Isamples $(call package_flags,sdl2 libpng)
SAMPLE_LIBS = $(call package_libs,sdl2) -lm

$(BUILD)/samples/%.o: PART_FLAGS = $(SAMPLE_FLAGS)

TILEDVIEW_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard samples/tiledview/*.c))
$(TILEDVIEW_OBJECTS): | need-sdl2 need-compiler-packages

$(BUILD)/tiledview: $(TILEDVIEW_OBJECTS) $(LIBRARY)
	$(LINK) -o $@ $^ $(call package_libs,libpng) $(SAMPLE_LIBS)

# `deps` installs SDL2, so with that among the goals it counts as present.
ifneq ($(AFTER_DEPS)$(shell $(PKG_CONFIG) --exists sdl2 2>/dev/null && echo yes),)
all: $(BUILD)/tiledview
endif

.PHONY: samples
samples: $(BUILD)/tiledview
