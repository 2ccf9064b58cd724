#include "support/testing.h"

#include <math.h>
#include <string.h>

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    const uint64_t mixed = (*state ^ *state >> 31) * 0xD6E8FEB86659FD93u;
    return mixed >> 32;
}

uint32_t random_below(uint64_t *state, uint32_t limit) {
    return (uint32_t)(next_random(state) * limit >> 32);
}

double random_between(uint64_t *state, double low, double high) {
    return low + (high - low) * (double)next_random(state) / 4294967296.0;
}

void check_contains(const char *whole, const char *part, const char *file, int line) {
    if (whole && strstr(whole, part))
        return;
    print_error("\"%s\" is not in:\n%s\n", part, whole ? whole : "(nothing)");
    _fail(file, line);
}

void check_near(double got, double wanted, double slack, const char *file, int line) {
    if (fabs(got - wanted) <= slack)
        return;
    print_error("%.12g is not within %g of %.12g\n", got, slack, wanted);
    _fail(file, line);
}
