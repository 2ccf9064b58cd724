/* Text comparisons that ignore case. ISO C has none: POSIX and Windows each have their own. */
#include "support/text.h"

static int lower_case(char letter) {
    const unsigned char byte = (unsigned char)letter;
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

int compare_ignoring_case(const char *a, const char *b) {
    while (*a && lower_case(*a) == lower_case(*b))
        a++, b++;
    return lower_case(*a) - lower_case(*b);
}

bool equal_ignoring_case(const char *a, const char *b) {
    return compare_ignoring_case(a, b) == 0;
}

bool starts_ignoring_case(const char *text, const char *prefix) {
    while (*prefix && lower_case(*text) == lower_case(*prefix))
        text++, prefix++;
    return !*prefix;
}
