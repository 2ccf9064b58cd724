/* Other loaders, as commands. The variable PEERS lists them, with spaces between.
 *
 * `COMMAND MAP` loads the map, without its images, and prints how many seconds that took. It exits
 * with another status than 0 if it cannot, and is stopped after 3 seconds. Its file name stands for
 * it in the tables. */
#ifndef TESTS_BENCH_PEERS_H
#define TESTS_BENCH_PEERS_H

#include <stddef.h>

typedef struct peer_time {
    const char *name; /* NULL if no peer could load the map */
    double seconds;
} peer_time;

/* By the median of several runs. `map` is a path, or a name in the scratch folder. */
peer_time fastest_peer(const char *map);

/* The same for the commands that another variable lists. */
peer_time fastest_peer_in(const char *variable, const char *map);

/* The variable GAME_PEERS lists commands for whole games. `COMMAND MAP...` loads every map, decodes
 * each image that they name once, and prints the seconds. In both calls, `list` is the name of a
 * file in the scratch folder that has a map on each line. */
peer_time fastest_game_peer(const char *list);
size_t drop_maps_that_peers_refuse(const char *list); /* gives how many */

#endif
