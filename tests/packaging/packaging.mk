# What the packaging tests need besides the compiler.

test-cmake: $(SINGLE_HEADER)
