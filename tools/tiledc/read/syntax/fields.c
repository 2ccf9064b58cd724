/* Reads a node's fields as text, numbers, flags, colours and keywords. What a field of the wrong
 * kind or size becomes follows Qt's conversions, which are what Tiled uses. They differ between an
 * XML attribute and a JSON member. */
#include "read/syntax/node.h"

#include "support/memory.h"
#include "support/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *field_name(const char *key) {
    return key ? key : "value";
}

/* ---- Text ---- */

/* The shorter of two spellings, if it reads back as the same number. */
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
        node_warn(WARN_BAD_VALUE, owner, key, "%s is not text", field_name(key));
        return "";
    }
}

const char *node_text(const node *owner, const char *key) {
    const char *text = node_peek(owner, key);
    return *text ? copy_text(text, strlen(text)) : NULL;
}

/* ---- Numbers ---- */

static bool parse_non_finite(const char *text, double *number) {
    const char *end = scan_non_finite(text, number);
    return end && !*end;
}

static void warn_of_value(const node *owner, const char *key, const char *problem) {
    node_warn(WARN_BAD_VALUE, owner, key, "%s %.40s %s", field_name(key), node_peek(owner, key),
              problem);
}

bool node_number(const node *owner, const char *key, double *number) {
    scalar value = node_field(owner, key);
    if (value.kind == SCALAR_ABSENT)
        return false;
    if (value.kind == SCALAR_ARRAY || value.kind == SCALAR_OBJECT) {
        node_warn(WARN_BAD_VALUE, owner, key, "%s is not a number", field_name(key));
        return false;
    }
    if (value.kind == SCALAR_TEXT && !parse_number(value.text, &value.number) &&
        !parse_non_finite(value.text, &value.number)) {
        node_warn(WARN_BAD_VALUE, owner, key, "%s \"%.40s\" is not a number", field_name(key),
                  value.text);
        return false;
    }
    *number = value.number;
    return true;
}

double node_fit_real(const node *owner, const char *key, double number, double fallback) {
    if (fabs(number) <= FLT_MAX)
        return number;
    const double fitted = isfinite(number) ? copysign(FLT_MAX, number) : fallback;
    node_warn(WARN_BAD_VALUE, owner, key, "%s: a number that is %s counts as %g", field_name(key),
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

/* ---- Flags, colours and keywords ---- */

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
    node_warn(WARN_BAD_VALUE, owner, key,
              "%s \"%.40s\" is not a colour, as #RRGGBB or #AARRGGBB is", field_name(key), text);
    return false;
}

/* The index of the field's value among `names`: 0 if it is absent, and -1 if it is unknown. */
static int find_choice(const node *owner, const char *key, const char *const *names) {
    const char *text = node_peek(owner, key);
    return *text ? find_name(names, text) : 0;
}

unsigned node_choice(const node *owner, const char *key, const char *const *names) {
    const int index = find_choice(owner, key, names);
    if (index < 0)
        node_warn(WARN_BAD_VALUE, owner, key, "unknown %s \"%.40s\"", key, node_peek(owner, key));
    return index < 0 ? 0 : (unsigned)index;
}

unsigned node_strict_choice(const node *owner, const char *key, const char *const *names) {
    const int index = find_choice(owner, key, names);
    if (index < 0)
        node_fail(owner, key, "unknown %s \"%.40s\"", key, node_peek(owner, key));
    return (unsigned)index;
}
