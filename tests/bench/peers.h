/* Other loaders, as commands. The variable PEERS lists them, with spaces between.
 *
 * `COMMAND MAP` loads the map, without its images, and prints how many seconds that took. It exits
 * with another status than 0 if it cannot, and is stopped after 3 seconds. Its file name stands for
 * it in the tables. */
#ifndef TESTS_BENCH_PEERS_H
#define TESTS_BENCH_PEERS_H

typedef struct peer_time {
    const char *name; /* NULL if no peer could load the map */
    double seconds;
} peer_time;

/* By the median of several runs. `map` is a path, or a name in the scratch folder. */
peer_time fastest_peer(const char *map);

/* The same for the commands that another variable lists. */
peer_time fastest_peer_in(const char *variable, const char *map);

#endif
