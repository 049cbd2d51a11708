#!/bin/bash
# examples/breadth_first gives a plain search's distances, and waits once a level.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/harness/examples.sh
. "${top_srcdir:?}/t/harness/examples.sh"

export JITPRIM_CACHE_DIR=${top_builddir:?}/t/cache
search=$top_builddir/examples/breadth_first

# seeded VERTICES EDGES: the lowest vertices have most of the edges, and some have none.
seeded() {
    awk -v vertices="$1" -v edges="$2" -v seed="${JITPRIM_TEST_SEED:-0}" 'BEGIN {
        srand(seed + edges)
        print vertices, edges
        while (edges--)
            print int(rand() ^ 3 * vertices), int(rand() * vertices)
    }'
}

by_a_queue() {
    awk 'NR == 1 { vertices = $1; next } { neighbour[$1, degree[$1]++] = $2 }
    END {
        distance[queue[tail++] = 0] = 0
        for (head = 0; head < tail; head++)
            for (i = 0; i < degree[v = queue[head]]; i++)
                if (!((w = neighbour[v, i]) in distance))
                    distance[queue[tail++] = w] = distance[v] + 1
        for (v = 0; v < vertices; v++)
            print v in distance ? distance[v] : -1
    }'
}

# agrees GRAPH [COMMAND...]
agrees() {
    by_a_queue <"$1" >expected && "${@:2}" "$search" <"$1" >actual && diff expected actual
}

seeded 30000 100000 >large
seeded 1000 3000 >small
ok "a small graph has the distances worked out by hand" is $'0\n1\n1\n2\n-1' "$search" <<<'5 6  0 1  0 2  1 3  2 3  3 0  4 0'
ok "so has one with no edges" is $'0\n-1' "$search" <<<'2 0'
ok "100,000 edges give a plain search's distances" agrees large
ok "an edge that leaves the graph is named" fails_saying "an edge's end is '2'" "$search" <<<'2 1 0 2'
ok "so is a file that is cut short" fails_saying "an edge's start is ''" "$search" <<<'2 2 0 1'

if have gfx90a/system; then
    ok "an emulated gfx90a agrees too" agrees small on gfx90a/system env JITPRIM_DEVICE=hip GFXSIM_COUNTERS="$work/counters"
    levels=$(($(sort -n expected | tail -n 1) + 1))
    ok "and the host waits for it once for each of $levels levels" is "$levels" waits_for_kernels "$work/counters"
fi
done_testing
