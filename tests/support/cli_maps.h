/* Sources for the tests of the command line. */
#ifndef TESTS_CLI_MAPS_H
#define TESTS_CLI_MAPS_H

#include "support/testing.h"

#define MAP_START                                                                                  \
    "<map version='1.10' orientation='orthogonal' width='2' height='1' tilewidth='8' "             \
    "tileheight='8'>\n"

/* Empties the scratch folder, and writes map.tmx, which uses art/set.tsx and art/set.png. Its one
 * layer is "ground". It has the signature of a cmocka setup. */
int put_small_project(void **state);

#define PROJECT_TEST(name) cmocka_unit_test_setup(name, put_small_project)

/* A map like that one, with this layer name and this gid in its first cell. */
const char *small_map(const char *layer_name, int gid);

/* Runs a command that must succeed, and gives what it printed. */
#define must(...) check_success(run(__VA_ARGS__), __FILE__, __LINE__)
const char *check_success(outcome done, const char *file, int line);

/* Runs tiledc, which must end with this status, print nothing, and say `message` among its errors.
 */
void assert_refused(const char *arguments, int status, const char *message);

/* Keeps the flags and variables of the `make` that runs the tests from those that they run. */
void leave_outer_make(void);

#endif
