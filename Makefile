# make            build/tiledc, build/libtiledc.a and, where SDL2 is installed, build/tiledview
# make deps       installs the packages that the build and the tests need
# make demo       compiles the sample level and shows it
# make test       runs the tests; `make lint` checks format and style; `make bench` measures
# make windows    cross-builds build/windows/tiledc.exe
# make install    honours PREFIX and DESTDIR

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

VERSION := $(shell sed -n 's/^.define TL_VERSION "\(.*\)"/\1/p' runtime/tiledc/level.h)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
COMPILE = $(CC) $(WARNINGS) $(PART_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean runtime

# What differs between the systems that the tools are built for.
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
ifneq ($(findstring mingw,$(MACHINE))$(findstring windows,$(MACHINE)),)
EXE := .exe
OTHER_SYSTEM := posix
# mingw-w64's own printf() and strtod() follow the standard, and its isfinite() sets off a warning.
SYSTEM_FLAGS := -Wpointer-arith -D__USE_MINGW_ANSI_STDIO=1 -Wno-float-conversion
# The readers recurse, and count on as much stack as POSIX systems give.
SYSTEM_LIBS := -lshell32 -Wl,--stack,8388608
else
EXE :=
OTHER_SYSTEM := windows
SYSTEM_FLAGS := -pthread -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE
SYSTEM_LIBS := -pthread -lm $(if $(findstring apple,$(MACHINE)),-liconv)
endif

include tools/packages.mk

# ---- The runtime ----

RUNTIME_SOURCES := $(wildcard runtime/*/*.c)
RUNTIME_OBJECTS := $(RUNTIME_SOURCES:%.c=$(BUILD)/%.o)
LIBRARY := $(BUILD)/libtiledc.a
# With -fPIC alone, GCC may assume nothing of any function that is not static. Clang refuses the
# flag that allows it where objects are not ELF.
NO_INTERPOSITION := $(shell $(CC) -Werror -fPIC -fno-semantic-interposition -fsyntax-only -x c \
	/dev/null 2>/dev/null && echo -fno-semantic-interposition)
# Without contraction, every platform computes the same coordinates.
RUNTIME_FLAGS := -std=c99 -pedantic -fPIC $(NO_INTERPOSITION) -ffp-contract=off \
	-ffunction-sections -fdata-sections

$(BUILD)/runtime/%.o: PART_FLAGS = $(RUNTIME_FLAGS)

runtime: $(LIBRARY)
$(LIBRARY): $(RUNTIME_OBJECTS)
	$(RM) $@
	$(AR) qcs $@ $^

# ---- The compiler ----

# Of support/posix/ and support/windows/, a build takes one.
ALL_TILEDC_SOURCES := $(wildcard tools/tiledc/*.c tools/tiledc/*/*.c tools/tiledc/*/*/*.c)
TILEDC_SOURCES := $(filter-out tools/tiledc/support/$(OTHER_SYSTEM)/%,$(ALL_TILEDC_SOURCES))
TILEDC_OBJECTS := $(TILEDC_SOURCES:%.c=$(BUILD)/%.o)
TILEDC_FLAGS = -std=c11 $(SYSTEM_FLAGS) -ffp-contract=off \
	-I. -Iruntime -Itools/tiledc $(call package_flags,$(TILEDC_PACKAGES)) $(STB_FLAGS)
TILEDC_LIBS = $(call package_libs,$(TILEDC_PACKAGES)) $(LDLIBS) $(SYSTEM_LIBS)

$(BUILD)/tools/tiledc/%.o: PART_FLAGS = $(TILEDC_FLAGS)
$(TILEDC_OBJECTS): | need-compiler-packages

# The system's code, so our warnings and sanitizers do not apply.
$(BUILD)/stb_image.o $(BUILD)/stb_image_write.o: $(BUILD)/%.o: | need-compiler-packages
	@mkdir -p $(@D)
	$(CC) $(STB_FLAGS) $(CPPFLAGS) $(filter-out -fsanitize% --coverage,$(CFLAGS)) -w -include $*.h \
		-D$(shell echo $* | tr a-z A-Z)_IMPLEMENTATION -x c -c /dev/null -o $@

# Everything but main(), for tests and fuzzers.
$(BUILD)/libcompiler.a: $(filter-out %/main.o,$(TILEDC_OBJECTS)) $(BUILD)/stb_image.o
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/tiledc$(EXE): $(BUILD)/tools/tiledc/main.o $(BUILD)/libcompiler.a $(LIBRARY)
	$(LINK) -o $@ $^ $(TILEDC_LIBS)

all: $(BUILD)/tiledc$(EXE) $(LIBRARY)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

clean:
	$(RM) -r $(BUILD)

include tools/tiledview/tiledview.mk tools/pictures/pictures.mk tools/windows/windows.mk tools/install.mk
include $(wildcard samples/*.mk)
include $(wildcard tests/*.mk) $(wildcard tests/*/*.mk) $(wildcard tests/*/*/*.mk)
-include $(shell find $(BUILD) -name '*.d' -path '$(BUILD)/*' 2>/dev/null | grep -E '^$(BUILD)/(runtime|tools|samples|tests)/')
