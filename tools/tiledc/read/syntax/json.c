/* The JSON side of a node.
 *
 * A few members make up nearly all of a large file. They are cut out before jansson builds its
 * tree: cells go straight to their decoder, and long lists are parsed an item at a time.
 */
#include "read/syntax/tree.h"
#include "values.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define CUT_PREFIX "\x7F" /* before the key of a member that was cut; its value is an index */

typedef struct cut_rule {
    const char *array, *member; /* that member of the objects in an array of that name */
    const char *stand_in;
    bool is_list;
} cut_rule;

static const cut_rule cut_rules[] = {
    {"layers", "data", CUT_PREFIX "data", false},
    {"chunks", "data", CUT_PREFIX "data", false},
    {"layers", "objects", CUT_PREFIX "objects", true},
    {"layerInstances", "intGridCsv", CUT_PREFIX "intGridCsv", false},
    {"layerInstances", "autoLayerTiles", CUT_PREFIX "autoLayerTiles", true},
    {"layerInstances", "gridTiles", CUT_PREFIX "gridTiles", true},
};

typedef struct cut {
    const char *value, *end; /* in the file, with its brackets or quotes */
    bool taken;
    size_t rest; /* where the text after it lies in what jansson is given */
} cut;

typedef struct parsed_json {
    ARRAY(cut) cuts;
    json_t *root;
    json_t *item; /* the current one of a list that was cut */
    cleanup *release;
} parsed_json;

/* ---- Cutting ---- */

typedef struct scanner {
    const tree *file;
    parsed_json *json;
    buffer rest;        /* the file without its cuts */
    const char *copied; /* how much of the file is in it */
    text_array keys;    /* of each open array or object, at its opening quote; NULL if none */
} scanner;

/* Gives the closing quote, or the NUL at which the text ends. */
static const char *string_end(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != '"')
        at += 1 + (*at == '\\' && at[1]);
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
        buffer_append(&s->rest, s->copied, (size_t)(key - s->copied));
        buffer_print(&s->rest, "\"%s\":%zu ", each->stand_in, s->json->cuts.count);
        ARRAY_ADD(s->json->cuts, (cut){.value = value, .end = end, .rest = s->rest.count});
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
            at = skip_space(at + (*at != '\0'));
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

/* ---- Parsing ---- */

static _Noreturn void explain_problem(const tree *file, const char *at, const json_error_t *error) {
    if (json_error_code(error) == json_error_premature_end_of_input)
        syntax_error(file, at, "the file is cut short");
    syntax_error(file, at > file->text ? at - 1 : at, "bad JSON: %s", error->text);
}

/* Tiled's strings may hold NUL, which would end ours. The replacement character takes as many bytes
 * to spell, so every position stays true. */
static void replace_nuls(tree *file) {
    static const char nul[] = "\\u0000", replacement[] = "\\uFFFD";
    char *const end = (char *)file->bytes.items + file->bytes.count;
    const char *first = NULL;
    for (char *at = (char *)file->bytes.items;
         at < end && (at = memchr(at, '\\', (size_t)(end - at))) && at[1]; at += 2) {
        if (strncmp(at, nul, sizeof nul - 1) != 0)
            continue;
        memcpy(at, replacement, sizeof replacement - 1);
        first = first ? first : at;
    }
    if (first)
        warn(place_in_text(file, first), "text may not hold NUL, so each %s becomes U+FFFD", nul);
}

static const char *position_in_file(const tree *file, size_t offset) {
    const parsed_json *json = file->parsed;
    for (size_t i = json->cuts.count; i-- > 0;)
        if (json->cuts.items[i].rest <= offset)
            return json->cuts.items[i].end + (offset - json->cuts.items[i].rest);
    return offset < (size_t)(file->end - file->text) ? file->text + offset : file->end;
}

/* jansson reads integers much faster than reals, but refuses those past 64 bits. */
static json_t *load(const char *text, size_t length, size_t flags, json_error_t *error) {
    json_t *value = json_loadb(text, length, flags, error);
    if (value || json_error_code(error) != json_error_numeric_overflow)
        return value;
    return json_loadb(text, length, flags | JSON_DECODE_INT_AS_REAL, error);
}

static void release_json(void *parsed) {
    parsed_json *json = parsed;
    json_decref(json->root);
    json_decref(json->item);
}

static void json_parse(tree *file, node *root) {
    parsed_json *json = file->parsed = NEW(parsed_json);
    json->release = add_cleanup(release_json, json);
    replace_nuls(file);
    scanner s = {.file = file, .json = json, .copied = file->text};
    cut_members(&s);
    buffer_append(&s.rest, s.copied, (size_t)(file->end - s.copied));

    json_error_t error;
    json->root = load((const char *)s.rest.items, s.rest.count, 0, &error);
    discard(s.rest.items, s.rest.capacity);
    if (!json->root)
        explain_problem(file, position_in_file(file, (size_t)error.position), &error);
    root->handle = json->root;
}

static void json_close(tree *file) {
    run_cleanup(((parsed_json *)file->parsed)->release);
}

