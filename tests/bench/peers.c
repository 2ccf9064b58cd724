#include "bench/peers.h"

#include "bench/bench.h"

#include <stdlib.h>
#include <string.h>

enum { RUNS = 5 };

/* The command and the map travel in variables, so the shell takes neither as code. */
#define LOAD_MAP "timeout 3 \"$PEER\" \"$PEER_MAP\""
#define LOAD_GAME "xargs -x -s 1000000 -d '\\n' -a \"$PEER_MAP\" \"$PEER\""

static double time_peer(const char *script, const char *command, const char *map, double best) {
    double times[RUNS];
    setenv("PEER", command, 1);
    setenv("PEER_MAP", map, 1);
    for (size_t i = 0; i < RUNS; i++) {
        const outcome done = run("%s", script);
        times[i] = done.status == 0 ? strtod(done.out, NULL) : 0;
        if (times[i] <= 0 || (best > 0 && times[i] > 3 * best))
            return times[i];
    }
    return bench_percentile(times, RUNS, 0.5);
}

static peer_time fastest_by(const char *script, const char *variable, const char *map) {
    const char *list = getenv(variable);
    char *commands = (char *)text("%s", list ? list : ""), *rest = NULL;
    peer_time best = {0};
    for (char *command; (command = strtok_r(commands, " ", &rest)); commands = NULL) {
        const double seconds = time_peer(script, command, map, best.seconds);
        const char *slash = strrchr(command, '/');
        if (seconds > 0 && (!best.name || seconds < best.seconds))
            best = (peer_time){slash ? slash + 1 : command, seconds};
    }
    return best;
}

peer_time fastest_peer(const char *map) {
    return fastest_by(LOAD_MAP, "PEERS", map);
}

peer_time fastest_peer_in(const char *variable, const char *map) {
    return fastest_by(LOAD_MAP, variable, map);
}

peer_time fastest_game_peer(const char *list) {
    return fastest_by(LOAD_GAME, "GAME_PEERS", list);
}

size_t drop_maps_that_peers_refuse(const char *list) {
    setenv("PEER_MAP", list, 1);
    const outcome done =
        run("for PEER in $GAME_PEERS; do %s > /dev/null && continue; "
            "while read -r map; do \"$PEER\" \"$map\" > /dev/null && echo \"$map\" >&3 || echo; "
            "done < \"$PEER_MAP\" 3> kept; mv kept \"$PEER_MAP\"; done",
            LOAD_GAME);
    return strlen(done.out); /* an empty line for each */
}
