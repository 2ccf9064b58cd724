$(BUILD)/tests/compiler/full_size: %: %.o $(BUILD)/libtests.a $(LIBRARY)
	$(LINK) -o $@ $^ $(TEST_LIBS)

.PHONY: test-full-size
test-full-size: $(BUILD)/tests/compiler/full_size $(BUILD)/tiledc
	TILEDC_BUILD='$(abspath $(BUILD))' $<
