# `make test-windows` runs tiledc.exe and tiledview.exe under Wine. The viewer draws on a virtual
# display. `make deps-ports` installs what this needs.

WITH_WINE = tests/packaging/ports/with-wine $(WINDOWS)
WINDOWS_TESTS := $(BUILD)/tests/packaging/ports/windows \
	$(addprefix $(BUILD)/tests/compiler/test_,options messages overwriting)

$(BUILD)/tests/packaging/ports/windows: %: %.o $(BUILD)/libtests.a $(LIBRARY)
	$(LINK) -o $@ $^ $(TEST_LIBS)

.PHONY: test-windows
test-windows: windows-viewer $(WINDOWS_TESTS) $(BUILD)/tiledc $(BUILD)/tiledview
	NATIVE_BUILD='$(abspath $(BUILD))' TILEDC_BUILD='$(abspath $(WINDOWS))/wine' \
		xvfb-run -a $(WITH_WINE) sh -ec 'for test; do $$test; done' sh $(WINDOWS_TESTS)