/* Each is given out once, so a file that forges stand-ins gains nothing by them. */
static const cut *take_cut(const node *owner, const char *key) {
    const parsed_json *json = owner->tree->parsed;
    for (const cut_rule *each = cut_rules; each < cut_rules + LENGTH(cut_rules); each++) {
        if (strcmp(each->member, key) != 0)
            continue;
        const json_t *stand_in = json_object_get(owner->handle, each->stand_in);
        double index = json_number_value(stand_in);
        if (!stand_in || index < 0 || index >= (double)json->cuts.count)
            return NULL;
        cut *found = &json->cuts.items[(size_t)index];
        bool is_fresh = !found->taken;
        found->taken = true;
        return is_fresh ? found : NULL;
    }
    return NULL;
}

/* ---- Nodes ---- */

static const spot *step(const spot *parent, const char *key, size_t index) {
    spot *next = allocate_dirty(1, sizeof *next);
    *next = (spot){.parent = parent, .key = key, .column = (uint32_t)index};
    return next;
}

static scalar json_field(const node *owner, const char *key) {
    const json_t *value = key ? json_object_get(owner->handle, key) : owner->handle;
    switch (value ? json_typeof(value) : JSON_NULL) {
    case JSON_STRING:
        return (scalar){.kind = SCALAR_TEXT, .text = json_string_value(value)};
    case JSON_INTEGER:
        if (llabs(json_integer_value(value) / 2) >= 1LL << 52) /* a double may round it */
            return (scalar){.kind = SCALAR_NUMBER,
                            .text = format_text("%" JSON_INTEGER_FORMAT, json_integer_value(value)),
                            .number = json_number_value(value)};
        return (scalar){.kind = SCALAR_NUMBER, .number = json_number_value(value)};
    case JSON_REAL:
        return (scalar){.kind = SCALAR_NUMBER, .number = json_number_value(value)};
    case JSON_TRUE:
    case JSON_FALSE:
        return (scalar){.kind = SCALAR_BOOLEAN, .number = json_is_true(value)};
    case JSON_ARRAY:
        return (scalar){.kind = SCALAR_ARRAY};
    case JSON_OBJECT:
        return (scalar){.kind = SCALAR_OBJECT};
    default:
        return (scalar){0};
    }
}

static const char *json_name(const node *any) {
    return any->spot && any->spot->key ? any->spot->key : "";
}

static void json_child(node *parent, const char *name) {
    json_t *child = json_object_get(parent->handle, name);
    parent->handle = json_is_null(child) ? NULL : child;
    if (parent->handle)
        parent->spot = step(parent->spot, name, 0);
}

static void json_begin(cursor *at) {
    const char *member = at->names.member;
    const cut *list = member ? take_cut(&at->list, member) : NULL;
    if (list) {
        at->unparsed = list->value + 1;
        at->list.spot = step(at->list.spot, member, 0);
        return;
    }
    if (member)
        json_child(&at->list, member);
    json_t *items = at->list.handle;
    if (items && !json_is_array(items) && !json_is_object(items))
        node_warn(&at->list, NULL, "a list belongs here, so this is ignored");
    at->next = json_object_iter(items);
}

static json_t *parse_item(cursor *at) {
    const tree *file = at->list.tree;
    parsed_json *json = file->parsed;
    const char *text = skip_space(at->unparsed);
    if (*text == ']')
        return NULL;
    if (at->index && *text++ != ',')
        syntax_error(file, text - 1, "bad JSON: ',' or ']' expected");
    json_error_t error;
    json_decref(json->item);
    json->item = load(text, (size_t)(file->end - text), JSON_DISABLE_EOF_CHECK, &error);
    at->unparsed = text + error.position;
    if (!json->item)
        explain_problem(file, at->unparsed, &error);
    return json->item;
}

static bool json_next(cursor *at) {
    const char *key = NULL;
    if (at->unparsed) {
        at->item.handle = parse_item(at);
    } else if (at->next) {
        key = copy_text(json_object_iter_key(at->next), strlen(json_object_iter_key(at->next)));
        at->item.handle = json_object_iter_value(at->next);
        at->next = json_object_iter_next(at->list.handle, at->next);
    } else {
        at->item.handle = json_array_get(at->list.handle, at->index);
    }
    if (at->item.handle)
        at->item.spot = step(at->list.spot, key, at->index);
    return at->item.handle != NULL;
}

static size_t json_count(const cursor *at) {
    return at->unparsed ? 0 : json_array_size(at->list.handle) + json_object_size(at->list.handle);
}

static bulk json_bulk(const node *owner, const char *key) {
    const cut *found = take_cut(owner, key);
    if (found)
        return (bulk){.text = found->value + 1,
                      .length = (size_t)(found->end - found->value) - 2,
                      .is_array = *found->value == '['};
    const json_t *value = json_object_get(owner->handle, key);
    if (json_is_string(value))
        return (bulk){.text = json_string_value(value), .length = json_string_length(value)};
    if (value && !json_is_null(value))
        node_fail(owner, key, "%s is neither text nor a list of numbers", key);
    return (bulk){0};
}

static const spot *json_spot(const node *any, const char *key) {
    return key ? step(any->spot, key, 0) : any->spot;
}

const form json_form = {json_parse, json_close, json_field, json_name, json_child,
                        json_begin, json_next,  json_count, json_bulk, json_spot};
