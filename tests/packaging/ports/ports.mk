# `make test-ports` runs the runtime on other platforms; `make deps-ports` installs what that needs.

PORT_PACKAGES := gcc-mingw-w64-x86-64 g++-mingw-w64-x86-64 dpkg-dev \
	wine wine64 gcc-arm-linux-gnueabihf libc6-dev-armhf-cross \
	gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user xvfb xauth \
	emscripten nodejs chromium
PORT_TOOLS := x86_64-w64-mingw32-gcc wine arm-linux-gnueabihf-gcc qemu-arm aarch64-linux-gnu-gcc \
	qemu-aarch64 $(EMCC) node chromium
PORTS := $(BUILD)/ports

toolchain_windows := x86_64-w64-mingw32-
toolchain_arm32 := arm-linux-gnueabihf-
toolchain_arm64 := aarch64-linux-gnu-
CROSS_PORTS := windows arm32 arm64
CROSS_LIBRARIES := $(CROSS_PORTS:%=$(PORTS)/%/libtiledc.a)
CROSS_PROBES := $(CROSS_PORTS:%=$(PORTS)/%/probe.exe)
PROBE_FLAGS := $(WARNINGS) -std=c99 -O1 -ffp-contract=off -Iruntime

.PHONY: deps-ports need-port-tools test-ports
deps-ports: deps
	@$(call apt_install,$(PORT_PACKAGES))

need-port-tools: $(filter deps-ports,$(MAKECMDGOALS))
	@for tool in $(PORT_TOOLS); do command -v $$tool >/dev/null || \
		{ echo "$$tool is missing: run 'make deps-ports'" >&2; exit 1; }; done

$(CROSS_LIBRARIES): $(PORTS)/%/libtiledc.a: $(RUNTIME_FILES) | need-port-tools
	+$(call port_library,$(toolchain_$*)gcc,$(toolchain_$*)ar)

$(CROSS_PROBES): $(PORTS)/%/probe.exe: tests/packaging/ports/probe.c $(PORTS)/%/libtiledc.a
	$(toolchain_$*)gcc $(PROBE_FLAGS) -static $^ -lm -o $@

# There the single header shares its names with <windows.h>.
$(PORTS)/windows/single-header.o: $(SINGLE_HEADER) $(PORTS)/windows/libtiledc.a
	$(toolchain_windows)gcc $(WARNINGS) -Werror -DTL_IMPLEMENTATION -x c -c $< -o $@

$(PORTS)/web/probe.js: tests/packaging/ports/probe.c $(WEB_LIBRARY)
	$(EMCC) $(PROBE_FLAGS) $^ -o $@ -sSINGLE_FILE -sNODERAWFS -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH

$(BUILD)/tests/packaging/ports/probe: $(BUILD)/tests/packaging/ports/probe.o $(LIBRARY)
	$(LINK) -o $@ $^ -lm

$(BUILD)/tests/packaging/ports/compare: $(BUILD)/tests/packaging/ports/compare.o $(BUILD)/libtests.a $(LIBRARY)
	$(LINK) -o $@ $^ $(TEST_LIBS)

test-ports: need-port-tools $(BUILD)/tiledc $(BUILD)/tests/packaging/ports/compare $(BUILD)/tests/packaging/ports/probe \
		$(CROSS_PROBES) $(PORTS)/windows/single-header.o $(PORTS)/web/probe.js $(WEB_PAGE)
	TILEDC_BUILD='$(abspath $(BUILD))' $(BUILD)/tests/packaging/ports/compare
