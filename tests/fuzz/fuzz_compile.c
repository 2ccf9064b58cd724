/* Any bytes as one of the files in sources/. The first line names which. */
#include "fuzz/fuzz.h"
#include "support/exercise.h"
#include "support/testing.h"
#undef fail /* cmocka's hides the compiler's */

#include "compile.h"
#include "support/memory.h"
#include "support/parallel.h"

#include <stdio.h>
#include <string.h>

typedef struct source_file {
    const char *name, *input; /* the file to replace, and the one to compile */
    const char *path, *input_path, *original;
    size_t original_size;
} source_file;

static source_file source_files[] = {
    {.name = "map.tmx", .input = "map.tmx"},
    {.name = "hexes.tmx", .input = "hexes.tmx"},
    {.name = "room_1_2.tmx", .input = "room_1_2.tmx"},
    {.name = "diamonds.tmj", .input = "diamonds.tmj"},
    {.name = "all.world", .input = "all.world"},
    {.name = "game.ldtk", .input = "game.ldtk"},
    {.name = "tiles.tsx", .input = "map.tmx"},
    {.name = "thing.tx", .input = "map.tmx"},
    {.name = "types.tiled-project", .input = "map.tmx"},
    {.name = "objecttypes.xml", .input = "map.tmx"},
};

static void prepare(void) {
    REQUIRE(run("cp \"$ROOT\"/tests/fuzz/sources/* .").status == 0);
    for (source_file *file = source_files; file < source_files + LENGTH(source_files); file++) {
        file->path = scratch(file->name);
        file->input_path = scratch(file->input);
        file->original = get_bytes(file->name, &file->original_size);
    }
    set_thread_count(1);
}

static void replace(const source_file *file, const void *bytes, size_t size) {
    FILE *stream = fopen(file->path, "wb");
    REQUIRE(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
}

static void compile_and_play(const char *input) {
    settings asked = default_settings();
    asked.limits.cell_bytes = asked.limits.pixel_bytes = 1 << 20; /* for speed */
    ARRAY_ADD(asked.inputs, input);
    compilation result;
    diagnostic_array diagnostics = {0};
    if (compile_sources(&asked, &result, &diagnostics)) {
        const buffer level = join_ranges(&result.level);
        REQUIRE(exercise_bytes(level.items, level.count, NULL));
    } else {
        REQUIRE(diagnostics.count > 0);
    }
    for (size_t i = 0; i < diagnostics.count && i < 4; i++) {
        const place where = diagnostics.items[i].place;
        if (where.source && where.source->locate)
            where.source->locate(where.source, where.node);
    }
    release_memory();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!source_files[0].path)
        prepare();
    for (const source_file *file = source_files; file < source_files + LENGTH(source_files);
         file++) {
        const size_t length = strlen(file->name);
        if (size <= length || memcmp(bytes, file->name, length) != 0)
            continue;
        replace(file, bytes + length + 1, size - length - 1);
        compile_and_play(file->input_path);
        replace(file, file->original, file->original_size);
    }
    return 0;
}
