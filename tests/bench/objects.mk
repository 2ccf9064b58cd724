# bench-objects runs beside the Box2D that samples/dig.mk found. That library is C++ in version 2.4.

$(BUILD)/tests/bench/box_tree.o: tests/bench/box_tree.cpp $(BOX2D_STAMP)
	@mkdir -p $(@D)
	$(CXX) $(DIG_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/tests/bench/bench_objects: $(BUILD)/tests/bench/box_tree.o
$(BUILD)/tests/bench/bench_objects: private TEST_LIBS += $(BOX2D_LIBS)
$(BUILD)/tests/bench/bench_objects: private LINK = $(CXX) $(CFLAGS) $(LDFLAGS)
