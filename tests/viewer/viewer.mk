# `make test-window` works tiledview and the samples on a virtual display. It needs Xvfb and xdotool.

test-tiledview: $(BUILD)/tiledview
test-samples: $(SMALL_SAMPLES)

$(BUILD)/tests/viewer/window.o: | need-compiler-packages need-cmocka need-sdl2

$(BUILD)/tests/viewer/window: %: %.o $(BUILD)/libtests.a $(BUILD)/libcompiler.a $(LIBRARY)
	$(LINK) -o $@ $^ $(TEST_LIBS)

.PHONY: test-window
test-window: $(BUILD)/tests/viewer/window $(BUILD)/tiledc $(BUILD)/tiledview $(SMALL_SAMPLES) \
		$(GAME)/game $(GAME_FILES)
	@command -v Xvfb >/dev/null && command -v xdotool >/dev/null || \
		{ echo "Xvfb or xdotool is missing: install xvfb and xdotool" >&2; exit 1; }
	TILEDC_BUILD='$(abspath $(BUILD))' $<

test-over_base: $(BUILD)/tiledview
