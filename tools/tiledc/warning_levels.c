/* The stages call warn() with no thought for the command line. The levels are applied afterwards,
 * to the list of messages, so one run reports all that --strict refuses. */
#include "warning_levels.h"

#include "support/memory.h"

#include <string.h>

#define WARNING_ROW(constant, name, level) [constant] = {name, level},
static const struct {
    const char *name;
    warning_level level;
} defaults[WARNING_COUNT] = {[NO_WARNING] = {"", LEVEL_ON}, WARNINGS(WARNING_ROW)};

const char *warning_name(warning_kind kind) {
    return defaults[kind].name;
}

warning_kind warning_named(const char *name) {
    for (warning_kind kind = NO_WARNING; kind < WARNING_COUNT; kind++)
        if (!strcmp(defaults[kind].name, name))
            return kind;
    return NO_WARNING;
}

/* These two are about what was asked of the command, and --strict is about the sources. */
static bool strict_refuses(warning_kind kind) {
    return kind != WARN_DEPFILE_NAME && kind != WARN_FIRST_MAP;
}

warning_level level_of_warning(const settings *asked, warning_kind kind) {
    if (asked->warning_levels[kind] != LEVEL_DEFAULT)
        return asked->warning_levels[kind];
    return asked->strict && strict_refuses(kind) ? LEVEL_ERROR : defaults[kind].level;
}

bool apply_warning_levels(const settings *asked, diagnostic_array *diagnostics) {
    size_t kept = 0;
    bool has_error = false;
    for (size_t i = 0; i < diagnostics->count; i++) {
        diagnostic entry = diagnostics->items[i];
        if (entry.severity == SEVERITY_WARNING) {
            const warning_level level = level_of_warning(asked, entry.kind);
            if (level == LEVEL_OFF)
                continue;
            if (level == LEVEL_ERROR)
                entry.severity = SEVERITY_ERROR;
            if (level == LEVEL_ERROR && asked->warning_levels[entry.kind] == LEVEL_DEFAULT)
                entry.message = format_text("%s (--strict)", entry.message);
        }
        has_error |= entry.severity == SEVERITY_ERROR;
        diagnostics->items[kept++] = entry;
    }
    diagnostics->count = kept;
    return !has_error;
}
