# The targets tiledc and tiledview, for CMakeLists.txt.
#
# Inside a game's build, tiledc is built only if a level needs it. So a missing library is no error
# there until tiledc_add_level() finds that it has no compiler.

# ---- The libraries ----

# They are found by their files, because Windows has no pkg-config and few have a CMake package.
set(library_folders "")
set(libraries "")
set(missing "")

# _tiledc_find(NAME DEBIAN_PACKAGE HEADER [LIBRARY_NAME...]) adds to the three lists above.
macro(_tiledc_find name package header)
  find_path(TILEDC_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES libmxml4 stb)
  mark_as_advanced(TILEDC_${name}_INCLUDE_DIR)
  list(APPEND library_folders "${TILEDC_${name}_INCLUDE_DIR}")
  if(${ARGC} GREATER 3)
    find_library(TILEDC_${name}_LIBRARY NAMES ${ARGN} NAMES_PER_DIR)
    mark_as_advanced(TILEDC_${name}_LIBRARY)
    list(APPEND libraries "${TILEDC_${name}_LIBRARY}")
  endif()
  if(NOT TILEDC_${name}_INCLUDE_DIR OR (${ARGC} GREATER 3 AND NOT TILEDC_${name}_LIBRARY))
    list(APPEND missing ${package})
  endif()
endmacro()

# These are TILEDC_PACKAGES of packages.mk. A static library comes before those that it calls.
_tiledc_find(JANSSON libjansson-dev jansson.h jansson)
_tiledc_find(MXML libmxml-dev mxml.h mxml4 mxml mxml1)
_tiledc_find(PNG libpng-dev png.h png16 png libpng16 libpng16_static)
_tiledc_find(ZLIB zlib1g-dev zlib.h z zlib zs zlibstatic)
_tiledc_find(DEFLATE libdeflate-dev libdeflate.h deflate deflatestatic)
_tiledc_find(ZSTD libzstd-dev zstd.h zstd zstd_static)
_tiledc_find(XXHASH libxxhash-dev xxhash.h xxhash)
_tiledc_find(PCRE2 libpcre2-dev pcre2.h pcre2-8 pcre2-8-static)
_tiledc_find(WEBPDEMUX libwebp-dev webp/demux.h webpdemux libwebpdemux)
_tiledc_find(WEBP libwebp-dev webp/decode.h webp libwebp)
_tiledc_find(STB libstb-dev stb_image.h)

if(missing)
  list(REMOVE_DUPLICATES missing)
  list(JOIN missing " " missing)
  set(problem "Building the tiledc program needs libraries that were not found. On Debian they are \
${missing}; README.md has other systems' names.")
  if(standalone)
    message(FATAL_ERROR "${problem} For the runtime alone, give -DTILEDC_BUILD_COMPILER=OFF.")
  endif()
  set_property(GLOBAL PROPERTY TILEDC_COMPILER_PROBLEM "${problem}")
  return()
endif()

# ---- tiledc ----

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
if(standalone OR TILEDC_INSTALL)
  set(on_demand "")
else()
  set(on_demand EXCLUDE_FROM_ALL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}") # not among what the game ships
endif()

# stb_image is a header. It is the system's code, so the game's warning flags do not apply.
file(CONFIGURE OUTPUT stb_image.c
  CONTENT "#define STB_IMAGE_IMPLEMENTATION\n#include <stb_image.h>\n")
set_source_files_properties("${PROJECT_BINARY_DIR}/stb_image.c" PROPERTIES COMPILE_OPTIONS -w)

# Everything but main(), which tiledview uses a part of.
add_library(tiledc_compiler STATIC EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/stb_image.c")
_tiledc_add_sources(tiledc_compiler tools/tiledc)
target_include_directories(tiledc_compiler PUBLIC . tools/tiledc)
target_include_directories(tiledc_compiler SYSTEM PUBLIC ${library_folders})
target_link_libraries(tiledc_compiler PUBLIC tiledc_runtime ${libraries})

if(MSVC)
  target_compile_definitions(tiledc_compiler PUBLIC _CRT_SECURE_NO_WARNINGS)
  target_link_options(tiledc_compiler INTERFACE /STACK:8388608) # as much as POSIX systems give
elseif(MINGW)
  target_compile_definitions(tiledc_compiler PUBLIC __USE_MINGW_ANSI_STDIO=1)
  target_link_options(tiledc_compiler INTERFACE LINKER:--stack,8388608)
endif()
if(WIN32)
  target_link_libraries(tiledc_compiler PUBLIC shell32)
  if(TILEDC_PCRE2_LIBRARY MATCHES "(-8\\.a|-static\\.lib)$") # its header expects a DLL
    target_compile_definitions(tiledc_compiler PRIVATE PCRE2_STATIC)
  endif()
else()
  find_package(Threads REQUIRED)
  target_link_libraries(tiledc_compiler PUBLIC Threads::Threads)
  # iconv is in the C library on Linux, but not on macOS. And a prefix that holds another of our
  # libraries may hold GNU's iconv too, whose header then hides the system's.
  find_library(TILEDC_ICONV_LIBRARY iconv)
  mark_as_advanced(TILEDC_ICONV_LIBRARY)
  if(TILEDC_ICONV_LIBRARY)
    target_link_libraries(tiledc_compiler PUBLIC "${TILEDC_ICONV_LIBRARY}")
  endif()
endif()

add_executable(tiledc ${on_demand} tools/tiledc/main.c)
target_link_libraries(tiledc PRIVATE tiledc_compiler)

# ---- tiledview ----

if(TILEDC_BUILD_VIEWER)
  find_package(SDL2 CONFIG QUIET)
  if(TARGET SDL2::SDL2)
    add_executable(tiledview)
    _tiledc_add_sources(tiledview tools/tiledview)
    target_include_directories(tiledview PRIVATE tools/tiledview samples)
    target_link_libraries(tiledview PRIVATE tiledc_compiler SDL2::SDL2)
  else()
    message(STATUS "tiledview is left out, because SDL2 was not found")
  endif()
endif()
