#include "values.h"

#include "support/memory.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT_DIGITS = 15, LARGEST_EXPONENT = 1000000000 };

static const char *scan_digits(const char *text, uint64_t *value) {
    for (; *text >= '0' && *text <= '9'; text++)
        *value = *value * 10 + (uint64_t)(*text - '0');
    return text;
}

static const char *scan_exponent(const char *text, long long *exponent) {
    if (*text != 'e' && *text != 'E')
        return text;
    const char *digits = text + 1 + (text[1] == '-' || text[1] == '+');
    if (*digits < '0' || *digits > '9')
        return text;
    char *end;
    long long size = strtoll(digits, &end, 10);
    *exponent = (size > LARGEST_EXPONENT ? LARGEST_EXPONENT : size) * (text[1] == '-' ? -1 : 1);
    return end;
}

const char *scan_number(const char *text, double *number) {
    static const double powers[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    uint64_t digits = 0;
    long long exponent = 0;
    const char *whole = text + (*text == '-' || *text == '+');
    const char *point = scan_digits(whole, &digits);
    const char *fraction = point + (*point == '.');
    const char *end = scan_digits(fraction, &digits);
    ptrdiff_t before = point - whole, after = end - fraction;
    if (before + after == 0)
        return NULL;
    end = scan_exponent(end, &exponent);
    if (before + after <= EXACT_DIGITS && exponent == 0) {
        *number = (double)digits / powers[after];
    } else {
        /* Spelled without its point, the number reads the same in every locale. */
        char *plain = format_text("%.*s%.*se%lld", (int)before, whole, (int)after, fraction,
                                  exponent - after);
        *number = strtod(plain, NULL);
    }
    if (*text == '-')
        *number = -*number;
    return end;
}

const char *scan_non_finite(const char *text, double *number) {
    const char *word = text + (*text == '-' || *text == '+');
    if (starts_ignoring_case(word, "inf"))
        *number = *text == '-' ? -INFINITY : INFINITY;
    else if (starts_ignoring_case(word, "nan"))
        *number = NAN;
    else
        return NULL;
    return word + strlen("inf");
}

bool parse_number(const char *text, double *number) {
    const char *end = scan_number(skip_space(text), number);
    return end && !*skip_space(end);
}

bool parse_boolean(const char *text, double *number) {
    bool truth = equal_ignoring_case(text, "true");
    if (!truth && !equal_ignoring_case(text, "false"))
        return false;
    *number = truth;
    return true;
}

bool parse_color(const char *digits, uint32_t *color) {
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[length] || (length != 3 && length != 6 && length != 8))
        return false;
    uint32_t value = (uint32_t)strtoul(digits, NULL, 16);
    if (length == 3)
        value = ((value & 0xF00) << 8 | (value & 0xF0) << 4 | (value & 0xF)) * 0x11;
    *color = length == 8 ? value : value | 0xFF000000u;
    return true;
}

property string_value(const char *text) {
    property value = {.type = TL_TYPE_STRING, .text = text};
    double number;
    if (!text)
        return value;
    if (*text == '#') {
        value.has_color = parse_color(text + 1, &value.color);
    } else if (parse_number(text, &number) ? isfinite(number) : parse_boolean(text, &number)) {
        value.number = number;
        value.has_number = true;
    }
    return value;
}

static int compare_entries(const void *a, const void *b) {
    const property *first = *(const property *const *)a, *second = *(const property *const *)b;
    int order = strcmp(first->name, second->name);
    return order ? order : COMPARE(first, second);
}

static bool is_sorted(const properties *set) {
    for (size_t i = 1; i < set->count; i++)
        if (strcmp(set->items[i - 1].name, set->items[i].name) >= 0)
            return false;
    return true;
}

static properties with_room_for(size_t count) {
    return (properties){allocate_dirty(count, sizeof(property)), 0, count};
}

void sort_properties(properties *set) {
    if (is_sorted(set))
        return;
    const property **order = allocate_dirty(set->count, sizeof *order);
    for (size_t i = 0; i < set->count; i++)
        order[i] = &set->items[i];
    sort_items(order, set->count, sizeof *order, compare_entries);
    properties sorted = with_room_for(set->count);
    for (size_t i = 0; i < set->count; i++)
        if (i + 1 == set->count || strcmp(order[i]->name, order[i + 1]->name) != 0)
            sorted.items[sorted.count++] = *order[i];
    *set = sorted;
}

properties merge_properties(const properties *weaker, const properties *stronger) {
    if (!weaker->count || !stronger->count)
        return weaker->count ? *weaker : *stronger;
    properties merged = with_room_for(weaker->count + stronger->count);
    size_t weak = 0, strong = 0;
    while (weak < weaker->count || strong < stronger->count) {
        int order = weak == weaker->count ? 1
                    : strong == stronger->count
                        ? -1
                        : strcmp(weaker->items[weak].name, stronger->items[strong].name);
        merged.items[merged.count++] = order < 0 ? weaker->items[weak] : stronger->items[strong++];
        weak += order <= 0;
    }
    return merged;
}

const custom_type *find_custom_type(const project *types, const char *name, custom_use use) {
    if (!types || !name)
        return NULL;
    size_t low = 0, high = types->types.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(types->types.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    /* Types may share a name where their uses differ. */
    for (; low < types->types.count && !strcmp(types->types.items[low].name, name); low++)
        if (types->types.items[low].uses & use)
            return &types->types.items[low];
    return NULL;
}

int64_t sheet_tiles_along(const tileset *set, int32_t image_side, int32_t tile_side) {
    int64_t room = (int64_t)image_side - set->margin + set->spacing;
    return room > 0 ? room / ((int64_t)tile_side + set->spacing) : 0;
}

bool has_rules(const settings *options, rule_target target) {
    for (size_t i = 0; i < options->rules.count; i++)
        if (options->rules.items[i].target == target)
            return true;
    return false;
}

int find_name(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (!strcmp(names[i], name))
            return i;
    return -1;
}
