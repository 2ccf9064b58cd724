# A script that tiledc_add_level() runs after tiledc, to suit the depfile to CMake's generators:
#
#     cmake -DSTEP_FILES=STEM [-DFOLDER=FOLDER] -P tiledcDepfile.cmake
#
# It reads STEM.d and writes STEM.trimmed.d. The depfile holds one rule, with a name on each line,
# and then an empty rule for each name.
file(READ "${STEP_FILES}.d" rules)

# CMake needs no empty rules, and version 3.20 cannot read them. The first rule ends at the
# first line that does not end in a backslash.
string(REGEX REPLACE "([^\\\\])\n.*" "\\1\n" rules "${rules}")

# The Makefile generators of some versions, such as 3.25, add each depfile to their record of those
# before. A renamed tileset then stays an input, and being missing it is always new. Without the
# record they read the depfile alone.
file(REMOVE "${STEP_FILES}.dir/compiler_depend.internal")

# The step is not to depend on FOLDER. tiledc spells some folders with "/." at the end.
if(FOLDER)
  string(REGEX REPLACE "[ #]" "\\\\\\0" escaped "${FOLDER}")
  string(REPLACE "\n  ${escaped} \\\n" "\n" rules "${rules}")
  string(REPLACE "\n  ${escaped}/. \\\n" "\n" rules "${rules}")
endif()

file(WRITE "${STEP_FILES}.trimmed.d" "${rules}")
