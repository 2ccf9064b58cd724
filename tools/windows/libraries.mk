# Builds the tools' libraries for Windows from Debian's source packages. Their own build systems
# spend longer configuring than compiling, so each is compiled directly, and only the part that the
# tools call. They are built once; set FOREIGN to keep them outside the build folder.
#
# To add a library, put its source package's name in COMPILER_LIBRARIES and write an entry:
#   NAME.headers   the public headers; a folder keeps its name
#   NAME.files     what to compile, with a shell's wildcards
#   NAME.flags     for compiling those
#   NAME.setup     a command that stands in for its configure script
#   NAME.libs      the system libraries that it calls

FOREIGN ?= $(BUILD)/foreign
COMPILER_LIBRARIES := jansson libdeflate libpng1.6 libstb libwebp libzstd mxml pcre2 xxhash zlib

jansson.setup := touch src/jansson_private_config.h
jansson.headers := src/jansson.h android/jansson_config.h
jansson.files := src/*.c
jansson.flags := -DHAVE_STDINT_H -DUSE_WINDOWS_CRYPTOAPI

libdeflate.headers := libdeflate.h
libdeflate.files := lib/adler32.c lib/crc32.c lib/*_decompress.c lib/utils.c lib/x86/*.c

libpng1.6.setup := cp scripts/pnglibconf.h.prebuilt pnglibconf.h && rm pngtest.c
libpng1.6.headers := png.h pngconf.h pnglibconf.h
libpng1.6.files := png*.c

libstb.headers := stb_image.h

libwebp.headers := src/webp
libwebp.files := src/dec/*.c src/demux/*.c src/dsp/*.c src/utils/*.c

libzstd.headers := lib/zstd.h lib/zstd_errors.h
libzstd.files := lib/common/*.c lib/decompress/*.c
libzstd.flags := -DZSTD_DISABLE_ASM -DDYNAMIC_BMI2=0

# Without pthreads, a static mxml shares its callbacks among all threads.
mxml.setup := grep -v 'define v*snprintf\|define inline' vcnet/config.h > config.h
mxml.headers := mxml.h
mxml.files := mxml-*.c
mxml.flags := -DHAVE_PTHREAD_H
mxml.libs := -lpthread

pcre2.setup := cd src && cp config.h.generic config.h && cp pcre2.h.generic pcre2.h && \
	cp pcre2_chartables.c.dist pcre2_chartables.c
pcre2.headers := src/pcre2.h
pcre2.files := $(patsubst %,src/pcre2_%.c,auto_possess chartables compile config context error \
	extuni find_bracket match match_data newline ord2utf pattern_info script_run string_utils \
	study substring tables ucd valid_utf xclass)
pcre2.flags := -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DPCRE2_CODE_UNIT_WIDTH=8 -DPCRE2_STATIC \
	-DSUPPORT_UNICODE

xxhash.headers := xxhash.h
xxhash.files := xxhash.c

zlib.headers := zlib.h zconf.h
zlib.files := adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c

# For tiledview: windows, events and OpenGL, with no sound, controllers or 2D renderers.
libsdl2.setup := sed -i -E '/define SDL_(AUDIO|JOYSTICK|HAPTIC|SENSOR|POWER|VIDEO_RENDER|VIDEO_VULKAN)/d' \
	include/SDL_config_windows.h
libsdl2.headers := include/*.h
libsdl2.files := src/*.c $(patsubst %,src/%/*.c,atomic core/windows cpuinfo events file libm \
	loadso/windows locale locale/windows render stdlib thread thread/windows timer timer/windows \
	video video/dummy video/windows video/yuv2rgb) src/thread/generic/SDL_syscond.c
libsdl2.flags := -O0 -Isrc/video/khronos -DDYNAPI_NEEDS_DLOPEN \
	$(patsubst %,-DSDL_%_DISABLED,AUDIO JOYSTICK HAPTIC HIDAPI SENSOR POWER RENDER)
libsdl2.libs := -lgdi32 -limm32 -lole32 -loleaut32 -luuid -lversion -lwinmm

# ---- How an entry is built ----

archives_of = $(1:%=$(FOREIGN)/%.a)
sources_of = $(1:%=$(FOREIGN)/%/unpacked)

# A private copy of the system's list of repositories, changed to name sources. It needs no root.
APT := $(abspath $(FOREIGN))/apt
APT_GET := apt-get -qq -o Dir::Etc::SourceList=$(APT)/sources.list -o Dir::Etc::SourceParts=$(APT)/parts \
	-o Dir::State::Lists=$(APT)/lists -o Dir::Cache=$(APT)/cache -o APT::Sandbox::User=$$(id -un)

$(FOREIGN)/apt/updated: | need-mingw
	mkdir -p $(APT)/parts $(APT)/lists/partial $(APT)/cache $(FOREIGN)/include
	cat /etc/apt/sources.list 2>/dev/null | sed -n 's/^deb /deb-src /p' > $(APT)/sources.list
	cat /etc/apt/sources.list.d/debian.sources /etc/apt/sources.list.d/ubuntu.sources 2>/dev/null | \
		sed 's/^Types:.*/Types: deb-src/' > $(APT)/parts/system.sources
	$(APT_GET) update
	touch $@

$(FOREIGN)/%/unpacked: | $(FOREIGN)/apt/updated
	$(RM) -r $(@D) && mkdir $(@D)
	cd $(@D) && $(APT_GET) source --only-source $* > apt.log && mv $*-*/ source
	cd $(@D)/source && $(or $($*.setup),true)
	cd $(@D)/source && cp -R $($*.headers) ../../include/
	touch $@

# Objects are numbered, since two folders may hold files of one name.
$(FOREIGN)/%.a: $(FOREIGN)/%/unpacked | $(FOREIGN)/zlib/unpacked
	cd $(FOREIGN)/$*/source && n=0 && objects= && for file in $($*.files); do \
		n=$$((n + 1)) && objects="$$objects $$n.o" && \
		$(MINGW)gcc -O2 -w -D__USE_MINGW_ANSI_STDIO=1 -I. -I../../include $($*.flags) \
			-c $$file -o $$n.o || exit; \
	done && $(MINGW)ar qcs ../partial.a $$objects
	mv $(FOREIGN)/$*/partial.a $@
