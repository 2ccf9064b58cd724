#include "support/testing.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Everything handed out hangs on one list, so that a leak checker sees only the product's leaks. */
static void *keep(size_t size) {
    static void **kept;
    void **block = calloc(1, 2 * sizeof(void *) + size);
    if (!block)
        abort();
    block[0] = kept;
    kept = block;
    return block + 2;
}

static const char *text_v(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *result = keep(size);
    (void)vsnprintf(result, size, format, arguments);
    return result;
}

const char *text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *result = text_v(format, arguments);
    va_end(arguments);
    return result;
}

static char *folder;

/* Runs `sh -c command` with the scratch folder as $1. */
static int shell(const char *command) {
    (void)fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", command, "sh", folder, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        abort();
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void remove_folder(void) {
    shell("chmod -R u+rwX \"$1\"; rm -rf \"$1\"");
}

static void make_folder(void) {
    const char *parent = getenv("TMPDIR"), *build = getenv("TILEDC_BUILD");
    char *made = mkdtemp((char *)text("%s/tiledc-test-XXXXXX", parent ? parent : "/tmp"));
    char *root = realpath(".", NULL);
    folder = made ? realpath(made, NULL) : NULL;
    if (!folder || !root || atexit(remove_folder) != 0)
        abort();
    setenv("ROOT", root, 1);
    setenv("TILEDC_BUILD", build ? text("%s", build) : text("%s/build", root), 1);
    setenv("PATH", text("%s:%s", getenv("TILEDC_BUILD"), getenv("PATH")), 1);
    free(root);
}

const char *scratch(const char *name) {
    if (!folder)
        make_folder();
    return text("%s/%s", folder, name);
}

static const char *writable(const char *name) {
    char *path = (char *)scratch(name);
    for (char *slash = path + strlen(folder) + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    return path;
}

void put_bytes(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(writable(name), "wb");
    assert_non_null(file);
    assert_int_equal(size ? fwrite(bytes, 1, size, file) : 0, size);
    assert_int_equal(fclose(file), 0);
}

void put_text(const char *name, const char *contents) {
    put_bytes(name, contents, strlen(contents));
}

const char *get_bytes(const char *name, size_t *size) {
    FILE *file = fopen(scratch(name), "rb");
    struct stat status;
    if (!file)
        return NULL;
    assert_int_equal(fstat(fileno(file), &status), 0);
    char *bytes = keep((size_t)status.st_size + 1);
    const size_t got = fread(bytes, 1, (size_t)status.st_size, file);
    assert_int_equal(fclose(file), 0);
    if (size)
        *size = got;
    return bytes;
}

void put_png(const char *name, int width, int height, const uint8_t *rgba) {
    png_image picture = {.version = PNG_IMAGE_VERSION,
                         .width = (png_uint_32)width,
                         .height = (png_uint_32)height,
                         .format = PNG_FORMAT_RGBA};
    assert_true(png_image_write_to_file(&picture, writable(name), 0, rgba, 0, NULL));
}

const uint8_t *get_png(const char *name, int *width, int *height) {
    png_image picture = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&picture, scratch(name)));
    picture.format = PNG_FORMAT_RGBA;
    uint8_t *rgba = keep((size_t)picture.width * picture.height * 4);
    assert_true(png_image_finish_read(&picture, NULL, rgba, 0, NULL));
    *width = (int)picture.width;
    *height = (int)picture.height;
    return rgba;
}

tl_color sheet_color(uint32_t id) {
    return (tl_color){(uint8_t)(id * 53 + 200), (uint8_t)(id * 101 + id / 256 * 67 + 40),
                      (uint8_t)(id * 167 + 90), 255};
}

void put_sheet(const char *name, int tile_width, int tile_height, int columns, int rows) {
    const int width = tile_width * columns, height = tile_height * rows;
    tl_color *pixels = keep((size_t)width * (size_t)height * sizeof *pixels);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++)
            pixels[y * width + x] =
                sheet_color((uint32_t)(y / tile_height * columns + x / tile_width));
    }
    put_png(name, width, height, (const uint8_t *)pixels);
}

outcome run(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = text_v(format, arguments);
    va_end(arguments);
    (void)scratch("");
    const int status = shell(text("cd \"$1\" && { %s\n} </dev/null >.out 2>.err", command));
    return (outcome){status, get_bytes(".out", NULL), get_bytes(".err", NULL)};
}

tl_level *compile(const char *arguments) {
    const outcome done = run("tiledc %s -o compiled.bin", arguments);
    if (done.status != 0)
        fail_msg("tiledc %s: %s", arguments, done.err);
    tl_error error;
    tl_level *level = tl_open(scratch("compiled.bin"), &error);
    if (!level)
        fail_msg("%s", error.message);
    return level;
}

tl_level *compile_text(const char *map) {
    put_text("map.tmx", map);
    return compile("map.tmx");
}
