# `cmake --install`, for CMakeLists.txt. It installs what install.mk does, from the same templates.

include(GNUInstallDirs)
set(templates "${PROJECT_SOURCE_DIR}/tools/install")
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/tiledc")

install(TARGETS tiledc_runtime EXPORT tiledcTargets
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY runtime/tiledc TYPE INCLUDE)

foreach(program tiledc tiledview)
  if(TARGET ${program})
    install(TARGETS ${program})
  endif()
endforeach()
if(TARGET tiledc)
  foreach(section 1 3 5)
    file(GLOB pages man/*.${section})
    install(FILES ${pages} DESTINATION "${CMAKE_INSTALL_MANDIR}/man${section}")
  endforeach()
endif()

# ---- The single header, where there is an awk to make it ----

find_program(TILEDC_AWK NAMES awk gawk NO_CMAKE_FIND_ROOT_PATH)
mark_as_advanced(TILEDC_AWK)
if(TILEDC_AWK)
  file(GLOB_RECURSE joined RELATIVE "${PROJECT_SOURCE_DIR}" runtime/*.h runtime/*.c)
  file(GLOB format_headers format/*.h)
  add_custom_command(OUTPUT tiledc.h
    COMMAND "${TILEDC_AWK}" -f "${templates}/single-header.awk" ${joined}
            > "${PROJECT_BINARY_DIR}/tiledc.h"
    DEPENDS "${templates}/single-header.awk" ${joined} ${format_headers}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    VERBATIM)
  add_custom_target(tiledc_single_header ALL DEPENDS tiledc.h)
  install(FILES "${PROJECT_BINARY_DIR}/tiledc.h" TYPE INCLUDE)
endif()

# ---- The package files ----

# Installs a template, after a heading that sets its variables.
function(_tiledc_install_template name folder heading)
  file(READ "${templates}/${name}" body)
  file(WRITE "${PROJECT_BINARY_DIR}/package/${name}" "${heading}${body}")
  install(FILES "${PROJECT_BINARY_DIR}/package/${name}" DESTINATION "${folder}")
endfunction()

# `cmake --install --prefix` may choose another place, so tiledc.pc counts from its own.
set(pc_heading "version=${PROJECT_VERSION}\n")
foreach(variable PREFIX FULL_BINDIR FULL_LIBDIR FULL_INCLUDEDIR)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_${variable}
    BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" OUTPUT_VARIABLE way)
  string(REPLACE "FULL_" "" name ${variable})
  string(TOLOWER ${name} name)
  string(APPEND pc_heading "${name}=\${pcfiledir}/${way}\n")
endforeach()
_tiledc_install_template(tiledc.pc "${CMAKE_INSTALL_LIBDIR}/pkgconfig" "${pc_heading}")

_tiledc_install_template(tiledcConfig.cmake "${package_folder}"
"set(_tiledc_bin [==[${CMAKE_INSTALL_FULL_BINDIR}]==])
set(_tiledc_lib [==[${CMAKE_INSTALL_FULL_LIBDIR}]==])
set(_tiledc_include [==[${CMAKE_INSTALL_FULL_INCLUDEDIR}]==])\n")
_tiledc_install_template(tiledcConfigVersion.cmake "${package_folder}"
  "set(PACKAGE_VERSION ${PROJECT_VERSION})\n")
install(FILES "${templates}/tiledcLevel.cmake" "${templates}/tiledcDepfile.cmake"
  DESTINATION "${package_folder}")

# CMake writes its own tiledcTargets.cmake, which knows each system's and configuration's library.
install(EXPORT tiledcTargets NAMESPACE tiledc:: DESTINATION "${package_folder}")
