/* Any bytes as an Aseprite file, of which every frame is drawn. */
#include "fuzz/fuzz.h"

#include "read/images/aseprite.h"
#include "support/memory.h"

#include <stdlib.h>

enum { MAX_PIXELS = 1 << 14 }; /* for speed */

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    /* The sanitizer knows the bounds of libFuzzer's bytes and of malloc()'s, unlike the pool's. */
    const buffer contents = {(uint8_t *)bytes, size, size};
    ase_file file;
    if (!parse_aseprite(&contents, &file)) {
        for (size_t i = 0; i < file.tags.count; i++)
            if (file.tags.items[i].first > file.tags.items[i].last ||
                file.tags.items[i].last >= file.frames.count)
                abort();
        const size_t columns = 1 + size % 3, rows = (file.frames.count + columns - 1) / columns;
        const size_t count = (size_t)file.size.width * (size_t)file.size.height * columns * rows;
        uint8_t *pixels = count <= MAX_PIXELS ? malloc(count * sizeof(tl_color)) : NULL;
        if (pixels)
            render_aseprite(&file, file.frames.count, columns, pixels);
        free(pixels);
    }
    release_memory();
    return 0;
}
