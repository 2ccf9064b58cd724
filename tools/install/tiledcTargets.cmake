# The library as `make install` leaves it. tiledcConfig.cmake includes this, and sets the folders.
add_library(tiledc::tiledc STATIC IMPORTED)
set_target_properties(tiledc::tiledc PROPERTIES
  IMPORTED_LOCATION "${_tiledc_lib_now}/libtiledc.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_tiledc_include_now}"
  INTERFACE_LINK_LIBRARIES m)
