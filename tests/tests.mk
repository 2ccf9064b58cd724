# Each tests/test_NAME.c is a cmocka program. `make test-NAME` runs one.

TEST_SOURCES := $(wildcard tests/test_*.c)
TEST_NAMES := $(TEST_SOURCES:tests/test_%.c=%)
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TEST_PACKAGES := cmocka sdl2
# cmocka 2 deprecates assertions for which version 1 has no replacement.
CMOCKA_FLAGS := -DCMOCKA_DISABLE_DEPRECATION_WARNINGS
TEST_FLAGS = $(TILEDC_FLAGS) -Itests -Isamples $(CMOCKA_FLAGS) $(call package_flags,$(TEST_PACKAGES))
TEST_LIBS = $(call package_libs,$(TEST_PACKAGES)) $(TILEDC_LIBS)

$(BUILD)/tests/%.o: PART_FLAGS = $(TEST_FLAGS)
$(TEST_SOURCES:%.c=$(BUILD)/%.o) $(TEST_SUPPORT): | need-compiler-packages need-cmocka need-sdl2

$(BUILD)/libtests.a: $(TEST_SUPPORT) $(BUILD)/stb_image_write.o
	$(RM) $@
	$(AR) qcs $@ $^

# A test that needs more names it in another .mk file, as a prerequisite of its program or of its
# test-NAME target, or adds to its TEST_LIBS.
$(BUILD)/tests/test_%: $(BUILD)/tests/test_%.o $(BUILD)/libtests.a $(BUILD)/libcompiler.a $(LIBRARY)
	$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(TEST_LIBS)

.PHONY: test $(TEST_NAMES:%=test-%)
$(TEST_NAMES:%=test-%): test-%: $(BUILD)/tests/test_% $(BUILD)/tiledc
	TILEDC_BUILD='$(abspath $(BUILD))' $<

test: $(TEST_NAMES:%=test-%)
test-format test-frozen test-docs: $(BUILD)/tiledview
test-docs: $(BUILD)/tiledc.h
