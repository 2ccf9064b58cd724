# make install           everything that `make` builds, with headers, man pages and package files
# make install-runtime   only the library and what goes with it; needs nothing but a C compiler
# make uninstall
# make dist              the source tarball and the runtime as one header, both in the build folder
#
# The package files for pkg-config and CMake are the templates in tools/install/, each after a few
# lines that set its variables. install.cmake does the same for `cmake --install`.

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
DIST_FILES := $(wildcard Makefile CMakeLists.txt vcpkg.json *.md LICENSE* .ci .clang-* .gitignore) \
	docs format man runtime samples tests tools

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

# A path as one word for the shell, and the same below DESTDIR.
quoted = '$(subst ','\'',$(1))'
staged = $(call quoted,$(DESTDIR)$(1))
MAN_PAGES := $(notdir $(wildcard man/*.[1-9]))
man_folder = $(MANDIR)/man$(subst .,,$(suffix $(1)))
PACKAGE_FILE = $(LIBDIR)/pkgconfig/tiledc.pc
CMAKE_FOLDER = $(LIBDIR)/cmake/tiledc
CMAKE_FILES := $(wildcard tools/install/*.cmake)

# $(call install_files,MODE,FILES,FOLDER)
install_files = umask 022 && mkdir -p $(call staged,$(3)) && \
	$(INSTALL) -m $(1) $(2) $(call staged,$(3))

# $(call install_template,FILE) installs its standard input, then the template of that name.
install_template = cat - tools/install/$(notdir $(lastword $(1))) > $(call staged,$(1)) && \
	chmod 644 $(call staged,$(1))

install-runtime: $(LIBRARY) $(SINGLE_HEADER)
	@case $(call quoted,$(PREFIX)) in /* | '') ;; *) echo "PREFIX must be absolute" >&2; exit 1; esac
	$(call install_files,644,$(LIBRARY),$(LIBDIR))
	$(call install_files,644,$(PUBLIC_HEADERS),$(INCLUDEDIR)/tiledc)
	$(call install_files,644,$(SINGLE_HEADER),$(INCLUDEDIR))
	$(call install_files,644,$(CMAKE_FILES),$(CMAKE_FOLDER))
	umask 022 && mkdir -p $(call staged,$(LIBDIR)/pkgconfig)
	printf '%s=%s\n' version $(VERSION) prefix $(call quoted,$(PREFIX)) \
		bindir $(call quoted,$(BINDIR)) libdir $(call quoted,$(LIBDIR)) \
		includedir $(call quoted,$(INCLUDEDIR)) | \
		sed "s/[ '\"#]/\\\\&/g" | $(call install_template,$(PACKAGE_FILE))
	printf 'set(_tiledc_%s [==[%s]==])\n' bin $(call quoted,$(BINDIR)) \
		lib $(call quoted,$(LIBDIR)) include $(call quoted,$(INCLUDEDIR)) | \
		$(call install_template,$(CMAKE_FOLDER)/tiledcConfig.cmake)
	echo 'set(PACKAGE_VERSION $(VERSION))' | \
		$(call install_template,$(CMAKE_FOLDER)/tiledcConfigVersion.cmake)

install: all install-runtime
	$(call install_files,755,$(BUILD)/tiledc,$(BINDIR))
	if [ -f $(BUILD)/tiledview ]; then $(call install_files,755,$(BUILD)/tiledview,$(BINDIR)); fi
	$(foreach page,$(MAN_PAGES),$(call install_files,644,man/$(page),$(call man_folder,$(page))) &&) true

uninstall:
	$(RM) $(call staged,$(BINDIR)/tiledc) $(call staged,$(BINDIR)/tiledview) \
		$(call staged,$(LIBDIR)/libtiledc.a) $(call staged,$(PACKAGE_FILE)) \
		$(foreach name,$(notdir $(CMAKE_FILES)),$(call staged,$(CMAKE_FOLDER)/$(name))) \
		$(foreach name,tiledc.h $(PUBLIC_HEADERS:runtime/%=%),$(call staged,$(INCLUDEDIR)/$(name))) \
		$(foreach page,$(MAN_PAGES),$(call staged,$(call man_folder,$(page))/$(page)))
	rmdir $(call staged,$(INCLUDEDIR)/tiledc) $(call staged,$(CMAKE_FOLDER)) 2>/dev/null || true
