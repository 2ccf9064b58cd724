# `make test-shaders` passes every variant of the backend's shaders through Khronos's reference
# compiler, which is stricter than most drivers. It needs `make deps-shaders`.

SHADER_WRITER := $(BUILD)/tests/gl/write_shaders
SHADER_FOLDER := $(BUILD)/shaders

$(SHADER_WRITER): $(SHADER_WRITER).o $(BUILD)/tests/support/idle_gl.o $(LIBRARY)
	$(LINK) -o $@ $^ -lm

.PHONY: deps-shaders test-shaders
deps-shaders:
	@$(call apt_install,glslang-tools)

test-shaders: $(SHADER_WRITER)
	$(RM) -r $(SHADER_FOLDER)
	mkdir -p $(SHADER_FOLDER)
	cd $(SHADER_FOLDER) && $(abspath $<)
	for vertex in $(SHADER_FOLDER)/*.vert; do \
		glslangValidator --quiet -l "$$vertex" "$${vertex%.vert}.frag" || exit; \
	done
