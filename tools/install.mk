# make install           everything that `make` builds, with headers, man pages and package files
# make install-runtime   only the library and what goes with it; needs nothing but a C compiler
# make uninstall
# make dist              the source tarball and the runtime as one header, both in the build folder

BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
INSTALL ?= install

.PHONY: install install-runtime uninstall dist

# ---- The single header and the tarball ----

PUBLIC_HEADERS := $(wildcard runtime/tiledc/*.h)
SINGLE_HEADER := $(BUILD)/tiledc.h
JOINED_FILES := $(sort $(wildcard runtime/*.h runtime/*/*.[ch]))
DIST_NAME := tiledc-$(VERSION)
DIST_FILES := $(wildcard Makefile *.md LICENSE* .ci .clang-* .gitignore) docs format man runtime \
	samples tests tools

$(SINGLE_HEADER): tools/install/single-header.awk $(wildcard format/*.h) $(JOINED_FILES)
	@mkdir -p $(@D)
	awk -f $< $(JOINED_FILES) > $@

dist: $(SINGLE_HEADER)
	$(RM) -r $(BUILD)/dist
	mkdir -p $(BUILD)/dist/$(DIST_NAME)
	cp -R $(DIST_FILES) $(BUILD)/dist/$(DIST_NAME)
	tar -czf $(BUILD)/$(DIST_NAME).tar.gz -C $(BUILD)/dist $(DIST_NAME)
	$(RM) -r $(BUILD)/dist

# ---- Installing ----

quoted = '$(subst ','\'',$(1))'
staged = $(call quoted,$(DESTDIR)$(1))
MAN_PAGES := $(notdir $(wildcard man/*.[1-9]))
man_folder = $(MANDIR)/man$(subst .,,$(suffix $(1)))
PACKAGE_FILE = $(LIBDIR)/pkgconfig/tiledc.pc
CMAKE_FOLDER = $(LIBDIR)/cmake/tiledc

# $(call put,MODE,FILES,FOLDER)
put = umask 022 && mkdir -p $(call staged,$(3)) && $(INSTALL) -m $(1) $(2) $(call staged,$(3))

# $(call complete,FILE) installs what comes down the pipe, then the template of that name.
complete = cat - tools/install/$(notdir $(lastword $(1))) > $(call staged,$(1)) && \
	chmod 644 $(call staged,$(1))

install-runtime: $(LIBRARY) $(SINGLE_HEADER)
	@case $(call quoted,$(PREFIX)) in /* | '') ;; *) echo "PREFIX must be absolute" >&2; exit 1; esac
	$(call put,644,$(LIBRARY),$(LIBDIR))
	$(call put,644,$(PUBLIC_HEADERS),$(INCLUDEDIR)/tiledc)
	$(call put,644,$(SINGLE_HEADER),$(INCLUDEDIR))
	umask 022 && mkdir -p $(call staged,$(LIBDIR)/pkgconfig) $(call staged,$(CMAKE_FOLDER))
	printf '%s=%s\n' version $(VERSION) prefix $(call quoted,$(PREFIX)) \
		bindir $(call quoted,$(BINDIR)) libdir $(call quoted,$(LIBDIR)) \
		includedir $(call quoted,$(INCLUDEDIR)) | \
		sed "s/[ '\"#]/\\\\&/g" | $(call complete,$(PACKAGE_FILE))
	printf 'set(_tiledc_%s [==[%s]==])\n' bin $(call quoted,$(BINDIR)) \
		lib $(call quoted,$(LIBDIR)) include $(call quoted,$(INCLUDEDIR)) | \
		$(call complete,$(CMAKE_FOLDER)/tiledcConfig.cmake)
	echo 'set(PACKAGE_VERSION $(VERSION))' | \
		$(call complete,$(CMAKE_FOLDER)/tiledcConfigVersion.cmake)

install: all install-runtime
	$(call put,755,$(BUILD)/tiledc,$(BINDIR))
	if [ -f $(BUILD)/tiledview ]; then $(call put,755,$(BUILD)/tiledview,$(BINDIR)); fi
	$(foreach page,$(MAN_PAGES),$(call put,644,man/$(page),$(call man_folder,$(page))) &&) true

uninstall:
	$(RM) $(call staged,$(BINDIR)/tiledc) $(call staged,$(BINDIR)/tiledview) \
		$(call staged,$(LIBDIR)/libtiledc.a) $(call staged,$(PACKAGE_FILE)) \
		$(call staged,$(CMAKE_FOLDER)/tiledcConfig.cmake) \
		$(call staged,$(CMAKE_FOLDER)/tiledcConfigVersion.cmake) \
		$(foreach name,tiledc.h $(PUBLIC_HEADERS:runtime/%=%),$(call staged,$(INCLUDEDIR)/$(name))) \
		$(foreach page,$(MAN_PAGES),$(call staged,$(call man_folder,$(page))/$(page)))
	rmdir $(call staged,$(INCLUDEDIR)/tiledc) $(call staged,$(CMAKE_FOLDER)) 2>/dev/null || true
