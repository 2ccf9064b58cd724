# `make web` builds the browser sample as one page that needs no server. It needs Emscripten.

EMCC ?= emcc
WEB_PAGE := $(BUILD)/web/index.html
WEB_LEVEL := $(BUILD)/web/level.bin
WEB_LIBRARY := $(BUILD)/ports/web/libtiledc.a

# $(call port_library,CC,AR) is a command that builds the runtime into the target's folder.
port_library = $(MAKE) --no-print-directory runtime BUILD=$(@D) CC='$(1)' AR='$(2)' \
	CFLAGS='-O2 -Werror' CPPFLAGS= LDFLAGS=
RUNTIME_FILES := $(wildcard format/*.h runtime/*/*.[ch])

$(WEB_LIBRARY): $(RUNTIME_FILES)
	+$(call port_library,$(EMCC),emar)

$(WEB_LEVEL): $(wildcard samples/level/*) $(BUILD)/tiledc
	@mkdir -p $(@D)
	$(BUILD)/tiledc samples/level/level.tmx -o $@ --strip-origins

$(WEB_PAGE): samples/web/main.c samples/web/page.html $(WEB_LEVEL) $(WEB_LIBRARY)
	$(EMCC) $(WARNINGS) -O1 -Iruntime $< $(WEB_LIBRARY) -o $@ --shell-file samples/web/page.html \
		--embed-file $(WEB_LEVEL)@level.bin -sSINGLE_FILE -sALLOW_MEMORY_GROWTH \
		-sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sMINIFY_HTML=0

.PHONY: web
web: $(WEB_PAGE)

tidy/samples/web/main.c: TIDY_FLAGS = -Iruntime $(shell $(EMCC) --cflags)
