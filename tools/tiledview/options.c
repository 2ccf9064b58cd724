/* Parses the options by hand, since Windows has no getopt_long(). A value follows its option after
 * "=" or as the next word. */
#include "options.h"

#include "support/memory.h"
#include "support/system.h"
#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: tiledview FILE [OPTION...] [-- TILEDC_OPTION...]\n"
    "Shows a compiled level, or a map, world or LDtk project, and follows it as it changes.\n"
    "\n"
    "  --png OUT         write a picture and exit; needs no display\n"
    "  --view X,Y,W,H    the rectangle of map pixels to show (default: the whole map)\n"
    "  --zoom Z          screen pixels to a map pixel; OUT is W*Z by H*Z\n"
    "  --time MS         stop the clock at this many milliseconds\n"
    "  --linear          filter textures, instead of taking the nearest texel\n"
    "  --map NAME        show only this map of the file\n"
    "  --base FILE       take art from this compiled level, as tiledc --base does\n"
    "  --allow DIR       let tiledc read sources from DIR, outside the git work tree\n"
    "  --gles            use OpenGL ES 3.0, not OpenGL 3.3; so does TILEDVIEW_GLES=1\n"
    "  --help            show this help\n"
    "  --version         show the version\n"
    "\n"
    "In the window, drag to pan, turn the wheel to zoom, and press H for the keys.\n";

static _Noreturn void refuse(const char *problem, const char *argument) {
    complain("%s%s", problem, argument);
    fputs("Try 'tiledview --help'.\n", stderr);
    exit(EXIT_USAGE);
}

/* True if `value` is exactly `count` finite numbers with commas between. */
static bool parse_numbers(const char *value, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(value, &end);
        if (end == value || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        value = end + 1;
    }
    return true;
}

static void parse_view(options *chosen, const char *value) {
    double numbers[4];
    if (!parse_numbers(value, numbers, 4) || numbers[2] <= 0 || numbers[3] <= 0)
        refuse("--view needs X,Y,W,H with W and H above 0, not ", value);
    chosen->has_view = true;
    chosen->x = numbers[0];
    chosen->y = numbers[1];
    chosen->width = numbers[2];
    chosen->height = numbers[3];
}

static void parse_zoom(options *chosen, const char *value) {
    if (!parse_numbers(value, &chosen->zoom, 1) || chosen->zoom <= 0)
        refuse("--zoom needs a number above 0, not ", value);
}

static void parse_time(options *chosen, const char *value) {
    double milliseconds;
    if (!parse_numbers(value, &milliseconds, 1) || milliseconds < 0)
        refuse("--time needs milliseconds from 0, not ", value);
    chosen->seconds = milliseconds / 1000;
    chosen->has_time = true;
}

static void parse_png(options *chosen, const char *value) {
    chosen->png = system_typed_path(value);
}

static void parse_map(options *chosen, const char *value) {
    chosen->map = system_typed_path(value);
}

static void parse_base(options *chosen, const char *value) {
    chosen->base = system_typed_path(value);
}

static void parse_allow(options *chosen, const char *value) {
    ARRAY_ADD(chosen->compiler_arguments, format_text("--allow=%s", value));
}

/* Gives how many words it took: none if the first is not an option with a value. */
static int take_option_with_value(options *chosen, char *const *words) {
    static const struct {
        const char *name;
        void (*parse)(options *chosen, const char *value);
    } known[] = {{"--png", parse_png},   {"--view", parse_view}, {"--zoom", parse_zoom},
                 {"--time", parse_time}, {"--map", parse_map},   {"--allow", parse_allow},
                 {"--base", parse_base}};
    const size_t length = strcspn(words[0], "=");
    for (size_t i = 0; i < LENGTH(known); i++) {
        if (strlen(known[i].name) != length || strncmp(known[i].name, words[0], length) != 0)
            continue;
        const bool joined = words[0][length] == '=';
        if (!joined && !words[1])
            refuse("a value must follow ", words[0]);
        known[i].parse(chosen, joined ? words[0] + length + 1 : words[1]);
        return joined ? 1 : 2;
    }
    return 0;
}

static _Noreturn void print_and_exit(const char *answer) {
    fputs(answer, stdout);
    exit(EXIT_SUCCESS);
}

static void take_single_word(options *chosen, const char *word) {
    if (!strcmp(word, "--linear"))
        chosen->linear = true;
    else if (!strcmp(word, "--gles"))
        chosen->gles = true;
    else if (!strcmp(word, "--help") || !strcmp(word, "-h"))
        print_and_exit(help);
    else if (!strcmp(word, "--version"))
        print_and_exit("tiledview " TL_VERSION "\n");
    else if (word[0] == '-' && word[1])
        refuse("unknown option ", word);
    else if (chosen->input)
        refuse("one file at a time; the second is ", word);
    else
        chosen->input = system_typed_path(word);
}

options parse_options(char *const *words) {
    const char *gles = getenv("TILEDVIEW_GLES");
    options chosen = {.program = *words ? *words++ : "", .gles = gles && strcmp(gles, "1") == 0};
    while (*words && strcmp(*words, "--") != 0) {
        const int taken = take_option_with_value(&chosen, words);
        if (!taken)
            take_single_word(&chosen, *words);
        words += taken ? taken : 1;
    }
    if (!chosen.input)
        refuse("no file to show", "");
    while (*words && *++words) /* those after "--" */
        ARRAY_ADD(chosen.compiler_arguments, *words);
    return chosen;
}
