
# The folders above are where this was installed. It may have been moved since.
foreach(_tiledc_part bin lib include)
  file(RELATIVE_PATH _tiledc_way "${_tiledc_lib}/cmake/tiledc" "${_tiledc_${_tiledc_part}}")
  get_filename_component(_tiledc_${_tiledc_part}_now "${CMAKE_CURRENT_LIST_DIR}/${_tiledc_way}"
    ABSOLUTE)
endforeach()

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(tiledc_FOUND FALSE)
  set(tiledc_NOT_FOUND_MESSAGE "tiledc needs CMake 3.20 or newer")
  return()
endif()
cmake_policy(VERSION 3.20)

# When cross-compiling, this is the build machine's program, from PATH.
find_program(TILEDC_EXECUTABLE tiledc HINTS "${_tiledc_bin_now}" NO_CMAKE_FIND_ROOT_PATH)

if(NOT TARGET tiledc::tiledc)
  add_library(tiledc::tiledc STATIC IMPORTED)
  set_target_properties(tiledc::tiledc PROPERTIES
    IMPORTED_LOCATION "${_tiledc_lib_now}/libtiledc.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_tiledc_include_now}"
    INTERFACE_LINK_LIBRARIES m)
endif()

# tiledc_add_level(TARGET INPUT... [OUTPUT FILE] [HEADER FILE] [OPTIONS OPTION...])
#
# Compiles the inputs before TARGET is built, and lets TARGET include the header. If there is no
# such target, it is made, as part of `all`. Inputs and options count from the current source
# folder, outputs from the current binary folder. OUTPUT defaults to the first input's name, ending
# in .bin.
function(tiledc_add_level target)
  cmake_parse_arguments(PARSE_ARGV 1 level "" "OUTPUT;HEADER" "OPTIONS")
  if(NOT level_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tiledc_add_level(${target}) names no input")
  endif()
  if(NOT TILEDC_EXECUTABLE)
    message(FATAL_ERROR "The tiledc program was not found: set TILEDC_EXECUTABLE")
  endif()

  set(inputs "")
  foreach(input IN LISTS level_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH input NORMALIZE)
    list(APPEND inputs "${input}")
  endforeach()
  if(NOT level_OUTPUT)
    list(GET inputs 0 first)
    cmake_path(GET first STEM LAST_ONLY stem)
    set(level_OUTPUT "${stem}.bin")
  endif()
  cmake_path(ABSOLUTE_PATH level_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  cmake_path(GET level_OUTPUT PARENT_PATH folders)
  cmake_path(GET level_OUTPUT FILENAME name)

  # The depfile stays out of the output's folder, which a game may ship whole.
  string(MD5 hash "${level_OUTPUT}")
  string(SUBSTRING "${hash}" 0 8 hash)
  string(MAKE_C_IDENTIFIER "tiledc_${name}_${hash}" step)
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${step}.d")

  if(level_HEADER)
    cmake_path(ABSOLUTE_PATH level_HEADER BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    cmake_path(GET level_HEADER PARENT_PATH header_folder)
    list(APPEND folders "${header_folder}")
    list(APPEND level_OPTIONS --header "${level_HEADER}")
  endif()

  add_custom_command(
    OUTPUT "${level_OUTPUT}"
    BYPRODUCTS ${level_HEADER}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    COMMAND "${TILEDC_EXECUTABLE}" ${inputs} -o "${level_OUTPUT}" --depfile "${depfile}"
            ${level_OPTIONS}
    DEPENDS ${inputs} "${TILEDC_EXECUTABLE}"
    DEPFILE "${depfile}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling level ${name}"
    VERBATIM)
  add_custom_target(${step} DEPENDS "${level_OUTPUT}")

  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  add_dependencies(${target} ${step})
  get_target_property(type ${target} TYPE)
  if(level_HEADER AND type STREQUAL "INTERFACE_LIBRARY")
    target_include_directories(${target} INTERFACE "${header_folder}")
  elseif(level_HEADER AND NOT type STREQUAL "UTILITY")
    target_include_directories(${target} PRIVATE "${header_folder}")
  endif()
endfunction()
