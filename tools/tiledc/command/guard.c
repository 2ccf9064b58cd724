#include "command/guard.h"

#include "command/inspect.h"
#include "dump/atlas.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/system.h"

#include <string.h>
#include <strings.h>

static bool is_same_file(file_status a, file_status b) {
    return a.is_regular && b.is_regular && a.device == b.device && a.inode == b.inode;
}

/* The file itself need not exist. */
static const char *real_place(const char *path) {
    const char *folder = system_real_path(path_folder(path));
    return folder ? path_join_local(folder, path_name(path)) : path;
}

static bool outputs_clash(const char *a, const char *b) {
    const file_status status = system_status(a);
    return status.exists ? is_same_file(status, system_status(b))
                         : !strcmp(real_place(a), real_place(b));
}

static bool is_named_like_source(const char *path) {
    static const char *const extensions[] = {
        ".tmx",  ".tmj",   ".tsx", ".tsj", ".tx",   ".tj",  ".json", ".xml", ".world",
        ".ldtk", ".ldtkl", ".png", ".jpg", ".jpeg", ".bmp", ".gif",  ".tga", ".tiled-project"};
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; extension && i < LENGTH(extensions); i++)
        if (!strcasecmp(extension, extensions[i]))
            return true;
    return false;
}

static void guard(const options *asked, const char *flag, const char *path,
                  bool (*is_ours)(const char *path), const text_array *inputs) {
    const file_status status = system_status(path);
    if (!status.is_regular)
        return;
    for (size_t i = 0; i < inputs->count; i++)
        if (is_same_file(status, system_status(inputs->items[i])))
            fail(NOWHERE, "%s %s would overwrite the input %s", flag, path,
                 shown_path(asked, inputs->items[i]));
    if (status.size &&
        (is_named_like_source(path) || is_named_like_source(system_real_path(path))) &&
        !is_ours(path))
        fail(NOWHERE,
             "%s would overwrite %s, which looks like a source or art: delete it first if that is "
             "meant",
             flag, path);
}

void guard_outputs(const options *asked, const text_array *inputs) {
    const char *const paths[] = {asked->output, asked->header, asked->depfile};
    const char *const flags[] = {"-o", "--header", "--depfile"};
    for (size_t i = 0; i < LENGTH(paths); i++) {
        if (!paths[i])
            continue;
        guard(asked, flags[i], paths[i], is_level_file, inputs);
        for (size_t j = 0; j < i; j++)
            if (paths[j] && outputs_clash(paths[i], paths[j]))
                fail(NOWHERE, "%s and %s both name %s", flags[j], flags[i], paths[i]);
    }
}

void guard_atlas(const options *asked, uint32_t page_count, const text_array *inputs) {
    for (uint32_t i = 0; i < page_count; i++)
        guard(asked, "--dump-atlas", atlas_page_path(asked->atlas_folder, i), is_atlas_page,
              inputs);
}
