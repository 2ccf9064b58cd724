# The sample game's test, and `make docs/game.png`. Both play it from a script.

GAME_SCRIPT := $(BUILD)/tests/packaging/game_script.o
DRAW_GAME := $(BUILD)/tests/packaging/draw_game

$(GAME_SCRIPT) $(DRAW_GAME).o: | need-compiler-packages need-cmocka need-sdl2

$(BUILD)/tests/packaging/test_sample_game: $(GAME_SCRIPT) $(GAME_RULES)
test-sample_game: $(GAME_FILES)

$(DRAW_GAME): %: %.o $(GAME_SCRIPT) $(GAME_RULES) $(BUILD)/libtests.a $(BUILD)/libcompiler.a $(LIBRARY)
	$(LINK) -o $@ $^ $(TEST_LIBS)

docs/game.png: $(DRAW_GAME) $(GAME_FILES)
	TILEDC_BUILD='$(abspath $(BUILD))' $< $@
