/* Writes the files that fuzz_aseprite starts from, in the folder that its argument names. */
#include "support/aseprite_files.h"

#include "support/memory.h"

#include <stdio.h>

int main(int argc, char **argv) {
    const ase_depth depths[] = {ASE_INDEXED, ASE_GREY, ASE_RGBA};
    bool succeeded = argc == 2;
    for (size_t i = 0; succeeded && i < LENGTH(depths); i++) {
        const uint32_t flags = WITH_LAYER_OPACITY | (i % 2 ? 0 : WITH_ISOLATED_GROUPS);
        const buffer bytes = aseprite_with_everything(depths[i], flags);
        FILE *stream = fopen(format_text("%s/%d-bits.aseprite", argv[1], (int)depths[i]), "wb");
        succeeded = stream && fwrite(bytes.items, bytes.count, 1, stream) == 1;
        succeeded &= stream && fclose(stream) == 0;
    }
    release_memory();
    return !succeeded;
}
