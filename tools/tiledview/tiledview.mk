# tiledview, which `make` builds where SDL2 is installed.

TILEDVIEW_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tools/tiledview/*.c))
TILEDVIEW_FLAGS = -std=c11 $(SYSTEM_FLAGS) -Iruntime -Itools/tiledc $(call package_flags,sdl2 libpng)

$(TILEDVIEW_OBJECTS): PART_FLAGS = $(TILEDVIEW_FLAGS)
$(TILEDVIEW_OBJECTS): | need-sdl2 need-compiler-packages

# Of the compiler, it uses only support/.
$(BUILD)/tiledview$(EXE): $(TILEDVIEW_OBJECTS) $(BUILD)/libcompiler.a $(LIBRARY)
	$(LINK) -o $@ $^ $(call package_libs,libpng sdl2) $(LDLIBS) $(SYSTEM_LIBS)

# `deps` installs SDL2, so with that among the goals it counts as present.
ifneq ($(AFTER_DEPS)$(shell $(PKG_CONFIG) --exists sdl2 2>/dev/null && echo yes),)
all: $(BUILD)/tiledview$(EXE)
endif
