/* A sample sort across MPI ranks, which is the pattern for more than one GPU or node: each rank has its own
 * context, and all share one cache, so the first that needs a kernel compiles it for the others.
 *
 *     mpicc -o sample_sort sample_sort.c $(pkg-config --cflags --libs jitprim)
 *
 * usage: mpirun -n 4 ./sample_sort [DEVICE...]
 *
 * A node's ranks take the devices in turn: give "hip:0 hip:1" for two GPUs a node. Give none where the
 * scheduler shows each rank only its own GPU. Items travel through the host, so any MPI will do. */
#include <err.h>
#include <inttypes.h>
#include <jitprim.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS_PER_RANK = 5000, SAMPLES_PER_RANK = 50 };

JP_STRUCT(item, { uint32_t key, id; });

/* The id breaks ties, so that a common key is spread over ranks like any other. */
static const char order[] = "a.key != b.key ? a.key < b.key : a.id < b.id";

static int rank, ranks;

static void require(bool condition, const char *failure)
{
    if (!condition) {
        warnx("rank %d: %s", rank, failure);
        MPI_Abort(MPI_COMM_WORLD, 1);
        exit(1);
    }
}

static void check(jp_status status)
{
    require(status == JP_OK, jp_last_error());
}

static item *new_items(int count)
{
    item *items = calloc(count + 1, sizeof *items);
    require(items, "out of memory");
    return items;
}

static const char *choose_device(char **devices, int count)
{
    MPI_Comm node;
    int rank_on_node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank_on_node);
    MPI_Comm_free(&node);
    return count ? devices[rank_on_node % count] : NULL;
}

/* Sorts the host's items, and returns their copy on the device. */
static item *sort(jp_context *ctx, item *items, int count)
{
    void *device;
    size_t bytes = count * sizeof *items;
    check(jp_malloc(ctx, &device, bytes));
    check(jp_upload(ctx, device, items, bytes));
    check(jp_sort(ctx, jp_array(device, &item_type), jp_array(device, &item_type), count, jp_expr(order)));
    check(jp_download(ctx, items, device, bytes));
    return device;
}

/* Sorts this rank's items, and finds where each rank's share of them starts. */
static void sort_and_split(jp_context *ctx, item *items, int count, MPI_Datatype mpi_item, int *starts)
{
    item *device_items = sort(ctx, items, count), *samples = new_items(ranks * SAMPLES_PER_RANK);
    for (size_t i = 0; i < SAMPLES_PER_RANK; i++)
        samples[rank * SAMPLES_PER_RANK + i] = items[i * count / SAMPLES_PER_RANK];
    MPI_Allgather(MPI_IN_PLACE, 0, mpi_item, samples, SAMPLES_PER_RANK, mpi_item, MPI_COMM_WORLD);
    item *device_samples = sort(ctx, samples, ranks * SAMPLES_PER_RANK);

    void *device_starts;
    jp_view splitters = jp_strided(device_samples, &item_type, SAMPLES_PER_RANK * sizeof(item));
    check(jp_malloc(ctx, &device_starts, ranks * sizeof *starts));
    check(jp_lower_bound(ctx, jp_array(device_items, &item_type), splitters, jp_array(device_starts, JP_I32),
                         count, ranks, jp_expr(order)));
    check(jp_download(ctx, starts, device_starts, ranks * sizeof *starts));

    check(jp_free(ctx, device_starts));
    check(jp_free(ctx, device_samples));
    check(jp_free(ctx, device_items));
    free(samples);
}

/* Every rank gives at least one item, and gets its part of the sorted whole. */
static item *sample_sort(jp_context *ctx, item *items, int count, int *part_count)
{
    MPI_Datatype mpi_item;
    MPI_Type_contiguous(sizeof(item), MPI_BYTE, &mpi_item);
    MPI_Type_commit(&mpi_item);

    int starts[ranks], counts[ranks], part_starts[ranks], part_counts[ranks];
    sort_and_split(ctx, items, count, mpi_item, starts);
    for (int to = 0; to < ranks; to++)
        counts[to] = (to + 1 < ranks ? starts[to + 1] : count) - starts[to];
    MPI_Alltoall(counts, 1, MPI_INT, part_counts, 1, MPI_INT, MPI_COMM_WORLD);
    *part_count = 0;
    for (int from = 0; from < ranks; from++) {
        part_starts[from] = *part_count;
        *part_count += part_counts[from];
    }

    item *part = new_items(*part_count);
    MPI_Alltoallv(items, counts, starts, mpi_item, part, part_counts, part_starts, mpi_item, MPI_COMM_WORLD);
    check(jp_free(ctx, sort(ctx, part, *part_count)));
    MPI_Type_free(&mpi_item);
    return part;
}

/* Half of the keys are 0. */
static item make_item(uint32_t id)
{
    return (item){id % 2 ? id * 2654435761U : 0, id};
}

/* If all items are real, none is missing and each is above the one before, they are the input, sorted. */
static void check_on_host(const item *part, int count)
{
    uint64_t first = UINT64_MAX, end = 0, earlier_end = 0, mine = count, total;
    for (int i = 0; i < count; i++) {
        uint64_t place = (uint64_t)part[i].key << 32 | part[i].id;
        require(part[i].id / ITEMS_PER_RANK < (uint32_t)ranks && part[i].key == make_item(part[i].id).key,
                "an item has changed");
        require(place >= end, "its items are out of order");
        first = i == 0 ? place : first;
        end = place + 1;
    }
    MPI_Exscan(&end, &earlier_end, 1, MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
    require(rank == 0 || first >= earlier_end, "an earlier rank has a later item");
    MPI_Allreduce(&mine, &total, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    require(total == (uint64_t)ranks * ITEMS_PER_RANK, "items are missing");
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    jp_context *ctx;
    check(jp_context_create(&ctx, choose_device(argv + 1, argc - 1)));

    static item items[ITEMS_PER_RANK];
    for (int i = 0; i < ITEMS_PER_RANK; i++)
        items[i] = make_item(rank * ITEMS_PER_RANK + i);
    int count;
    item *part = sample_sort(ctx, items, ITEMS_PER_RANK, &count);
    check_on_host(part, count);
    printf("rank %d: %d items in order, %" PRIu64 " kernels compiled, %" PRIu64 " from the cache, on %s\n",
           rank, count, jp_count(ctx, JP_COUNT_COMPILES), jp_count(ctx, JP_COUNT_DISK_HITS),
           jp_device_name(ctx));

    free(part);
    jp_context_destroy(ctx);
    MPI_Finalize();
    return 0;
}
