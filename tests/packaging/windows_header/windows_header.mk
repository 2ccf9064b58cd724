# `make test-windows-header`, a part of `make test-ports`, compiles the single header for Windows
# beside the headers that a game has in the same file. Each case is LANGUAGE-BEFORE-AFTER.

WINDOWS_HEADER_FOLDER := tests/packaging/windows_header
WINDOWS_HEADER_CASES := $(addprefix windows-header/,c-windows-none c-none-windows c-raylib-none \
	c-none-raylib c++-windows-none c++-none-windows c++-raylib-standard c++-standard-raylib \
	c-visual_studio-none)

# The real raylib.h where it is installed.
neighbour_raylib = $(or $(wildcard $(shell $(PKG_CONFIG) --variable=includedir raylib \
	2>/dev/null)/raylib.h),$(WINDOWS_HEADER_FOLDER)/raylib_names.h)
neighbour_standard := $(WINDOWS_HEADER_FOLDER)/standard_names.h
neighbour_visual_studio := $(WINDOWS_HEADER_FOLDER)/visual_studio.h
neighbour_windows := windows.h
neighbour_none := stddef.h
case_word = $(word $(1),$(subst -, ,$*))

.PHONY: test-windows-header $(WINDOWS_HEADER_CASES)
test-ports: test-windows-header
test-windows-header: $(WINDOWS_HEADER_CASES)

$(WINDOWS_HEADER_CASES): windows-header/%: $(SINGLE_HEADER) | need-port-tools
	x86_64-w64-mingw32-gcc -Wall -Wextra -Werror -DTL_IMPLEMENTATION \
		-include $(neighbour_$(call case_word,2)) -include $< \
		-include $(neighbour_$(call case_word,3)) -fsyntax-only -x $(call case_word,1) /dev/null
