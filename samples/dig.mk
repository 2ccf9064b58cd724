# The digging sample, which `make dig` plays, and the test that shares its Box2D code.

DIG_FLAGS = -std=c++17 -Wall -Wextra -Wconversion -Wshadow -Iruntime -Isamples -Itests \
	$(call package_flags,box2d sdl2 cmocka)
DIG_OBJECTS := $(addprefix $(BUILD)/,samples/dig/dig.o samples/dig/ground.o tests/runtime/test_box2d.o)
package_box2d := libbox2d-dev

$(DIG_OBJECTS): $(BUILD)/%.o: %.cpp | need-box2d need-sdl2
	@mkdir -p $(@D)
	$(CXX) $(DIG_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/samples/dig/dig: $(BUILD)/samples/dig/dig.o $(BUILD)/samples/dig/ground.o $(LIBRARY)
	$(CXX) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call package_libs,box2d sdl2)

$(BUILD)/samples/dig/cave.bin: $(addprefix samples/dig/,cave.tmx tiles.tsx tiles.png) $(BUILD)/tiledc
	@mkdir -p $(@D)
	$(BUILD)/tiledc $< -o $@

$(BUILD)/tests/runtime/test_box2d: $(BUILD)/tests/runtime/test_box2d.o $(BUILD)/samples/dig/ground.o \
		$(BUILD)/libtests.a $(BUILD)/libcompiler.a $(LIBRARY)
	$(CXX) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call package_libs,box2d) $(TEST_LIBS)

.PHONY: dig need-box2d test-box2d
dig: $(BUILD)/samples/dig/dig $(BUILD)/samples/dig/cave.bin
	$^
samples: $(BUILD)/samples/dig/dig $(BUILD)/samples/dig/cave.bin

test-box2d: $(BUILD)/tests/runtime/test_box2d $(BUILD)/tiledc
	TILEDC_BUILD='$(abspath $(BUILD))' $<
test: test-box2d

need-box2d: $(AFTER_DEPS)
	@$(call require,box2d)
	@$(PKG_CONFIG) --exists 'box2d < 3' || { echo "the digging sample and its test need Box2D 2.4; \
		'make -k' does the rest" >&2; exit 1; }
