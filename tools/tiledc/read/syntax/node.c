#include "read/syntax/tree.h"
#include "support/text.h"
#include "values.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Places and messages ---- */

static void print_pointer(buffer *pointer, const spot *step) {
    if (!step)
        return;
    print_pointer(pointer, step->parent);
    buffer_append(pointer, "/", 1);
    if (!step->key)
        buffer_print(pointer, "%" PRIu32, step->column);
    for (const char *c = step->key; c && *c; c++) {
        if (*c == '~' || *c == '/')
            buffer_append(pointer, *c == '~' ? "~0" : "~1", 2);
        else
            buffer_append(pointer, c, 1);
    }
}

static position locate(const source *self, uintptr_t where) {
    (void)self;
    const spot *found = (const spot *)where; // NOLINT(performance-no-int-to-ptr)
    if (!found)
        return (position){0};
    if (found->line)
        return (position){.line = found->line, .column = found->column};
    buffer pointer = {0};
    print_pointer(&pointer, found);
    return (position){.pointer = buffer_text(&pointer)};
}

void count_lines(line_counter *counter, const char *until) {
    const char *at = counter->at;
    for (const char *end; (end = memchr(at, '\n', (size_t)(until - at))); at = end + 1) {
        counter->line++;
        counter->column = 1;
    }
    uint32_t characters = 0;
    for (; at < until; at++)
        characters += (*at & 0xC0) != 0x80;
    counter->column += characters;
    counter->at = until;
}

place place_in_text(const tree *file, const char *at) {
    line_counter counter = {file->text, 1, 1};
    count_lines(&counter, at);
    spot *found = NEW(spot);
    *found = (spot){.line = counter.line, .column = counter.column};
    return (place){file->source, (uintptr_t)found};
}

place node_place(const node *any, const char *key) {
    return (place){any->tree->source, (uintptr_t)any->tree->form->spot(any, key)};
}

place bulk_place(const node *owner, const char *at) {
    const tree *file = owner->tree;
    bool inside = (uintptr_t)at >= (uintptr_t)file->text && (uintptr_t)at <= (uintptr_t)file->end;
    return inside ? place_in_text(file, at) : node_place(owner, NULL);
}

const char *describe(const subject *about) {
    if (!about->kind)
        return "";
    if (about->name || about->id < 0)
        return format_text("%s \"%s\": ", about->kind, about->name ? about->name : "");
    return format_text("%s %" PRId64 ": ", about->kind, about->id);
}

static const char *introduce(const node *any) {
    const char *about = describe(&any->subject);
    return any->property ? format_text("%sproperty \"%s\": ", about, any->property) : about;
}

#define FORMAT_MESSAGE(message, format)                                                            \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *message = format_text_v(format, arguments);                                        \
    va_end(arguments)

void node_fail(const node *any, const char *key, const char *format, ...) {
    FORMAT_MESSAGE(message, format);
    fail(node_place(any, key), "%s%s", introduce(any), message);
}

void node_warn(const node *any, const char *key, const char *format, ...) {
    FORMAT_MESSAGE(message, format);
    warn(node_place(any, key), "%s%s", introduce(any), message);
}

void syntax_error(const tree *file, const char *at, const char *format, ...) {
    FORMAT_MESSAGE(message, format);
    bool conflict = strstr(file->text, "\n<<<<<<< ") || !strncmp(file->text, "<<<<<<< ", 8);
    fail(place_in_text(file, at), "%s%s", message,
         conflict ? " (the file holds a merge conflict)" : "");
}

void nested_too_deeply(const tree *file, const char *at) {
    syntax_error(file, at, "nested more deeply than --max-nesting allows");
}

/* ---- Files ---- */

node try_open_tree(const settings *options, source named, buffer bytes) {
    source *origin = NEW(source);
    *origin = named;
    origin->locate = locate;
    tree *file = NEW(tree);
    /* A group or a property value takes two levels of either form, and one may hold the other. */
    *file = (tree){
        .source = origin, .bytes = bytes, .depth_limit = 4 * (size_t)options->limits.nesting + 16};
    decode_text(file);

    const char *first = skip_space(file->text);
    if (first == file->end)
        fail((place){origin, 0}, "the file is empty");
    if (!strncmp(first, "version https://git-lfs", 23))
        fail((place){origin, 0}, "the file is a Git LFS pointer: run `git lfs pull`");
    node root = {.tree = file};
    if (*first == '<' || *first == '{' || *first == '[') {
        file->form = *first == '<' ? &xml_form : &json_form;
        file->form->parse(file, &root);
    }
    return root;
}

