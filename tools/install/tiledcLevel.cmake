# tiledc_add_level(), for the installed package and for the project's own CMakeLists.txt.
cmake_policy(VERSION 3.20)

# tiledc_add_level(TARGET INPUT... [OUTPUT FILE] [HEADER FILE] [BASE FILE] [OPTIONS OPTION...])
#
# Compiles the inputs before TARGET is built, and lets TARGET include the header. If there is no
# such target, it is made, as part of `all`. Inputs and options count from the current source
# folder, outputs from the current binary folder. OUTPUT defaults to the first input's name, ending
# in .bin. BASE is the OUTPUT of an earlier call, or else a file that is there already.
function(tiledc_add_level target)
  cmake_parse_arguments(PARSE_ARGV 1 level "" "OUTPUT;HEADER;BASE" "OPTIONS")
  if(NOT level_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tiledc_add_level(${target}) names no input")
  endif()
  _tiledc_choose_compiler(compiler)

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

  # `step` names the target that makes this level. Its depfile stays out of the output's folder,
  # which a game may ship whole.
  _tiledc_name_step(step "${level_OUTPUT}")
  set(step_files "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${step}")

  if(level_HEADER)
    cmake_path(ABSOLUTE_PATH level_HEADER BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    cmake_path(GET level_HEADER PARENT_PATH header_folder)
    list(APPEND folders "${header_folder}")
    list(APPEND level_OPTIONS --header "${level_HEADER}")
  endif()

  set(base "")
  set(base_step "")
  if(level_BASE)
    _tiledc_find_base(base base_step "${level_BASE}")
    list(APPEND level_OPTIONS --base "${base}")
  endif()

  add_custom_command(
    OUTPUT "${level_OUTPUT}"
    BYPRODUCTS ${level_HEADER}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    COMMAND "${compiler}" ${inputs} -o "${level_OUTPUT}" --depfile "${step_files}.d"
            ${level_OPTIONS}
    DEPENDS ${inputs} ${base} ${base_step} "${compiler}"
    DEPFILE "${step_files}.trimmed.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling level ${name}"
    VERBATIM)
  _tiledc_suit_generator("${level_OUTPUT}" "${step_files}" "${inputs}")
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

function(_tiledc_name_step result output)
  cmake_path(GET output FILENAME name)
  string(MD5 hash "${output}")
  string(SUBSTRING "${hash}" 0 8 hash)
  string(MAKE_C_IDENTIFIER "tiledc_${name}_${hash}" step)
  set(${result} ${step} PARENT_SCOPE)
endfunction()

# Gives the base's absolute path, and the target that makes it, if one does. Waiting for that target
# keeps a parallel build from making the base once for each level.
function(_tiledc_find_base path_result step_result given)
  cmake_path(ABSOLUTE_PATH given BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
    OUTPUT_VARIABLE path)
  _tiledc_name_step(step "${path}")
  if(NOT TARGET ${step})
    cmake_path(ABSOLUTE_PATH given NORMALIZE OUTPUT_VARIABLE path)
    set(step "")
  endif()
  set(${path_result} "${path}" PARENT_SCOPE)
  set(${step_result} "${step}" PARENT_SCOPE)
endfunction()

# ---- Which tiledc runs ----

# Sets TILEDC_EXECUTABLE, unless the user has. `beside_runtime` is the package's own bin folder. In
# a cross build that may hold the target's program, so there PATH comes first.
function(_tiledc_find_compiler beside_runtime)
  if(CMAKE_CROSSCOMPILING)
    find_program(TILEDC_EXECUTABLE tiledc PATHS ${beside_runtime}
      NO_CMAKE_FIND_ROOT_PATH NO_PACKAGE_ROOT_PATH NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH)
  else()
    find_program(TILEDC_EXECUTABLE tiledc HINTS ${beside_runtime} NO_CMAKE_FIND_ROOT_PATH)
  endif()
endfunction()

# Gives a program's path, or the name of the target that builds it.
function(_tiledc_choose_compiler result)
  get_property(compiler_target GLOBAL PROPERTY TILEDC_COMPILER_TARGET)
  get_property(problem GLOBAL PROPERTY TILEDC_COMPILER_PROBLEM)
  if(TILEDC_EXECUTABLE)
    set(${result} "${TILEDC_EXECUTABLE}" PARENT_SCOPE)
  elseif(compiler_target)
    set(${result} ${compiler_target} PARENT_SCOPE)
  elseif(problem)
    message(FATAL_ERROR "${problem} Or set TILEDC_EXECUTABLE to a tiledc that is already built.")
  else()
    message(FATAL_ERROR "No tiledc program for this machine was found: put one on PATH, or set "
                        "TILEDC_EXECUTABLE")
  endif()
endfunction()

# ---- Letting the build come to rest ----

# Ends the step with tiledcDepfile.cmake, which writes the depfile that CMake reads. With tiledc's
# own, some generators would run the step for ever.
function(_tiledc_suit_generator output step_files inputs)
  set(world_folders "${inputs}")
  list(FILTER world_folders INCLUDE REGEX "\\.world$")
  list(TRANSFORM world_folders REPLACE "/[^/]*$" "")

  # The depfile names the folder that a world's patterns search, so that a new map reruns the step.
  # But Ninja makes and deletes files of its own in the top build folder, which is thus always new.
  # There the step depends instead on a list of the maps, rewritten only when it differs.
  set(top "")
  set(map_list "")
  if(CMAKE_GENERATOR MATCHES "Ninja" AND CMAKE_BINARY_DIR IN_LIST world_folders)
    set(top "${CMAKE_BINARY_DIR}")
    set(map_list "${step_files}.maps")
    file(GLOB maps CONFIGURE_DEPENDS "${top}/*.tmx" "${top}/*.tmj" "${top}/*.json" "${top}/*.xml")
    file(CONFIGURE OUTPUT "${map_list}" CONTENT "@maps@" @ONLY)
  endif()

  add_custom_command(OUTPUT "${output}" APPEND
    COMMAND "${CMAKE_COMMAND}" "-DSTEP_FILES=${step_files}" "-DFOLDER=${top}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tiledcDepfile.cmake"
    DEPENDS ${map_list})
endfunction()
