/* tl_find_path() against a textbook A*: a binary heap over a flat array of costs that is built
 * beforehand, with visit marks so that nothing is cleared between searches. */
#include "bench/bench.h"
#include "tiledc/edit.h"
#include "tiledc/path.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 511, CELLS = SIDE * SIDE, QUERIES_MAX = 4000 };

typedef struct heap_entry {
    uint32_t total, cell;
} heap_entry;

typedef struct visit {
    uint32_t spent, parent, mark; /* the mark is odd once the cell is closed */
} visit;

typedef struct textbook {
    uint8_t costs[CELLS]; /* in tenths; 0 is a wall */
    visit visits[CELLS];
    heap_entry heap[4 * CELLS];
    uint32_t count, mark;
    bool diagonals;
} textbook;

static textbook book;
static tl_cell route[CELLS];

static void push(heap_entry entry) {
    uint32_t at = book.count++;
    for (; at && book.heap[(at - 1) / 2].total > entry.total; at = (at - 1) / 2)
        book.heap[at] = book.heap[(at - 1) / 2];
    book.heap[at] = entry;
}

static uint32_t pop(void) {
    const heap_entry top = book.heap[0], last = book.heap[--book.count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < book.count; at = child, child = 2 * at + 1) {
        child += child + 1 < book.count && book.heap[child + 1].total < book.heap[child].total;
        if (book.heap[child].total >= last.total)
            break;
        book.heap[at] = book.heap[child];
    }
    book.heap[at] = last;
    return top.cell;
}

static bool is_open(int x, int y) {
    return x >= 0 && y >= 0 && x < SIDE && y < SIDE && book.costs[y * SIDE + x];
}

