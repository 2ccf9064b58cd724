# Joins the runtime into one header, as the stb libraries are. The arguments are the runtime's
# headers and sources, by their paths from the project's root. The result is:
#
#     each module's public header
#     #if defined(TL_IMPLEMENTATION)
#         the level module, and the private headers that lie directly in runtime/
#         each other module, inside #ifndef TL_NO_MODULE
#     #endif
#
# Public headers that belong to no module, such as the adapters for other libraries, stay out.

BEGIN {
    module_count = split("level draw gl edit objects terrain collide path game", modules)
    needs["gl"] = "draw"
    needs["objects"] = "edit"
    needs["terrain"] = "edit"
    needs["game"] = "edit collide path"
    needs["path"] = "collide"

    print "/* The tiledc runtime in one file. It is generated: do not edit it."
    print " *"
    print " * Include it anywhere. In one C or C++ file, define TL_IMPLEMENTATION first. Each of these"
    print " * leaves a module out of that file, along with any module that needs it:"
    print " *"
    for (m = 2; m <= module_count; m++)
        print " *     " switch_of(modules[m])
    print " */"
    for (m = 1; m <= module_count; m++)
        emit("runtime/tiledc/" modules[m] ".h")
    emit("runtime/tiledc/character.h") # the second header of collide

    print "\n#if defined(TL_IMPLEMENTATION) && !defined(TL_IMPLEMENTED)\n#define TL_IMPLEMENTED"
    for (m = 1; m <= module_count; m++)
        emit_module(modules[m])
    print "#endif /* TL_IMPLEMENTATION */"

    for (a = 1; a < ARGC; a++)
        if (!(ARGV[a] in emitted) && ARGV[a] !~ /^runtime\/tiledc\//)
            stop(ARGV[a] " belongs to no known module")
    exit
}

function stop(message) {
    print "single-header.awk: " message > "/dev/stderr"
    exit 1
}

function switch_of(module) {
    return "TL_NO_" toupper(module)
}

# A header directly in runtime/ serves several modules, so it goes with the one that is always there.
function belongs_to(path, module) {
    return index(path, "runtime/" module "/") == 1 || (module == "level" && path ~ /^runtime\/[^\/]*$/)
}

# Parameters after the gap are local variables, which awk has no other way to declare.
function emit_module(module,    a, condition, needed, count, n) {
    condition = "!defined(" switch_of(module) ")"
    count = split(needs[module], needed)
    for (n = 1; n <= count; n++)
        condition = condition " && !defined(" switch_of(needed[n]) ")"
    if (module != "level")
        print "\n#if " condition
    for (a = 1; a < ARGC; a++)
        if (belongs_to(ARGV[a], module))
            emit(ARGV[a])
    if (module != "level")
        print "#endif /* " module " */"
}

# Prints a file once, with the files that it includes by relative path in their places.
function emit(path,    line, parts, included, status) {
    if (path in emitted)
        return
    emitted[path] = 1
    print "\n/* ======== " path " ======== */"
    while ((status = (getline line < path)) > 0) {
        if (line !~ /^#include "/) {
            print line
            continue
        }
        split(line, parts, "\"")
        included = substr(path, 1, match(path, /[^\/]*$/) - 1) parts[2]
        while (sub(/[^\/.]+\/\.\.\//, "", included)) # "a/b/../c.h" becomes "a/c.h"
            ;
        emit(included)
    }
    if (status < 0)
        stop("cannot read " path)
    close(path)
}
