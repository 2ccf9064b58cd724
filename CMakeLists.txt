# Builds tiledc on its own, or inside a game's build through add_subdirectory() or FetchContent.
# A game links tiledc::tiledc and calls tiledc_add_level(), as it would after find_package().
# docs/build.md describes both. The tests, samples and benchmarks are in the Makefile alone.
cmake_minimum_required(VERSION 3.20)

string(COMPARE EQUAL "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" standalone)
if(standalone AND CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
  message(FATAL_ERROR "This would overwrite the project's Makefile. Remove CMakeCache.txt, and "
                      "name a build folder: cmake -B build/cmake")
endif()

file(STRINGS runtime/tiledc/level.h version_line REGEX "^#define TL_VERSION \"")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(tiledc VERSION ${version} LANGUAGES C)

if(CMAKE_CROSSCOMPILING OR (TILEDC_EXECUTABLE AND NOT standalone))
  set(compiler_by_default OFF)
else()
  set(compiler_by_default ON)
endif()
option(TILEDC_BUILD_COMPILER "Build the tiledc program" ${compiler_by_default})
option(TILEDC_BUILD_VIEWER "Build tiledview too, if SDL2 is found" ${standalone})
option(TILEDC_INSTALL "Install what is built" ${standalone})

if(standalone AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

# ---- What every target shares ----

# The sources are whatever lies in a folder, here as in the Makefile, so there is no list to keep.
# Each build looks for new files, unless FetchContent holds them: it updates while configuring.
if(PROJECT_SOURCE_DIR STREQUAL "${FETCHCONTENT_BASE_DIR}/tiledc-src")
  set(recheck "")
else()
  set(recheck CONFIGURE_DEPENDS)
endif()

# Gives a target the C files below a folder, but for those of the other operating system.
function(_tiledc_add_sources target folder)
  file(GLOB_RECURSE sources RELATIVE "${PROJECT_SOURCE_DIR}" ${recheck} "${folder}/*.c")
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/posix/")
  else()
    list(FILTER sources EXCLUDE REGEX "/windows/")
  endif()
  list(FILTER sources EXCLUDE REGEX "^tools/tiledc/main\\.c$") # the rest of it is a library
  target_sources(${target} PRIVATE ${sources})
endfunction()

# Two settings of a game's do not suit us: its headers could hide ours, and the programs' static
# names are not unique.
set_directory_properties(PROPERTIES INCLUDE_DIRECTORIES "")
set(CMAKE_UNITY_BUILD OFF)

# Without contraction, every platform computes the same coordinates.
if(MSVC)
  add_compile_options(/utf-8 /fp:precise $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
else()
  add_compile_options(-ffp-contract=off -ffunction-sections -fdata-sections)
endif()

# ---- The runtime ----

add_library(tiledc_runtime STATIC)
add_library(tiledc::tiledc ALIAS tiledc_runtime)
_tiledc_add_sources(tiledc_runtime runtime)
set_target_properties(tiledc_runtime PROPERTIES
  OUTPUT_NAME tiledc
  EXPORT_NAME tiledc
  C_STANDARD 99
  POSITION_INDEPENDENT_CODE ON)
# As a system folder it is searched last, so the private headers there hide none of the game's.
target_include_directories(tiledc_runtime SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime>")
if(NOT WIN32)
  target_link_libraries(tiledc_runtime PUBLIC m)
endif()

# ---- The programs, the level function and installing ----

if(TILEDC_BUILD_COMPILER)
  include(tools/programs.cmake)
endif()

# Levels are compiled by a program that this machine can run: the one built here, or else an
# installed one.
include(tools/install/tiledcLevel.cmake)
if(TARGET tiledc AND NOT CMAKE_CROSSCOMPILING)
  set_property(GLOBAL PROPERTY TILEDC_COMPILER_TARGET tiledc)
else()
  _tiledc_find_compiler("")
endif()

if(TILEDC_INSTALL)
  include(tools/install.cmake)
endif()
