# Joins the runtime into one header. The arguments are its public headers and its sources.

BEGIN {
    module_count = split("level draw gl edit terrain collide path", modules)
    needs["gl"] = "draw"
    needs["terrain"] = "edit"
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

    print "\n#if defined(TL_IMPLEMENTATION) && !defined(TL_IMPLEMENTED)\n#define TL_IMPLEMENTED"
    for (m = 1; m <= module_count; m++)
        emit_module(modules[m])
    print "#endif /* TL_IMPLEMENTATION */"

    for (a = 1; a < ARGC; a++)
        if (!(ARGV[a] in emitted))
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

function emit_module(module,    a) {
    if (module in needs)
        print "\n#if !defined(" switch_of(module) ") && !defined(" switch_of(needs[module]) ")"
    else if (module != "level")
        print "\n#ifndef " switch_of(module)
    for (a = 1; a < ARGC; a++)
        if (index(ARGV[a], "runtime/" module "/") == 1)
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
        while (sub(/[^\/.]+\/\.\.\//, "", included))
            ;
        emit(included)
    }
    if (status < 0)
        stop("cannot read " path)
    close(path)
}
