# `make pictures` draws the figures in docs/pictures/ again. It needs no display.

PICTURES := $(BUILD)/pictures
PICTURE_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tools/pictures/*.c))

$(PICTURE_OBJECTS): PART_FLAGS = -I. $(TILEDVIEW_FLAGS)
$(PICTURE_OBJECTS): | need-sdl2 need-compiler-packages

$(PICTURES)/draw: $(PICTURE_OBJECTS) $(filter-out %/main.o,$(TILEDVIEW_OBJECTS)) \
		$(BUILD)/libcompiler.a $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(call package_libs,libpng sdl2) $(LDLIBS) $(SYSTEM_LIBS)

.PHONY: pictures
pictures: $(PICTURES)/draw $(BUILD)/tiledc
	$(BUILD)/tiledc samples/level/level.tmx -o $(PICTURES)/level.bin
	$(BUILD)/tiledc samples/dig/tiles.tsx -o $(PICTURES)/cave.bin
	$(BUILD)/tiledc $(patsubst %,samples/level/%.tsx,trees props terrain actors) -o $(PICTURES)/base.bin
	$(BUILD)/tiledc samples/level/shore.tmx --base $(PICTURES)/base.bin -o $(PICTURES)/shore.bin
	$(BUILD)/tiledc samples/level/level.tmx --base $(PICTURES)/base.bin -o $(PICTURES)/village.bin
	$(PICTURES)/draw $(PICTURES) docs/pictures
