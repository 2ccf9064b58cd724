# Finds the libraries that only some samples and tests need: SDL3, raylib and sokol. Nothing stops
# for want of one. samples/README.md says how to point make at them.

OPTIONAL_RENDERERS := sdl3 raylib sokol

# ---- SDL3: the system's, or the one that `make deps-sdl3` puts in build/sdl3 ----

SDL3_PREFIX ?= $(abspath build/sdl3)
SDL3_CONFIG = PKG_CONFIG_PATH="$$PKG_CONFIG_PATH:$(SDL3_PREFIX)/lib/pkgconfig" $(PKG_CONFIG)
SDL3_FLAGS = $(patsubst -I%,-isystem %,$(shell $(SDL3_CONFIG) --cflags sdl3 2>/dev/null))
SDL3_LIBS = $(shell $(SDL3_CONFIG) --libs sdl3 2>/dev/null)
find_sdl3 = $(SDL3_CONFIG) --exists sdl3
advice_sdl3 := run 'make deps-sdl3'

.PHONY: deps-sdl3
deps-sdl3: deps
	@if $(find_sdl3); then :; \
	elif apt-cache show libsdl3-dev >/dev/null 2>&1; then $(call apt_install,libsdl3-dev); \
	elif command -v micromamba >/dev/null; then \
		micromamba create -y -q -p '$(SDL3_PREFIX)' -c conda-forge sdl3; \
	else echo "This system has no package of SDL3: install SDL3, or micromamba" >&2; exit 1; fi

# ---- raylib ----

RAYLIB_FLAGS = $(call package_flags,raylib)
RAYLIB_LIBS = $(call package_libs,raylib) -Wl,-rpath,$(shell $(PKG_CONFIG) --variable=libdir raylib)
find_raylib = $(PKG_CONFIG) --exists 'raylib >= 5.5'
advice_raylib := install version 5.5 or later where pkg-config finds it

# ---- sokol: headers, in the folder SOKOL. These flags choose OpenGL on X11. ----

SOKOL ?= /usr/local/include
SOKOL_FLAGS = -DSOKOL_GLCORE -isystem $(SOKOL) -isystem $(SOKOL)/util
SOKOL_PACKAGES := gl x11 xi xcursor
SOKOL_LIBS = $(call package_libs,$(SOKOL_PACKAGES)) -ldl -pthread
find_sokol = grep -qs sg_make_view $(SOKOL)/sokol_gfx.h && $(PKG_CONFIG) --exists $(SOKOL_PACKAGES)
advice_sokol := set SOKOL to the folder of a version that has sg_make_view(), and install $(SOKOL_PACKAGES)

# ---- All three ----

INSTALLED_RENDERERS := $(foreach name,$(OPTIONAL_RENDERERS),\
	$(shell { $(find_$(name)); } 2>/dev/null && echo $(name)))

.PHONY: $(OPTIONAL_RENDERERS:%=need-%)
$(OPTIONAL_RENDERERS:%=need-%): need-%: $(AFTER_DEPS) $(filter deps-sdl3,$(MAKECMDGOALS))
	@$(find_$*) || { echo "$* is missing: $(advice_$*)" >&2; exit 1; }

# ---- Their samples ----

$(BUILD)/samples/raylib/main.o: PART_FLAGS = $(SAMPLE_FLAGS) $(RAYLIB_FLAGS)
$(BUILD)/samples/raylib/main.o: | need-raylib
$(BUILD)/samples/raylib/raylib: $(BUILD)/samples/raylib/main.o $(LIBRARY)
	$(LINK) -o $@ $^ $(RAYLIB_LIBS) -lm

$(BUILD)/samples/sokol/main.o: PART_FLAGS = $(SAMPLE_FLAGS) $(SOKOL_FLAGS)
$(BUILD)/samples/sokol/main.o: | need-sokol
$(BUILD)/samples/sokol/sokol: $(BUILD)/samples/sokol/main.o $(LIBRARY)
	$(LINK) -o $@ $^ $(SOKOL_LIBS) -lm

samples: $(foreach name,$(filter raylib sokol,$(INSTALLED_RENDERERS)),$(BUILD)/samples/$(name)/$(name))

# Sources that cannot be compiled here, for `make lint` to leave out.
UNBUILDABLE_SOURCES := $(foreach name,$(filter-out $(INSTALLED_RENDERERS),raylib sokol),\
	samples/$(name)/main.c tests/renderers/paint_$(name).c)
