/* The JSON side of a node. Its handle is a jansson value, and its spot is the path that led there.
 * The largest members are cut out before parsing (json_cuts.h), and fetched when a reader asks. */
#include "read/syntax/json_cuts.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#define NUL_ESCAPE "\\u0000"

typedef struct parsed_json {
    json_cut_array cuts;
    json_t *root;
    json_t *item; /* the current one of a list that was cut */
    cleanup *release;
} parsed_json;

/* ---- Parsing ---- */

static _Noreturn void explain_problem(const tree *file, const char *at, const json_error_t *error) {
    if (json_error_code(error) == json_error_premature_end_of_input)
        syntax_error(file, at, "the file is cut short");
    syntax_error(file, at > file->text ? at - 1 : at, "bad JSON: %s", error->text);
}

/* Closes up a string over its NULs, and gives the text after it. Spaces follow the closing quote,
 * so that every later position stays true: "a\u0000b" becomes "ab" and six spaces. `from` is just
 * inside the opening quote. */
static char *close_up_string(char *from, const char **first_nul) {
    char *to = from;
    for (bool ended = false; *from && !ended;) {
        if (!strncmp(from, NUL_ESCAPE, strlen(NUL_ESCAPE))) {
            *first_nul = *first_nul ? *first_nul : from;
            from += strlen(NUL_ESCAPE);
            continue;
        }
        ended = *from == '"';
        if (*from == '\\' && from[1])
            *to++ = *from++;
        *to++ = *from++;
    }
    memset(to, ' ', (size_t)(from - to));
    return from;
}

/* Tiled's strings may hold NUL, which would end ours. */
static void drop_nuls(tree *file) {
    if (!strstr(file->text, NUL_ESCAPE))
        return;
    const char *first = NULL;
    for (char *at = (char *)file->bytes.items; (at = strchr(at, '"'));)
        at = close_up_string(at + 1, &first);
    if (first)
        warn(WARN_BAD_VALUE, place_in_text(file, first),
             "text may not hold NUL, so each %s is dropped", NUL_ESCAPE);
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
    drop_nuls(file);
    const buffer remainder = cut_json(file, &json->cuts);
    json_error_t error;
    json->root = load((const char *)remainder.items, remainder.count, 0, &error);
    discard(remainder.items, remainder.capacity);
    if (!json->root)
        explain_problem(file, position_in_file(file, &json->cuts, (size_t)error.position), &error);
    root->handle = json->root;
}

static void json_close(tree *file) {
    run_cleanup(((parsed_json *)file->parsed)->release);
}

/* What was cut out of the member `key`, or NULL. Each cut is given out once, so a file that forges
 * stand-ins cannot multiply the work. */
static const json_cut *take_cut(const node *owner, const char *key) {
    const parsed_json *json = owner->tree->parsed;
    const char *stand_in = stand_in_key(key);
    const json_t *number = stand_in ? json_object_get(owner->handle, stand_in) : NULL;
    const double index = json_number_value(number);
    if (!number || index < 0 || index >= (double)json->cuts.count)
        return NULL;
    json_cut *found = &json->cuts.items[(size_t)index];
    if (found->taken)
        return NULL;
    found->taken = true;
    return found;
}

/* ---- Nodes ---- */

static const spot *step(const spot *parent, const char *key, size_t index) {
    spot *next = allocate_dirty(1, sizeof *next);
    *next = (spot){.parent = parent, .key = key, .index = (uint32_t)index};
    return next;
}

static scalar json_field(const node *owner, const char *key) {
    const json_t *value = key ? json_object_get(owner->handle, key) : owner->handle;
    switch (value ? json_typeof(value) : JSON_NULL) {
    case JSON_STRING:
        return (scalar){.kind = SCALAR_TEXT, .text = json_string_value(value)};
    case JSON_INTEGER:
        if (fabs(json_number_value(value)) >= 0x1p53) /* a double may have rounded it */
            return (scalar){.kind = SCALAR_NUMBER,
                            .text = format_text("%lld", (long long)json_integer_value(value)),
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
    const json_cut *list = member ? take_cut(&at->list, member) : NULL;
    if (list) {
        at->unparsed = list->value + 1;
        at->list.spot = step(at->list.spot, member, 0);
        return;
    }
    if (member)
        json_child(&at->list, member);
    json_t *items = at->list.handle;
    if (items && !json_is_array(items) && !json_is_object(items))
        node_warn(WARN_BAD_VALUE, &at->list, NULL, "a list belongs here, so this is ignored");
    at->next = json_object_iter(items);
}

/* The next item of a list that was cut out, or NULL. It replaces the one before. */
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
    const json_cut *found = take_cut(owner, key);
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

const form json_form = {.parse = json_parse,
                        .close = json_close,
                        .field = json_field,
                        .name = json_name,
                        .child = json_child,
                        .begin = json_begin,
                        .next = json_next,
                        .count = json_count,
                        .bulk = json_bulk,
                        .spot = json_spot};
