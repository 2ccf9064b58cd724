#include "options.h"

#include "text.h"

#include <getopt.h>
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
    "  --gles            use OpenGL ES 3.0, not OpenGL 3.3; so does TILEDVIEW_GLES=1\n"
    "  --help            show this help\n"
    "  --version         show the version\n"
    "\n"
    "In the window, drag to pan, turn the wheel to zoom, and press H for the keys.\n";

static const struct option known[] = {
    {"png", required_argument, NULL, 'p'},  {"view", required_argument, NULL, 'v'},
    {"zoom", required_argument, NULL, 'z'}, {"time", required_argument, NULL, 't'},
    {"linear", no_argument, NULL, 'l'},     {"map", required_argument, NULL, 'm'},
    {"gles", no_argument, NULL, 'g'},       {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},    {NULL, 0, NULL, 0}};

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

static void apply_option(options *chosen, int option, const char *word) {
    switch (option) {
    case 1:
        if (chosen->input)
            refuse("one file at a time; the second is ", optarg);
        chosen->input = optarg;
        break;
    case 'p':
        chosen->png = optarg;
        break;
    case 'v':
        parse_view(chosen, optarg);
        break;
    case 'z':
        if (!parse_numbers(optarg, &chosen->zoom, 1) || chosen->zoom <= 0)
            refuse("--zoom needs a number above 0, not ", optarg);
        break;
    case 't':
        if (!parse_numbers(optarg, &chosen->seconds, 1) || chosen->seconds < 0)
            refuse("--time needs milliseconds from 0, not ", optarg);
        chosen->seconds /= 1000;
        chosen->has_time = true;
        break;
    case 'l':
        chosen->linear = true;
        break;
    case 'm':
        chosen->map = optarg;
        break;
    case 'g':
        chosen->gles = true;
        break;
    case 'h':
        fputs(help, stdout);
        exit(EXIT_SUCCESS);
    case 'V':
        puts("tiledview " TL_VERSION);
        exit(EXIT_SUCCESS);
    case ':':
        refuse("a value must follow ", word);
    default:
        refuse("unknown option ", word);
    }
}

options parse_options(int argc, char **argv) {
    const char *gles = getenv("TILEDVIEW_GLES");
    options chosen = {.program = argv[0], .gles = gles && strcmp(gles, "1") == 0};
    /* The leading dash keeps the arguments in order, so that what follows "--" is left over. */
    for (int option, at = 1; (option = getopt_long(argc, argv, "-:h", known, NULL)) != -1;
         at = optind)
        apply_option(&chosen, option, argv[at]);
    if (!chosen.input)
        refuse("no file to show", "");
    chosen.compiler_arguments = argv + optind;
    return chosen;
}
