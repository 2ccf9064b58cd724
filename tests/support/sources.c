#include "support/sources.h"

#include <stdlib.h>

int put_small_sheet(void **state) {
    (void)state;
    put_sheet("sheet.png", 8, 8, 4, 4);
    return 0;
}

void put_source(const char *name, const char *contents) {
    char *copy = strdup(contents);
    assert_non_null(copy);
    for (char *c = copy; *copy && strchr("{[", *copy) && (c = strchr(c, '\''));)
        *c = '"';
    put_text(name, copy);
    free(copy);
}

tl_level *compile_source(const char *contents) {
    put_source("map", contents);
    return compile("map");
}

const char *repeated(const char *part, size_t count) {
    const size_t length = strlen(part);
    char *all = calloc(length * count + 1, 1);
    assert_non_null(all);
    for (size_t i = 0; i < length * count; i++)
        all[i] = part[i % length];
    const char *kept = text("%s", all);
    free(all);
    return kept;
}

const char *dump_of(const char *arguments) {
    const outcome done = run("tiledc --dump=json %s", arguments);
    assert_string_equal(done.err, "");
    assert_int_equal(done.status, 0);
    return done.out;
}

static const char *messages_of(const char *arguments, int status) {
    const outcome done = run("tiledc --check %s", arguments);
    if (done.status != status)
        fail_msg("tiledc --check %s exits with %d: %s", arguments, done.status, done.err);
    return done.err;
}

const char *refusal_of(const char *arguments) {
    return messages_of(arguments, 1);
}

const char *warnings_of(const char *arguments) {
    return messages_of(arguments, 0);
}
