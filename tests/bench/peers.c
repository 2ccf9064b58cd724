#include "bench/peers.h"

#include "bench/bench.h"

#include <stdlib.h>
#include <string.h>

enum { RUNS = 5 };

/* The command and the map travel in variables, so the shell takes neither as code. */
static double time_peer(const char *command, const char *map, double best) {
    double times[RUNS];
    setenv("PEER", command, 1);
    setenv("PEER_MAP", map, 1);
    for (size_t i = 0; i < RUNS; i++) {
        const outcome done = run("timeout 3 \"$PEER\" \"$PEER_MAP\"");
        times[i] = done.status == 0 ? strtod(done.out, NULL) : 0;
        if (times[i] <= 0 || (best > 0 && times[i] > 3 * best))
            return times[i];
    }
    return bench_percentile(times, RUNS, 0.5);
}

peer_time fastest_peer(const char *map) {
    return fastest_peer_in("PEERS", map);
}

peer_time fastest_peer_in(const char *variable, const char *map) {
    const char *list = getenv(variable);
    char *commands = (char *)text("%s", list ? list : ""), *rest = NULL;
    peer_time best = {0};
    for (char *command; (command = strtok_r(commands, " ", &rest)); commands = NULL) {
        const double seconds = time_peer(command, map, best.seconds);
        const char *slash = strrchr(command, '/');
        if (seconds > 0 && (!best.name || seconds < best.seconds))
            best = (peer_time){slash ? slash + 1 : command, seconds};
    }
    return best;
}
