# `make lint` checks all C and C++, and the man pages. `make tidy/PATH.c` checks one file.

C_FILES := $(shell find format runtime tools samples tests -name '*.[ch]' -o -name '*.cpp')
# The libtiled peer needs Qt, which only the benchmarks install.
TIDY_TARGETS := $(addprefix tidy/,$(filter-out %.h %/libtiled.cpp $(UNBUILDABLE_SOURCES),$(C_FILES)))

tidy/%: TIDY_FLAGS = $(TEST_FLAGS)
tidy/%.cpp: TIDY_FLAGS = $(DIG_FLAGS)
tidy/tools/tiledc/support/windows/%: TIDY_FLAGS = -std=c11 -Itools/tiledc \
	--target=x86_64-w64-mingw32 -isystem /usr/x86_64-w64-mingw32/include
tidy/runtime/%: TIDY_FLAGS = $(RUNTIME_FLAGS)

.PHONY: lint format check-format check-man check-portable $(TIDY_TARGETS)
lint: check-format check-portable check-man $(TIDY_TARGETS)

format:
	clang-format -i $(C_FILES)
check-format:
	clang-format --dry-run -Werror $(C_FILES)
check-man:
	mandoc -T lint -W warning man/*

# MSVC lacks these, and mingw-w64 would not complain. support/ has a portable name for each.
NOT_IN_MSVC := __attribute__|__builtin_|__int128|\<(ssize_t|_Atomic|_Thread_local|strn?casecmp)\>
NOT_IN_MSVC_HEADERS := <(dirent|pthread|stdatomic|strings|threads|unistd)\.h>
PORTABLE_FILES := $(filter-out tools/tiledc/support/posix/% %/support/portable.h %/support/system.h,\
	$(filter tools/%,$(C_FILES)))
check-portable:
	@! grep -nE '$(NOT_IN_MSVC)|$(NOT_IN_MSVC_HEADERS)' $(PORTABLE_FILES)

$(TIDY_TARGETS): tidy/%:
	clang-tidy --quiet $* -- $(WARNINGS) $(TIDY_FLAGS)
