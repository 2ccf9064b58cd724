/* Prints diagnostics as a C compiler does, "map.tmx:3:1: error: cause", each followed by a note for
 * every file that led there; or as one line of JSON. Users' text passes through printable(). */
#include "command/messages.h"

#include "dump/json_writer.h"
#include "support/parallel.h"
#include "support/printable.h"
#include "support/system.h"
#include "warning_levels.h"

#include <stdlib.h>
#include <string.h>

#define CLEAR_LINE "\r\033[K"

static bool understands_escapes(void) {
    const char *terminal = getenv("TERM");
    return system_errors_reach_terminal() && !(terminal && !strcmp(terminal, "dumb"));
}

/* ---- Progress ---- */

static double next_progress; /* in system_seconds() */
static bool progress_shown;

static void show_progress(const char *label, size_t done, size_t count) {
    const double now = system_seconds();
    if (now < next_progress)
        return;
    next_progress = now + 0.1;
    progress_shown = true;
    fprintf(stderr, CLEAR_LINE "tiledc: %s %zu/%zu", label, done, count);
    fflush(stderr);
}

void begin_progress(void) {
    next_progress = system_seconds() + 0.25;
    set_progress(understands_escapes() ? show_progress : NULL);
}

void end_progress(void) {
    set_progress(NULL);
    if (progress_shown)
        fputs(CLEAR_LINE, stderr);
    progress_shown = false;
    fflush(stderr);
}

/* ---- Diagnostics ---- */

/* The word that follows the place. */
typedef struct label {
    const char *word, *color;
} label;

static const label severities[] = {
    [SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
};
static const label note = {"note", "\033[1;36m"};

static position position_of(place where) {
    const source *file = where.source;
    return file->locate ? file->locate(file, where.node) : (position){0};
}

static void print_place(const options *asked, place where) {
    const position at = position_of(where);
    fputs(printable(shown_path(asked, where.source->path)), stderr);
    if (at.line)
        fprintf(stderr, ":%u", at.line);
    if (at.line && at.column)
        fprintf(stderr, ":%u", at.column);
    if (at.pointer && *at.pointer)
        fprintf(stderr, ":%s", printable(at.pointer));
}

static void print_heading(const options *asked, place where, const label *kind) {
    const char *plain = getenv("NO_COLOR");
    const bool colored = understands_escapes() && !(plain && *plain);
    fputs(colored ? "\033[1m" : "", stderr);
    if (where.source)
        print_place(asked, where);
    else
        fputs("tiledc", stderr);
    fprintf(stderr, ": %s%s:%s ", colored ? kind->color : "", kind->word, colored ? "\033[0m" : "");
}

static void print_as_text(const options *asked, const diagnostic *entry) {
    print_heading(asked, entry->place, &severities[entry->severity]);
    fputs(printable(entry->message), stderr);
    if (entry->kind != NO_WARNING)
        fprintf(stderr, " [%s]", warning_name(entry->kind));
    fputs("\n", stderr);
    for (const source *file = entry->place.source; file && file->named_at.source;
         file = file->named_at.source) {
        print_heading(asked, file->named_at, &note);
        fprintf(stderr, "%s is named here\n", printable(shown_path(asked, file->path)));
    }
}

static void put_place(const options *asked, json_writer *out, place where) {
    const position at = position_of(where);
    put_string(out, "file", shown_path(asked, where.source->path));
    if (at.line)
        put_integer(out, "line", at.line);
    if (at.column)
        put_integer(out, "column", at.column);
    if (at.pointer)
        put_string(out, "pointer", at.pointer);
}

static void put_diagnostic(const options *asked, json_writer *out, const diagnostic *entry) {
    begin_value(out, NULL, '{');
    put_string(out, "severity", severities[entry->severity].word);
    put_string(out, "message", entry->message);
    if (entry->kind != NO_WARNING)
        put_string(out, "name", warning_name(entry->kind));
    if (entry->place.source)
        put_place(asked, out, entry->place);
    begin_value(out, "chain", '[');
    for (const source *file = entry->place.source; file && file->named_at.source;
         file = file->named_at.source) {
        begin_value(out, NULL, '{');
        put_place(asked, out, file->named_at);
        end_value(out, '}');
    }
    end_value(out, ']');
    end_value(out, '}');
}

void print_diagnostics(const options *asked, const diagnostic_array *diagnostics) {
    if (asked->json_diagnostics) {
        json_writer out = {.stream = stderr};
        begin_line(&out, NULL, '[');
        for (size_t i = 0; i < diagnostics->count; i++)
            put_diagnostic(asked, &out, &diagnostics->items[i]);
        end_value(&out, ']');
    } else {
        for (size_t i = 0; i < diagnostics->count; i++)
            print_as_text(asked, &diagnostics->items[i]);
    }
    fflush(stderr);
}