static void relax_neighbors(uint32_t cell, tl_cell goal) {
    static const int steps[8][2] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                    {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    const int from_x = (int)(cell % SIDE), from_y = (int)(cell / SIDE);
    for (int i = 0; i < (book.diagonals ? 8 : 4); i++) {
        const int x = from_x + steps[i][0], y = from_y + steps[i][1];
        if (!is_open(x, y) || (i >= 4 && !(is_open(x, from_y) && is_open(from_x, y))))
            continue;
        const uint32_t next = (uint32_t)(y * SIDE + x);
        const uint32_t cost = i < 4 ? book.costs[next] : (book.costs[next] * 362u + 128) / 256;
        const uint32_t spent = book.visits[cell].spent + cost;
        if (book.visits[next].mark >= book.mark && book.visits[next].spent <= spent)
            continue;
        book.visits[next] = (visit){spent, cell, book.mark};
        const int across = abs(x - goal.x), down = abs(y - goal.y);
        const int saved = book.diagonals ? 6 * (across < down ? across : down) : 0;
        push((heap_entry){spent + (uint32_t)(10 * (across + down) - saved), next});
    }
}

/* Gives the cost in tenths, and stores the path from its end. */
static uint32_t textbook_path(tl_cell from, tl_cell to) {
    const uint32_t start = (uint32_t)(from.y * SIDE + from.x),
                   goal = (uint32_t)(to.y * SIDE + to.x);
    book.mark += 2;
    book.count = 0;
    book.visits[start] = (visit){0, start, book.mark};
    push((heap_entry){0, start});
    while (book.count) {
        const uint32_t cell = pop();
        if (cell == goal) {
            for (uint32_t at = goal, count = 0; at != start; at = book.visits[at].parent)
                route[count++] = (tl_cell){(int32_t)(at % SIDE), (int32_t)(at / SIDE)};
            return book.visits[goal].spent;
        }
        if (book.visits[cell].mark == book.mark) {
            book.visits[cell].mark++;
            relax_neighbors(cell, to);
        }
    }
    return 0;
}

/* A field with a rock here and there. */
static void make_open(uint32_t *walls, uint64_t *seed) {
    for (int i = 0; i < CELLS; i++)
        walls[i] = random_below(seed, 50) == 0;
}

/* Corridors one cell wide, dug depth first, with a few walls knocked through. */
static void make_maze(uint32_t *walls, uint64_t *seed) {
    static int stack[CELLS];
    for (int i = 0; i < CELLS; i++)
        walls[i] = 1;
    int depth = 0;
    walls[stack[depth++] = SIDE + 1] = 0;
    while (depth) {
        const int at = stack[depth - 1], x = at % SIDE, y = at / SIDE;
        const int steps[4] = {x > 1 ? -1 : 0, x < SIDE - 2 ? 1 : 0, y > 1 ? -SIDE : 0,
                              y < SIDE - 2 ? SIDE : 0};
        int choices[4];
        uint32_t count = 0;
        for (int i = 0; i < 4; i++)
            if (walls[at + 2 * steps[i]])
                choices[count++] = steps[i];
        const int step = count ? choices[random_below(seed, count)] : steps[random_below(seed, 4)];
        if (count || random_below(seed, 50) == 0)
            walls[at + step] = walls[at + 2 * step] = 0;
        if (count)
            stack[depth++] = at + 2 * step;
        else
            depth--;
    }
}

/* Noise, smoothed by a cellular automaton. */
static void make_cave(uint32_t *walls, uint64_t *seed) {
    static uint32_t before[CELLS];
    for (int i = 0; i < CELLS; i++)
        walls[i] = random_below(seed, 100) < 46;
    for (int round = 0; round < 4; round++) {
        memcpy(before, walls, sizeof before);
        for (int i = SIDE + 1; i < CELLS - SIDE - 1; i++) {
            uint32_t around = 0;
            for (int j = 0; j < 9; j++)
                around += before[i + (j / 3 - 1) * SIDE + j % 3 - 1];
            walls[i] = around >= 5;
        }
    }
}

typedef struct workload {
    tl_level *level;
    tl_path_rules rules;
    tl_pathfinder *finder;
    size_t size;
    tl_path_query queries[QUERIES_MAX];
    uint32_t count;
} workload;

static void run_ours(void *argument) {
    workload *work = argument;
    for (uint32_t i = 0; i < work->count; i++)
        tl_find_path(work->finder, &work->queries[i], route, CELLS);
}

static void run_textbook(void *argument) {
    const workload *work = argument;
    for (uint32_t i = 0; i < work->count; i++)
        textbook_path(work->queries[i].from, work->queries[i].to);
}

static void run_first_search(void *argument) {
    workload *work = argument;
    for (uint32_t i = 0; i < work->count; i++) {
        tl_pathfinder_init(work->level, &work->rules, work->finder, work->size);
        tl_find_path(work->finder, &work->queries[i], route, CELLS);
    }
}

/* Pairs within `reach` of each other that a path joins; the short ones, a path of under 60 cells.
 */
static void choose_queries(workload *work, uint32_t count, uint32_t reach, uint64_t *seed) {
    for (work->count = 0; work->count < count;) {
        const tl_cell from = {(int32_t)random_below(seed, SIDE), (int32_t)random_below(seed, SIDE)};
        const tl_cell to = {from.x + (int32_t)(random_below(seed, 2 * reach + 1) - reach),
                            from.y + (int32_t)(random_below(seed, 2 * reach + 1) - reach)};
        if (!is_open(from.x, from.y) || !is_open(to.x, to.y))
            continue;
        const tl_path_query query = {from, to, .limit = reach < SIDE ? 4000 : 0};
        const tl_path path = tl_find_path(work->finder, &query, NULL, 0);
        if (path.count < 2 || (reach < SIDE && path.count >= 60))
            continue;
        assert_near(path.cost * 10, textbook_path(from, to), 1e-3);
        work->queries[work->count++] = (tl_path_query){.from = from, .to = to};
    }
}

static void compare(const char *what, bench_fn *ours, workload *work) {
    const double seconds = bench_time(ours, work, 0.1) / work->count;
    bench_row(what, seconds, "textbook A*", bench_time(run_textbook, work, 0.1) / work->count);
}

static void measure_map(const tl_file *file, const char *name,
                        void (*make)(uint32_t *, uint64_t *)) {
    static uint32_t walls[CELLS], ground[CELLS];
    static workload work;
    uint64_t seed = 1;
    make(walls, &seed);
    for (int i = 0; i < CELLS; i++) {
        uint64_t patch = (uint64_t)(i / SIDE / 4) * SIDE + (uint64_t)(i % SIDE / 4);
        ground[i] = 1 + random_below(&patch, 4);
    }
    const tl_rect whole = {0, 0, SIDE, SIDE};
    work.level = tl_level_create(file, &(tl_level_desc){.width = SIDE, .height = SIDE}, NULL);
    assert_true(tl_set_gids(work.level, tl_add_layer(work.level, "walls", false), whole, walls));
    assert_true(tl_set_gids(work.level, tl_add_layer(work.level, "ground", false), whole, ground));
    for (uint32_t variant = 0; variant < 4; variant++) {
        book.diagonals = variant & 1;
        work.rules = (tl_path_rules){
            .moves = book.diagonals ? TL_EIGHT_WAY : TL_FOUR_WAY, .walls = 1, .costs = variant & 2};
        for (int i = 0; i < CELLS; i++)
            book.costs[i] = (uint8_t)(walls[i] ? 0 : work.rules.costs ? 10 * ground[i] : 10);
        work.size = tl_pathfinder_size(work.level, &work.rules);
        work.finder = tl_pathfinder_init(work.level, &work.rules, malloc(work.size), work.size);
        const char *what =
            text("%s, %d ways%s", name, book.diagonals ? 8 : 4, work.rules.costs ? ", costs" : "");
        choose_queries(&work, QUERIES_MAX, 12, &seed);
        compare(text("%s, short", what), run_ours, &work);
        choose_queries(&work, 16, SIDE, &seed);
        compare(text("%s, long", what), run_ours, &work);
        if (variant == 3)
            compare(text("%s, long, with a new pathfinder", what), run_first_search, &work);
        free(work.finder);
    }
    tl_close(work.level);
}

int main(void) {
    const char *tiles = "";
    for (int id = 1; id < 4; id++)
        tiles = text("%s<tile id='%d'><properties><property name='cost' type='int' value='%d'/>"
                     "</properties></tile>",
                     tiles, id, id + 1);
    put_sheet("tiles.png", 16, 16, 2, 2);
    put_text("tiles.tsx", text("<tileset name='tiles' tilewidth='16' tileheight='16'>"
                               "<image source='tiles.png'/>%s</tileset>",
                               tiles));
    tl_level *source = compile("tiles.tsx");
    bench_heading("One path on a map of 511 by 511 cells");
    measure_map(tl_file_of(source), "open", make_open);
    measure_map(tl_file_of(source), "maze", make_maze);
    measure_map(tl_file_of(source), "cave", make_cave);
    tl_close(source);
    return 0;
}
