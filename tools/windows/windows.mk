# `make windows` cross-builds build/windows/tiledc.exe with mingw-w64, as one static program, and
# `make windows-viewer` adds tiledview.exe. `make deps-windows` installs the tools that they need.

MINGW ?= x86_64-w64-mingw32-
WINDOWS := $(BUILD)/windows

include tools/windows/libraries.mk

.PHONY: deps-windows need-mingw windows windows-viewer
deps-windows: $(AFTER_DEPS)
	@$(call apt_install,gcc-mingw-w64-x86-64 dpkg-dev)

need-mingw: $(filter deps-windows deps-ports,$(MAKECMDGOALS))
	@for tool in $(MINGW)gcc dpkg-source; do command -v $$tool >/dev/null || \
		{ echo "$$tool is missing: run 'make deps-windows'" >&2; exit 1; }; done

# $(call make_for_windows,LIBRARIES) runs this Makefile again with the cross compiler. Since these
# libraries stand in for the system's, pkg-config is replaced by a command that knows no flags.
make_for_windows = $(MAKE) --no-print-directory BUILD=$(WINDOWS) CC=$(MINGW)gcc AR=$(MINGW)ar \
	PKG_CONFIG=true CPPFLAGS='-isystem $(FOREIGN)/include -DPCRE2_STATIC' LDFLAGS='-static -s' \
	LDLIBS='-Wl,--start-group $(call archives_of,$(1)) -Wl,--end-group \
	$(foreach name,$(1),$($(name).libs))'

windows: $(call archives_of,$(COMPILER_LIBRARIES))
	+$(call make_for_windows,$(COMPILER_LIBRARIES)) $(WINDOWS)/tiledc.exe

windows-viewer: windows $(call archives_of,libsdl2)
	+$(call make_for_windows,$(COMPILER_LIBRARIES) libsdl2) $(WINDOWS)/tiledview.exe
