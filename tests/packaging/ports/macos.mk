# `make test-macos` compiles the runtime, tiledc and tiledview against Apple's headers, with clang.
# Nothing is linked or run. MACOS_HEADERS may name the usr/include of an SDK; otherwise micromamba
# fetches the copy that conda-forge's zig package carries.

MACOS_HEADERS ?= $(FOREIGN)/zig/lib/zig/libc/include/any-macos-any
MACOS_CC = clang --target=arm64-apple-macos13 -nostdlibinc -isystem $(MACOS_HEADERS)
MACOS := $(BUILD)/macos
MACOS_SOURCES := $(RUNTIME_SOURCES) $(TILEDC_SOURCES) $(wildcard tools/tiledview/*.c)

$(FOREIGN)/zig/lib/zig/libc/include/any-macos-any:
	@command -v micromamba >/dev/null || \
		{ echo "Apple's headers are missing: set MACOS_HEADERS, or install micromamba" >&2; exit 1; }
	micromamba create -y -q -p '$(abspath $(FOREIGN))/zig' -c conda-forge --no-deps zig=0.13.0

# The libraries' headers are those that were unpacked for Windows, which suit any system.
make_for_macos = $(MAKE) --no-print-directory BUILD=$(MACOS) CC='$(MACOS_CC)' PKG_CONFIG=true \
	CPPFLAGS='-isystem $(FOREIGN)/include' CFLAGS='-O0 -Werror'

.PHONY: test-macos
test-macos: $(MACOS_HEADERS) $(call sources_of,$(COMPILER_LIBRARIES) libsdl2)
	+$(make_for_macos) -s $(MACOS_SOURCES:%.c=$(MACOS)/%.o)
	+$(make_for_macos) -n $(MACOS)/tiledc | grep -q -e -liconv
