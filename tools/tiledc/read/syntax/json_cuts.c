/* One pass over the text, which follows only strings and brackets. Whatever it does not recognise
 * stays in the remainder, for jansson to parse or refuse. */
#include "read/syntax/json_cuts.h"

#include <string.h>

#define CUT_PREFIX "\x7F" /* DEL, which begins no key that Tiled or LDtk writes */

typedef struct cut_rule {
    const char *array, *member; /* that member of the objects in an array of that name */
    const char *stand_in;
    bool is_list; /* of objects; otherwise it holds cells */
} cut_rule;

static const cut_rule cut_rules[] = {
    {"layers", "data", CUT_PREFIX "data", false},
    {"chunks", "data", CUT_PREFIX "data", false},
    {"layers", "objects", CUT_PREFIX "objects", true},
    {"layerInstances", "intGridCsv", CUT_PREFIX "intGridCsv", false},
    {"layerInstances", "autoLayerTiles", CUT_PREFIX "autoLayerTiles", true},
    {"layerInstances", "gridTiles", CUT_PREFIX "gridTiles", true},
};

typedef struct scanner {
    const tree *file;
    json_cut_array *cuts;
    buffer remainder;   /* the file without its cuts */
    const char *copied; /* how much of the file is in it */
    text_array keys;    /* of each open array or object, at its opening quote; NULL if none */
} scanner;

/* Gives the closing quote, or the NUL at which the text ends. */
static const char *string_end(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != '"')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at;
}

static bool key_is(const char *quote, const char *name) {
    size_t length = strlen(name);
    return quote && quote[1] == *name && !strncmp(quote + 1, name, length) &&
           quote[length + 1] == '"';
}

/* These give the end of a value, or NULL to leave it to jansson. */

static const char *cells_end(const char *value) {
    const char *at = value + 1;
    if (*value == '[') {
        at += strcspn(at, "[]{}:");
        return *at == ']' ? at + 1 : NULL;
    }
    if (*value != '"')
        return NULL;
    for (at += strcspn(at, "\"\\"); at[0] == '\\' && at[1] == '/';)
        at += 2 + strcspn(at + 2, "\"\\");
    return *at == '"' ? at + 1 : NULL;
}

static const char *list_end(const scanner *s, const char *value) {
    size_t depth = 0;
    for (const char *at = value; *value == '[' && *at; at++) {
        if (*at == '"') {
            if (!*(at = string_end(at)))
                break;
        } else if (*at == '[' || *at == '{') {
            if (s->keys.count + ++depth > s->file->depth_limit)
                nested_too_deeply(s->file, at);
        } else if ((*at == ']' || *at == '}') && !--depth) {
            return *at == ']' ? at + 1 : NULL;
        }
    }
    return NULL;
}

/* Cuts the member if a rule asks for that, and gives the text after it. */
static const char *cut_member(scanner *s, const char *key, const char *value) {
    const char *array = s->keys.count >= 2 ? s->keys.items[s->keys.count - 2] : NULL;
    for (const cut_rule *each = cut_rules; each < cut_rules + LENGTH(cut_rules); each++) {
        if (!key_is(key, each->member) || !key_is(array, each->array))
            continue;
        const char *end = each->is_list ? list_end(s, value) : cells_end(value);
        if (!end)
            break;
        buffer_append(&s->remainder, s->copied, (size_t)(key - s->copied));
        buffer_print(&s->remainder, "\"%s\":%zu ", each->stand_in, s->cuts->count);
        ARRAY_ADD(*s->cuts,
                  (json_cut){.value = value, .end = end, .resumes_at = s->remainder.count});
        return s->copied = end;
    }
    return value;
}

static void cut_members(scanner *s) {
    const char *key = NULL;
    for (const char *at = s->file->text; *at;) {
        if (*at == '"') {
            key = at;
            at = string_end(at);
            at = *at ? skip_space(at + 1) : at;
            if (*at == ':')
                at = cut_member(s, key, skip_space(at + 1));
            continue;
        }
        if (*at == '[' || *at == '{') {
            ARRAY_ADD(s->keys, key);
            if (s->keys.count > s->file->depth_limit)
                nested_too_deeply(s->file, at);
        } else if ((*at == ']' || *at == '}') && s->keys.count) {
            s->keys.count--;
        }
        key = NULL;
        at++;
    }
}

buffer cut_json(const tree *file, json_cut_array *cuts) {
    scanner s = {.file = file, .cuts = cuts, .copied = file->text};
    cut_members(&s);
    buffer_append(&s.remainder, s.copied, (size_t)(file->end - s.copied));
    return s.remainder;
}

const char *stand_in_key(const char *key) {
    for (size_t i = 0; i < LENGTH(cut_rules); i++)
        if (!strcmp(cut_rules[i].member, key))
            return cut_rules[i].stand_in;
    return NULL;
}

const char *position_in_file(const tree *file, const json_cut_array *cuts, size_t offset) {
    for (size_t i = cuts->count; i-- > 0;)
        if (cuts->items[i].resumes_at <= offset)
            return cuts->items[i].end + (offset - cuts->items[i].resumes_at);
    return offset < (size_t)(file->end - file->text) ? file->text + offset : file->end;
}
