# The sample game. `make play` starts it, and compiles each map again as it is saved.

GAME := $(BUILD)/samples/game
GAME_RULES := $(GAME)/play.o $(GAME)/draw.o
GAME_FILES := $(GAME)/game.bin $(GAME)/cellar.bin

COMPILE_GAME = $(BUILD)/tiledc samples/game/maps $(wildcard samples/game/maps/*.tx) \
	--images samples/game/hud --images samples/game/hud/font.png:8x8 -o $(GAME)/game.bin
COMPILE_MOD = $(BUILD)/tiledc samples/game/mod --base $(GAME)/game.bin -o $(GAME)/cellar.bin

$(GAME)/game.bin: $(BUILD)/tiledc $(wildcard $(addprefix samples/game/,art/* hud/* maps/*))
	@mkdir -p $(@D)
	$(COMPILE_GAME)

$(GAME)/cellar.bin: $(GAME)/game.bin $(wildcard samples/game/mod/*)
	$(COMPILE_MOD)

$(GAME)/main.o $(GAME_RULES): | need-sdl2
$(GAME)/game: $(GAME)/main.o $(GAME_RULES) $(LIBRARY)
	$(LINK) -o $@ $^ $(SAMPLE_LIBS)

.PHONY: play
samples: $(GAME)/game $(GAME_FILES)
play: $(GAME)/game $(GAME_FILES)
	@$(COMPILE_GAME) --watch & game=$$!; $(COMPILE_MOD) --watch & mod=$$!; \
	trap 'kill $$game $$mod' EXIT; trap exit INT TERM; \
	cd $(GAME) && ./game game.bin cellar.bin
