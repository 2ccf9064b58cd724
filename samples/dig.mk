# The digging sample, which `make dig` plays, and the test that shares its Box2D code.
#
# They use Box2D 3.1 if it is installed under BOX2D_PREFIX, /usr/local or /usr, and otherwise 2.4.
# Version 3 is found by its headers, since its own installation has no file for pkg-config.

BOX2D_PREFIXES := $(BOX2D_PREFIX) /usr/local /usr $(shell $(PKG_CONFIG) --variable=prefix box2d 2>/dev/null)
# Version 3.0 lacks the first of these names, and 3.2 the second.
BOX2D_3 := $(firstword $(foreach prefix,$(BOX2D_PREFIXES),$(shell \
	grep -qs b2SurfaceMaterial $(prefix)/include/box2d/types.h && \
	grep -qs fixedRotation $(prefix)/include/box2d/types.h && echo $(prefix))))
ifneq ($(BOX2D_3),)
BOX2D_FLAGS = -DDIG_BOX2D_3 $(patsubst %,-isystem %/include,$(filter-out /usr,$(BOX2D_3)))
BOX2D_LIBS = $(foreach folder,lib lib64,-L$(BOX2D_3)/$(folder) -Wl,-rpath,$(BOX2D_3)/$(folder)) -lbox2d
find_box2d = true
else
BOX2D_FLAGS = $(call package_flags,box2d)
BOX2D_LIBS = $(call package_libs,box2d)
find_box2d = $(PKG_CONFIG) --exists 'box2d >= 2.4' 'box2d < 3' 2>/dev/null
endif
# `make deps` installs 2.4.
HAS_BOX2D := $(AFTER_DEPS)$(shell $(find_box2d) && echo yes)

DIG_FLAGS = -std=c++17 -Wall -Wextra -Wconversion -Wshadow -Iruntime -Isamples -Itests \
	$(BOX2D_FLAGS) $(call package_flags,sdl2 cmocka)
DIG_OBJECTS := $(addprefix $(BUILD)/,samples/dig/dig.o samples/dig/ground.o tests/runtime/test_box2d.o)

# An empty file named after the version, so that changing versions compiles the objects again.
BOX2D_STAMP := $(BUILD)/samples/dig/box2d-$(if $(BOX2D_3),3,2)
$(BOX2D_STAMP): | need-box2d
	@mkdir -p $(@D) && $(RM) $(@D)/box2d-? && touch $@

$(DIG_OBJECTS): $(BUILD)/%.o: %.cpp $(BOX2D_STAMP) | need-sdl2
	@mkdir -p $(@D)
	$(CXX) $(DIG_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/samples/dig/dig: $(BUILD)/samples/dig/dig.o $(BUILD)/samples/dig/ground.o $(LIBRARY)
	$(CXX) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(BOX2D_LIBS) $(call package_libs,sdl2)

$(BUILD)/samples/dig/cave.bin: $(addprefix samples/dig/,cave.tmx tiles.tsx tiles.png) $(BUILD)/tiledc
	@mkdir -p $(@D)
	$(BUILD)/tiledc $< -o $@

$(BUILD)/tests/runtime/test_box2d: $(BUILD)/tests/runtime/test_box2d.o $(BUILD)/samples/dig/ground.o \
		$(BUILD)/libtests.a $(BUILD)/libcompiler.a $(LIBRARY)
	$(CXX) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(BOX2D_LIBS) $(TEST_LIBS)

.PHONY: dig need-box2d skip-box2d test-box2d
dig: $(BUILD)/samples/dig/dig $(BUILD)/samples/dig/cave.bin
	$^

test-box2d: $(BUILD)/tests/runtime/test_box2d $(BUILD)/tiledc
	TILEDC_BUILD='$(abspath $(BUILD))' $<

samples: $(if $(HAS_BOX2D),$(BUILD)/samples/dig/dig $(BUILD)/samples/dig/cave.bin,skip-box2d)
test: $(if $(HAS_BOX2D),test-box2d,skip-box2d)

skip-box2d:
	@echo "Skipping the digging sample and its test, which need Box2D 2.4 or 3.1"
need-box2d: $(AFTER_DEPS)
	@$(find_box2d) || { echo "Box2D 2.4 or 3.1 is missing: install libbox2d-dev, or run 'make deps'" >&2; exit 1; }
