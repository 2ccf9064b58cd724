# bench-objects runs beside the Box2D that samples/dig.mk found. That library is C++ in version 2.4.

BOX_TREE := $(BUILD)/tests/bench/box_tree.o
$(BOX_TREE): tests/bench/box_tree.cpp always-box-tree | need-box2d
	@mkdir -p $(@D)
	$(CXX) $(DIG_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/tests/bench/bench_objects: $(BOX_TREE)
$(BUILD)/tests/bench/bench_objects: private TEST_LIBS += $(BOX2D_LIBS)
$(BUILD)/tests/bench/bench_objects: private LINK = $(CXX) $(CFLAGS) $(LDFLAGS)

# BOX2D_PREFIX may name another version on each run.
.PHONY: always-box-tree
always-box-tree:
