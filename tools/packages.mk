# Finds the libraries, names the package of one that is missing, and installs them for `make deps`.

# These are evaluated on use, so that `make deps all` sees what it has just installed.
MXML = $(shell $(PKG_CONFIG) --exists mxml4 2>/dev/null && echo mxml4 || echo mxml)
TILEDC_PACKAGES = jansson $(MXML) zlib libdeflate libzstd libpng libxxhash libpcre2-8 \
	libwebpdemux libwebp
package_flags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
package_libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)

# Only Debian has stb as a library, and only some systems describe it, so its header is compiled.
STB_FLAGS = $(call package_flags,stb)

package_jansson := libjansson-dev
package_mxml := libmxml-dev
package_zlib := zlib1g-dev
package_libdeflate := libdeflate-dev
package_libzstd := libzstd-dev
package_libpng := libpng-dev
package_libxxhash := libxxhash-dev
package_libpcre2-8 := libpcre2-dev
package_libwebp := libwebp-dev
package_libwebpdemux := libwebp-dev
package_stb := libstb-dev
package_sdl2 := libsdl2-dev
package_cmocka := libcmocka-dev

DEBIAN_PACKAGES := gcc g++ libc6-dev pkg-config cmake ninja-build git libbox2d-dev libegl1 libgl1 \
	libgles2 libgl1-mesa-dri locales \
	$(foreach name,jansson mxml zlib libdeflate libzstd libpng libxxhash libpcre2-8 libwebp stb \
		sdl2 cmocka,$(package_$(name)))

missing = { echo "$(1) is missing: install $(package_$(1)) (README.md has other systems' names), \
	or run 'make deps'" >&2; exit 1; }

# $(call require,NAMES) is a command that stops at a missing library.
require = command -v $(PKG_CONFIG) >/dev/null || \
	{ echo "pkg-config is missing: install it, or run 'make deps'" >&2; exit 1; }; \
	$(foreach name,$(1),$(PKG_CONFIG) --exists $(name) || $(call missing,$(name));)

# $(call apt_install,PACKAGES) is a command that installs those not yet there.
apt_install = command -v apt-get >/dev/null || \
	{ echo "apt-get is missing: README.md lists the packages for other systems" >&2; exit 1; }; \
	missing=$$(for name in $(1); do \
		dpkg-query -W -f '$${Status}\n' $$name 2>/dev/null | grep -q 'ok installed' || echo $$name; \
	done); \
	if [ -n "$$missing" ]; then \
		sudo=$$([ $$(id -u) = 0 ] || echo sudo); \
		$$sudo apt-get update && $$sudo env DEBIAN_FRONTEND=noninteractive \
			apt-get install -y --no-install-recommends $$missing; \
	fi

.PHONY: deps need-compiler-packages need-sdl2 need-cmocka
deps:
	@$(call apt_install,$(DEBIAN_PACKAGES))

# With `deps` among the goals, everything waits for it.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

need-compiler-packages: $(AFTER_DEPS)
	@$(call require,$(TILEDC_PACKAGES))
	@$(CC) $(STB_FLAGS) $(CPPFLAGS) -E -include stb_image.h -x c /dev/null >/dev/null 2>&1 || \
		$(call missing,stb)
need-sdl2: $(AFTER_DEPS)
	@$(call require,sdl2)
need-cmocka: $(AFTER_DEPS)
	@$(call require,cmocka)
