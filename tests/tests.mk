# Each tests/GROUP/test_NAME.c is a cmocka program. `make test-NAME` runs one, and
# `make test-GROUP` all in a folder.

TEST_SOURCES := $(wildcard tests/*/test_*.c)
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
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
$(TEST_PROGRAMS): %: %.o $(BUILD)/libtests.a $(BUILD)/libcompiler.a $(LIBRARY)
	$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(TEST_LIBS)

# $(call test_rules,PROGRAM,NAME,GROUP)
define test_rules
.PHONY: test test-$(2) test-$(3)
test test-$(3): test-$(2)
test-$(2): $(1) $(BUILD)/tiledc
	TILEDC_BUILD='$(abspath $(BUILD))' $(1)
endef
test_name = $(patsubst test_%,%,$(notdir $(1)))
test_group = $(notdir $(patsubst %/,%,$(dir $(1))))
$(foreach program,$(TEST_PROGRAMS),\
	$(eval $(call test_rules,$(program),$(call test_name,$(program)),$(call test_group,$(program)))))

test-opening test-frozen_files test-docs: $(BUILD)/tiledview
test-docs: $(BUILD)/tiledc.h
