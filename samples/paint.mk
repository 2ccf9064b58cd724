# The terrain painter. `make paint` runs it on the sample level.

$(BUILD)/samples/paint/paint.o: | need-sdl2
$(BUILD)/paint: $(BUILD)/samples/paint/paint.o $(LIBRARY)
	$(LINK) -o $@ $^ $(SAMPLE_LIBS)

.PHONY: paint
samples: $(BUILD)/paint
paint: $(BUILD)/paint $(BUILD)/samples/level.bin
	$^