node open_tree(const settings *options, source named, buffer bytes) {
    const node root = try_open_tree(options, named, bytes);
    if (!root.handle)
        fail((place){root.tree->source, 0}, "the file is neither XML nor JSON");
    return root;
}

void close_tree(const node *root) {
    tree *file = root->tree;
    if (root->handle)
        file->form->close(file);
    discard(file->bytes.items, file->bytes.capacity);
}

bool is_xml(const node *any) {
    return any->tree->form == &xml_form;
}

/* ---- Fields ---- */

scalar node_field(const node *owner, const char *key) {
    scalar value = owner->handle ? owner->tree->form->field(owner, key) : (scalar){0};
    return value.kind == SCALAR_TEXT && !*value.text ? (scalar){0} : value;
}

bool node_has(const node *owner, const char *key) {
    return node_field(owner, key).kind != SCALAR_ABSENT;
}

static const char *field_name(const char *key) {
    return key ? key : "value";
}

static const char *number_text(double number) {
    const char *brief = format_text("%.15g", number);
    double again;
    return parse_number(brief, &again) && again == number ? brief : format_text("%.17g", number);
}

const char *node_peek(const node *owner, const char *key) {
    scalar value = node_field(owner, key);
    switch (value.kind) {
    case SCALAR_TEXT:
        return value.text;
    case SCALAR_NUMBER:
        return value.text ? value.text : number_text(value.number);
    case SCALAR_BOOLEAN:
        return value.number != 0 ? "true" : "false";
    case SCALAR_ABSENT:
        return "";
    default:
        node_warn(owner, key, "%s is not text", field_name(key));
        return "";
    }
}

const char *node_text(const node *owner, const char *key) {
    const char *text = node_peek(owner, key);
    return *text ? copy_text(text, strlen(text)) : NULL;
}

static bool parse_non_finite(const char *text, double *number) {
    const char *end = scan_non_finite(text, number);
    return end && !*end;
}

static void warn_of_value(const node *owner, const char *key, const char *problem) {
    node_warn(owner, key, "%s %.40s %s", field_name(key), node_peek(owner, key), problem);
}

bool node_number(const node *owner, const char *key, double *number) {
    scalar value = node_field(owner, key);
    if (value.kind == SCALAR_ABSENT)
        return false;
    if (value.kind == SCALAR_ARRAY || value.kind == SCALAR_OBJECT) {
        node_warn(owner, key, "%s is not a number", field_name(key));
        return false;
    }
    if (value.kind == SCALAR_TEXT && !parse_number(value.text, &value.number) &&
        !parse_non_finite(value.text, &value.number)) {
        node_warn(owner, key, "%s \"%.40s\" is not a number", field_name(key), value.text);
        return false;
    }
    *number = value.number;
    return true;
}

double node_fit_real(const node *owner, const char *key, double number, double fallback) {
    if (fabs(number) <= FLT_MAX)
        return number;
    const double fitted = isfinite(number) ? copysign(FLT_MAX, number) : fallback;
    node_warn(owner, key, "%s: a number that is %s counts as %g", field_name(key),
              isfinite(number) ? "too large for a float" : "not finite", fitted);
    return fitted;
}

double node_real(const node *owner, const char *key, double fallback) {
    double number;
    return node_number(owner, key, &number) ? node_fit_real(owner, key, number, fallback)
                                            : fallback;
}

bool node_integer(const node *owner, const char *key, int64_t *number) {
    const double largest_exact = 0x1p53, int64_limit = 0x1p63;
    double real;
    if (!node_number(owner, key, &real))
        return false;
    if (!(fabs(real) < int64_limit)) {
        warn_of_value(owner, key, "is out of range, and is ignored");
        return false;
    }
    if (real != (double)(int64_t)real) {
        /* Tiled rounds a JSON number, but reads nothing from text with a fraction. */
        warn_of_value(owner, key, "is not a whole number");
        if (node_field(owner, key).kind == SCALAR_TEXT)
            return false;
        real = round(real);
    }
    *number = (int64_t)real;
    if (fabs(real) >= largest_exact) { /* the double may have lost the last digits */
        char *end;
        const long long exact = strtoll(node_peek(owner, key), &end, 10);
        if (!*end)
            *number = exact;
    }
    return true;
}

