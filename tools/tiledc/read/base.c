/* Opens the base through the runtime, as a game would. It is mapped, and only its list of sheets is
 * read, so a large base costs no more than a small one. */
#include "shared.h"
#include "stages.h"
#include "support/memory.h"

#include "tiledc/draw.h"

#include <string.h>

static void open_base(document *doc) {
    const char *given = doc->settings->base;
    tl_error error;
    doc->base = tl_file_open(&(tl_file_desc){.path = given}, &error);
    if (!doc->base && error.status == TL_ERROR_NOT_FOUND)
        fail(NOWHERE, "--base %s: it lies over a base itself, so it cannot be one", given);
    if (!doc->base)
        fail(NOWHERE, "--base %s: %s", given, error.message);
    if (tl_block_count(doc->base) && !tl_i_record_count(doc->base, tl_i_section_sheets))
        fail(NOWHERE, "--base %s: tiledc 1.0 wrote it, with no list of its art: compile it again",
             given);
}

/* A file has the companions that were asked for, and all of its base's. */
static void list_companions(document *doc) {
    text_array all = {0};
    for (size_t i = 0; i < doc->settings->companions.count; i++)
        ARRAY_ADD(all, doc->settings->companions.items[i]);
    const char *suffix;
    for (uint32_t i = 0; (suffix = tl_companion_at(doc->base, i)); i++) {
        if (!is_companion_suffix(suffix) || i == MAX_COMPANIONS)
            fail(NOWHERE, "--base %s: the level is damaged: COMP", doc->settings->base);
        ARRAY_ADD(all, copy_text(suffix, strlen(suffix)));
    }
    ARRAY_SORT(all, compare_texts);
    for (size_t i = 0; i < all.count; i++)
        if (i == 0 || strcmp(all.items[i], all.items[i - 1]) != 0)
            ARRAY_ADD(doc->companions, all.items[i]);
    if (doc->companions.count > MAX_COMPANIONS)
        fail(NOWHERE, "a file and its base may have %d kinds of companion at most", MAX_COMPANIONS);
}

void read_base(document *doc) {
    if (doc->settings->base)
        open_base(doc);
    if (!doc->settings->no_textures)
        list_companions(doc);
}
