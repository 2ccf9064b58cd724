
# What find_package(tiledc) reads. Installing puts three lines above this template, which set
# _tiledc_bin, _tiledc_lib and _tiledc_include to the folders that it installs into.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(tiledc_FOUND FALSE)
  set(tiledc_NOT_FOUND_MESSAGE "tiledc needs CMake 3.20 or newer")
  return()
endif()
cmake_policy(VERSION 3.20)

# The package may have been moved since, so find each folder by the way to it from this file.
foreach(_tiledc_part bin lib include)
  file(RELATIVE_PATH _tiledc_way "${_tiledc_lib}/cmake/tiledc" "${_tiledc_${_tiledc_part}}")
  get_filename_component(_tiledc_${_tiledc_part}_now "${CMAKE_CURRENT_LIST_DIR}/${_tiledc_way}"
    ABSOLUTE)
endforeach()

if(NOT TARGET tiledc::tiledc)
  include("${CMAKE_CURRENT_LIST_DIR}/tiledcTargets.cmake")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/tiledcLevel.cmake")
_tiledc_find_compiler("${_tiledc_bin_now}")
