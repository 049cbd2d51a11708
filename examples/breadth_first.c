/* A breadth-first search that waits for the device once a level, to learn whether there is another. The
 * number of the frontier's edges, and of those that lead somewhere new, stay on the device.
 *
 * usage: breadth_first <GRAPH
 *
 * GRAPH has the numbers of vertices and of edges, and then each edge's two ends. Vertices count from 0. It
 * prints each vertex's distance from vertex 0, or -1, and runs on $JITPRIM_DEVICE. */
#include <err.h>
#include <jitprim.h>
#include <stdio.h>
#include <stdlib.h>

/* Every pointer is the device's. */
struct search {
    jp_context *ctx;
    size_t edges;
    int32_t *offsets, *targets; /* the edges of vertex v are from offsets[v] up to offsets[v + 1] */
    int32_t *distances, *frontier, *owners, *ranks, *unseen;
    int32_t *counts; /* of the frontier, of its edges, and of their unseen ends */
};

static void check(jp_status status)
{
    if (status != JP_OK)
        errx(1, "%s", jp_last_error());
}

static jp_view ints(const int32_t *device)
{
    return jp_array(device, JP_I32);
}

/* Gives the frontier's vertices their distance, and replaces them with their unseen neighbours. */
static void queue_level(const struct search *s, size_t size, int32_t distance)
{
    jp_view frontier = ints(s->frontier), edge_count = ints(s->counts + 1),
            unseen_count = ints(s->counts + 2);
    check(jp_copy(s->ctx, jp_constant(&distance, JP_I32), jp_permute(ints(s->distances), frontier), size));

    /* An item for each edge: its vertex's place in the frontier, and its rank among that one's edges. */
    jp_view degrees = jp_map_n((jp_view[]){ints(s->offsets + 1), ints(s->offsets)}, 2, JP_MINUS, JP_I32);
    check(jp_expand(s->ctx, jp_permute(degrees, frontier), ints(s->owners), ints(s->ranks), edge_count, size,
                    s->edges));

    jp_view vertices = jp_permute(frontier, jp_counted(ints(s->owners), edge_count));
    jp_view places[] = {jp_permute(ints(s->offsets), vertices), ints(s->ranks)};
    jp_view neighbours = jp_permute(ints(s->targets), jp_map_n(places, 2, JP_SUM, JP_I32));
    check(jp_select(s->ctx, neighbours, ints(s->unseen), unseen_count, s->edges,
                    jp_bind_array(jp_expr("s[a] < 0"), s->distances, JP_I32)));

    /* Several edges may lead to one vertex. */
    check(jp_group(s->ctx, jp_counted(ints(s->unseen), unseen_count), jp_discard(JP_I32), frontier,
                   ints(s->counts), s->edges, JP_DEFAULT, JP_DEFAULT));
}

static int32_t read_below(int32_t limit, const char *what)
{
    char word[16] = "", *end;
    long number = scanf("%15s", word) == 1 ? strtol(word, &end, 10) : -1;
    if (number < 0 || number >= limit || *end)
        errx(1, "%s is '%s', not a number from 0 to %d", what, word, limit - 1);
    return (int32_t)number;
}

static int32_t *on_host(size_t count)
{
    int32_t *numbers = calloc(count + 1, sizeof *numbers);
    if (!numbers)
        err(1, "the graph");
    return numbers;
}

/* With the host's numbers, if there are any. */
static int32_t *on_device(jp_context *ctx, size_t count, const int32_t *host)
{
    void *device;
    check(jp_malloc(ctx, &device, (count + 1) * sizeof *host));
    if (host)
        check(jp_upload(ctx, device, host, count * sizeof *host));
    return device;
}

static void read_edges(struct search *s, int32_t vertices)
{
    int32_t *from = on_host(s->edges), *to = on_host(s->edges);
    int32_t *offsets = on_host(vertices + 1), *targets = on_host(s->edges);
    for (size_t i = 0; i < s->edges; i++) {
        offsets[from[i] = read_below(vertices, "an edge's start")]++;
        to[i] = read_below(vertices, "an edge's end");
    }
    for (int32_t v = 0; v < vertices; v++)
        offsets[v + 1] += offsets[v];
    for (size_t i = 0; i < s->edges; i++)
        targets[--offsets[from[i]]] = to[i];
    s->offsets = on_device(s->ctx, vertices + 1, offsets);
    s->targets = on_device(s->ctx, s->edges, targets);
    free(from);
    free(to);
    free(offsets);
    free(targets);
}

int main(void)
{
    int32_t vertices = read_below(INT32_MAX, "the number of vertices");
    struct search s = {.edges = read_below(INT32_MAX, "the number of edges")};
    if (vertices == 0)
        errx(1, "there is no vertex 0 to start from");
    check(jp_context_create(&s.ctx, NULL));
    read_edges(&s, vertices);

    int32_t *distances = on_host(vertices);
    s.frontier = on_device(s.ctx, vertices, distances); /* which begins with 0 */
    for (int32_t v = 0; v < vertices; v++)
        distances[v] = -1;
    s.distances = on_device(s.ctx, vertices, distances);
    s.owners = on_device(s.ctx, s.edges, NULL);
    s.ranks = on_device(s.ctx, s.edges, NULL);
    s.unseen = on_device(s.ctx, s.edges, NULL);
    s.counts = on_device(s.ctx, 3, NULL);

    /* A call that has to grow the scratch waits, so grow it now. */
    check(jp_set_reserving(s.ctx, true));
    queue_level(&s, vertices, 0);
    check(jp_set_reserving(s.ctx, false));

    for (int32_t size = 1, distance = 0; size > 0; distance++) {
        queue_level(&s, size, distance);
        check(jp_download(s.ctx, &size, s.counts, sizeof size));
    }

    check(jp_download(s.ctx, distances, s.distances, vertices * sizeof *distances));
    for (int32_t v = 0; v < vertices; v++)
        printf("%d\n", distances[v]);
    free(distances);
    int32_t *arrays[] = {s.offsets, s.targets, s.distances, s.frontier,
                         s.owners,  s.ranks,   s.unseen,    s.counts};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        check(jp_free(s.ctx, arrays[i]));
    jp_context_destroy(s.ctx);
    return 0;
}