int32_t node_wrap_int(const node *owner, const char *key, int64_t number) {
    const int32_t wrapped = (int32_t)(uint32_t)number;
    if (wrapped != number)
        warn_of_value(
            owner, key,
            format_text("is out of range, and counts as %" PRId32 " as in Tiled", wrapped));
    return wrapped;
}

int32_t node_int(const node *owner, const char *key, int32_t fallback) {
    int64_t number;
    if (!node_integer(owner, key, &number))
        return fallback;
    if (number >= INT32_MIN && number <= INT32_MAX)
        return (int32_t)number;
    if (!is_xml(owner))
        return node_wrap_int(owner, key, number);
    warn_of_value(owner, key, "is out of range, and is ignored");
    return fallback;
}

uint32_t node_gid(const node *owner, const char *key) {
    int64_t number;
    if (!node_integer(owner, key, &number))
        return 0;
    if (number >= 0 && number <= UINT32_MAX)
        return (uint32_t)number;
    /* Some programs write the top flag of a JSON gid as a sign, which loses nothing. */
    if (!is_xml(owner))
        return (uint32_t)node_wrap_int(owner, key, number);
    warn_of_value(owner, key, "is out of range, and is ignored");
    return 0;
}

int32_t node_size(const node *owner, const char *key) {
    const int32_t number = node_int(owner, key, 0);
    if (number < 0)
        warn_of_value(owner, key, "is negative, and counts as 0");
    return number < 0 ? 0 : number;
}

uint32_t node_hint(const node *owner, const char *key) {
    int32_t number = node_int(owner, key, 0);
    return number < 0 ? 0 : (uint32_t)number;
}

int64_t node_whole(const node *owner, const char *key, int64_t low, int64_t high,
                   int64_t fallback) {
    double real;
    if (!node_number(owner, key, &real))
        return fallback;
    if (!(real >= (double)low && real <= (double)high))
        node_fail(owner, key, "%s %.40s is out of range (%" PRId64 " to %" PRId64 ")",
                  field_name(key), node_peek(owner, key), low, high);
    int64_t number = fallback;
    node_integer(owner, key, &number);
    return number;
}

bool node_truth(const node *owner, const char *key) {
    const scalar value = node_field(owner, key);
    if (value.kind != SCALAR_TEXT)
        return value.number != 0;
    return strcmp(value.text, "0") != 0 && !equal_ignoring_case(value.text, "false");
}

bool node_flag(const node *owner, const char *key, bool fallback) {
    if (!node_has(owner, key))
        return fallback;
    return is_xml(owner) ? node_int(owner, key, fallback) != 0 : node_truth(owner, key);
}

bool node_color(const node *owner, const char *key, uint32_t *color) {
    const char *text = node_peek(owner, key);
    if (!*text)
        return false;
    if (*text == '#' && parse_color(text + 1, color))
        return true;
    node_warn(owner, key, "%s \"%.40s\" is not a colour, as #RRGGBB or #AARRGGBB is",
              field_name(key), text);
    return false;
}

static unsigned choose(const node *owner, const char *key, const char *const *names,
                       void (*complain)(const node *, const char *, const char *, ...)) {
    const char *text = node_peek(owner, key);
    int index = *text ? find_name(names, text) : 0;
    if (index < 0)
        complain(owner, key, "unknown %s \"%.40s\"", key, text);
    return index < 0 ? 0 : (unsigned)index;
}

unsigned node_choice(const node *owner, const char *key, const char *const *names) {
    return choose(owner, key, names, node_warn);
}

unsigned node_strict_choice(const node *owner, const char *key, const char *const *names) {
    return choose(owner, key, names, node_fail);
}

/* ---- Children ---- */

const char *node_name(const node *any) {
    return any->tree->form->name(any);
}

node node_child(const node *parent, const char *name) {
    node child = *parent;
    if (child.handle)
        child.tree->form->child(&child, name);
    return child;
}

cursor node_list(const node *parent, list_names names) {
    cursor at = {.list = *parent, .names = names};
    if (parent->handle)
        parent->tree->form->begin(&at);
    return at;
}

bool next_item(cursor *at) {
    at->item = at->list;
    if (!at->list.handle || !at->list.tree->form->next(at))
        return false;
    at->index++;
    return true;
}

bulk node_bulk(const node *owner, const char *key) {
    return owner->handle ? owner->tree->form->bulk(owner, key) : (bulk){0};
}

size_t count_items(const cursor *at) {
    return at->list.handle ? at->list.tree->form->count(at) : 0;
}
