/* Times a disk hit in a cache of 10 entries and in one of 100,000, in turns and each in a new process: the
 * store's part alone, and a whole first call with a compiler and without.
 *
 * Usage: cache_hits DIRECTORY
 * DIRECTORY is made on the file system to measure, takes about 1 GB, and is removed at the end. */
#include <fcntl.h>
#include <jitprim.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cache/store.h"
#include "cache/upkeep.h"
#include "lib/base/hash.h"
#include "lib/base/log.h"

enum { ROUNDS = 201 };

static struct cache {
    const char *name;
    uint64_t entries;
} caches[] = {{"few", 10}, {"many", 100000}};

static struct jpi_store_key real_key;

static void require(bool condition, const char *failure)
{
    if (condition)
        return;
    fprintf(stderr, "cache_hits: %s\n", failure);
    exit(1);
}

static double time_call(const char *cache, jp_counter expected)
{
    jp_context *ctx;
    int32_t sum = 0;
    setenv("JITPRIM_CACHE_DIR", cache, 1);
    require(jp_context_create(&ctx, "cpu") == JP_OK, "no context");
    double started = jpi_milliseconds();
    jp_status status = jp_reduce(ctx, jp_counting(1, JP_I32), jp_result(&sum, JP_I32), 3, JP_SUM, JP_NONE);
    double taken = jpi_milliseconds() - started;
    require(!status, jp_last_error());
    require(sum == 6 && jp_count(ctx, expected) == 1, "the sum is wrong, or its kernel came from elsewhere");
    return taken;
}

static double compile(const char *cache)
{
    return time_call(cache, JP_COUNT_COMPILES);
}

static double first_call(const char *cache)
{
    return time_call(cache, JP_COUNT_DISK_HITS);
}

static double first_call_with_no_compiler(const char *cache)
{
    setenv("JITPRIM_CXX", "/dev/null", 1);
    return first_call(cache);
}

static double store_read(const char *cache)
{
    struct jpi_entry entry;
    struct jpi_buffer bytes;
    double started = jpi_milliseconds();
    require(jpi_store_read(cache, &real_key, JPI_STORE_USE, &entry, &bytes) == JPI_STORE_HIT, "a miss");
    return jpi_milliseconds() - started;
}

static void in_new_process(double (*measure)(const char *), const char *cache, double *shared)
{
    int status = -1;
    if (fork() == 0) {
        *shared = measure(cache);
        _exit(0);
    }
    require(wait(&status) > 0 && status == 0, "a measurement failed");
}

static void note_key(const struct jpi_cache_file *file, void *key)
{
    *(struct jpi_store_key *)key = file->key;
}

static void fill(const struct cache *cache, double *shared)
{
    in_new_process(compile, cache->name, shared);
    jpi_cache_walk(cache->name, note_key, &real_key);
    for (uint64_t i = 1; i < cache->entries; i++) {
        struct jpi_entry filler = {{{XXH3_64bits(&i, sizeof i), i}, 1}, "", "", "", "", 0};
        int error = jpi_store_write(cache->name, &filler, UINT64_MAX);
        require(!error, strerror(error));
    }
}

static int by_time(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void compare(const char *name, double (*measure)(const char *), double (*times)[ROUNDS])
{
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < JPI_COUNT(caches); i++)
            in_new_process(measure, caches[i].name, &times[i][round]);
    for (size_t i = 0; i < JPI_COUNT(caches); i++)
        qsort(times[i], ROUNDS, sizeof **times, by_time);
    double few = times[0][ROUNDS / 2], many = times[1][ROUNDS / 2];
    printf("| %s | %.3f | %.3f | %.2f |\n", name, few, many, many / few);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    require(argc == 2 && *argv[1] != '-', "usage: cache_hits NEW-DIRECTORY");
    int start = open(".", O_RDONLY | O_CLOEXEC);
    require(mkdir(argv[1], 0700) == 0 && chdir(argv[1]) == 0, "cannot make that directory anew");
    double(*times)[ROUNDS] = mmap(NULL, JPI_COUNT(caches) * sizeof *times, PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(times != MAP_FAILED, "no memory");
    for (size_t i = 0; i < JPI_COUNT(caches); i++)
        fill(&caches[i], *times);

    printf("| Median ms | 10 entries | 100,000 entries | Ratio |\n|---|---|---|---|\n");
    fflush(stdout);
    compare("reading the entry", store_read, times);
    compare("a first call", first_call, times);
    compare("a first call with no compiler", first_call_with_no_compiler, times);

    struct jpi_cache_removed removed;
    for (size_t i = 0; i < JPI_COUNT(caches); i++)
        require(jpi_cache_clear(caches[i].name, &removed) == 0 && removed.entries == caches[i].entries &&
                    rmdir(caches[i].name) == 0,
                "the cache did not hold all its entries, or cannot be removed");
    return fchdir(start) != 0 || rmdir(argv[1]) != 0;
}
