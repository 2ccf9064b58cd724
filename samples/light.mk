# The lighting sample, which `make light` runs. It calls OpenGL directly, so it links the library.

LIGHT := $(BUILD)/samples/light/light
CRYPT := $(BUILD)/samples/light/crypt.bin
OPENGL_LIBS = $(if $(filter Darwin,$(shell uname)),-framework OpenGL,-lGL)

$(LIGHT).o: | need-sdl2
$(LIGHT): $(LIGHT).o $(LIBRARY)
	$(LINK) -o $@ $^ $(SAMPLE_LIBS) $(OPENGL_LIBS)

$(CRYPT): $(addprefix samples/light/,crypt.tmx stone.png stone_n.png) $(BUILD)/tiledc
	@mkdir -p $(@D)
	$(BUILD)/tiledc $< --companion _n -o $@

.PHONY: light
samples test-lighting_sample: $(LIGHT) $(CRYPT)
light: $(LIGHT) $(CRYPT)
	$^
