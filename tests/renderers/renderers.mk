# The adapters' pictures. SDL2's are always tested. `make test` also runs test-sdl3, test-raylib and
# test-sokol for the libraries that are installed (samples/libraries.mk finds them), and says which
# it skipped. Asked for by name, each of those fails without its library.

PAINTER := $(BUILD)/tests/renderers/paint_
ADAPTER_PICTURES := $(BUILD)/tests/renderers/test_adapter_pictures

$(PAINTER)sdl2.o $(PAINTER)sdl3.o: tests/renderers/paint_sdl.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@
$(PAINTER)sdl2.o: | need-sdl2
$(PAINTER)sdl3.o: | need-sdl3
$(PAINTER)raylib.o: | need-raylib
$(PAINTER)sokol.o: | need-sokol need-sdl2
$(PAINTER)sdl3.o: PART_FLAGS = -std=c11 -DPAINT_SDL3 -Iruntime $(SDL3_FLAGS)
$(PAINTER)raylib.o: PART_FLAGS = $(SAMPLE_FLAGS) $(RAYLIB_FLAGS)
$(PAINTER)sokol.o: PART_FLAGS = $(SAMPLE_FLAGS) $(SOKOL_FLAGS)

$(PAINTER)sdl2: PAINTER_LIBS = $(call package_libs,sdl2)
$(PAINTER)sdl3: PAINTER_LIBS = $(SDL3_LIBS)
$(PAINTER)raylib: PAINTER_LIBS = $(RAYLIB_LIBS) -ldl
$(PAINTER)sokol: PAINTER_LIBS = $(SOKOL_LIBS) $(call package_libs,sdl2)
$(addprefix $(PAINTER),sdl2 $(OPTIONAL_RENDERERS)): %: %.o $(BUILD)/tests/renderers/painter.o $(LIBRARY)
	$(LINK) -o $@ $^ $(PAINTER_LIBS) -lm

test-adapter_pictures: $(PAINTER)sdl2

.PHONY: $(OPTIONAL_RENDERERS:%=test-%) list-skipped-renderers
$(OPTIONAL_RENDERERS:%=test-%): test-%: $(PAINTER)% $(ADAPTER_PICTURES) $(BUILD)/tiledc
	TILEDC_BUILD='$(abspath $(BUILD))' $(ADAPTER_PICTURES) $*
test-raylib: $(BUILD)/samples/raylib/raylib
test-sokol: $(BUILD)/samples/sokol/sokol

# raylib draws only to a display.
CAN_SHOW_WINDOWS := $(DISPLAY)$(shell command -v xvfb-run 2>/dev/null)
TESTED_RENDERERS := $(filter-out $(if $(CAN_SHOW_WINDOWS),,raylib),$(INSTALLED_RENDERERS))
SKIPPED_RENDERERS := $(filter-out $(TESTED_RENDERERS),$(OPTIONAL_RENDERERS))
test test-renderers: $(TESTED_RENDERERS:%=test-%) list-skipped-renderers
list-skipped-renderers:
	@$(if $(SKIPPED_RENDERERS),echo "Skipping the tests of: $(SKIPPED_RENDERERS) (see samples/README.md)")

# clang-tidy can read these only where their library is installed.
RAYLIB_SOURCES := samples/raylib/main.c tests/renderers/paint_raylib.c
SOKOL_SOURCES := samples/sokol/main.c tests/renderers/paint_sokol.c
$(RAYLIB_SOURCES:%=tidy/%): TIDY_FLAGS = $(SAMPLE_FLAGS) $(RAYLIB_FLAGS)
$(SOKOL_SOURCES:%=tidy/%): TIDY_FLAGS = $(SAMPLE_FLAGS) $(SOKOL_FLAGS)
