# The tests again, in builds of their own, and what those builds need.

SANITIZE := -O1 -g -DTL_ASSERTIONS \
	-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

.PHONY: deps-checks test-sanitized test-races coverage
deps-checks: deps
	@$(call apt_install,clang clang-format clang-tidy libclang-rt-dev mandoc xvfb xauth xdotool \
		mingw-w64-x86-64-dev python3-numpy python3-pil)

test-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' test

# Older TSan runtimes cannot start where the kernel randomises many address bits.
test-races:
	setarch -R $(MAKE) BUILD=$(BUILD)/races CFLAGS='-O1 -g -fsanitize=thread' test-threads test-support \
		test-shared_reloads test-cache test-batches

# Fails below 95% of lines, in the runtime or in the compiler.
coverage:
	$(RM) -r $(BUILD)/coverage
	$(MAKE) BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 -DTL_ASSERTIONS --coverage -fprofile-update=atomic' test
	@for part in runtime tools/tiledc; do \
		gcov -n $$(find $(BUILD)/coverage/$$part -name '*.gcno') 2>/dev/null | awk -v part=$$part ' \
			/^File/ { file = $$2 } \
			/^Lines/ && file ~ /\.c.$$/ { sub(/executed:/, "", $$2); all += $$4; run += $$2 * $$4; \
				if ($$2 + 0 < 90) print "  " file, $$2, "of", $$4; file = "" } \
			END { printf "%s: %.1f%% of %d lines\n", part, run / all, all; exit run / all < 95 }' \
			|| exit; \
	done
