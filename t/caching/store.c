/* The store by its own functions, for what takes thousands of entries or exact bytes. */
#include "cache/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cache/layout.h"
#include "cache/upkeep.h"
#include "faults.h"
#include "lib/base/hash.h"
#include "t/tap.h"

#define NO_CAP UINT64_MAX
enum { OVERHEAD = 64 + sizeof "f" + sizeof "t" + sizeof "s" };

static const char *cache;

static struct jpi_store_key key_of(uint64_t number)
{
    return (struct jpi_store_key){{XXH3_64bits(&number, sizeof number), number}, 7};
}

static bool put(uint64_t number, size_t bytes, uint64_t cap)
{
    static const char code[1 << 16];
    return jpi_store_write(cache, &(struct jpi_entry){key_of(number), "f", "t", "s", code, bytes - OVERHEAD},
                           cap) == 0;
}

static bool has(uint64_t number)
{
    struct jpi_store_key key = key_of(number);
    struct jpi_entry entry;
    struct jpi_buffer bytes;
    bool hit = jpi_store_read(cache, &key, JPI_STORE_USE, &entry, &bytes) == JPI_STORE_HIT;
    jpi_buffer_free(&bytes);
    return hit;
}

static const char *file_of(uint64_t number, const char *suffix)
{
    static char path[PATH_MAX];
    struct jpi_store_key key = key_of(number);
    jpi_file_path(path, cache, &key, suffix);
    return path;
}

static const char *in_cache(const char *name)
{
    static char path[PATH_MAX];
    jpi_join(path, cache, name);
    return path;
}

static bool exists(const char *path)
{
    struct stat info;
    return lstat(path, &info) == 0;
}

static bool create(const char *path)
{
    return close(creat(path, 0600)) == 0;
}

static bool age(const char *path, time_t seconds)
{
    struct timespec then = {time(NULL) - seconds, 0};
    return utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, AT_SYMLINK_NOFOLLOW) == 0;
}

static void add_bytes(const struct jpi_cache_file *file, void *total)
{
    *(uint64_t *)total += file->bytes;
}

static uint64_t cache_bytes(void)
{
    uint64_t total = 0;
    return jpi_cache_walk(cache, add_bytes, &total) == 0 ? total : UINT64_MAX;
}

/* Caches outlive releases. If this fails, change JPI_LAYOUT's number and the format's version, not the test.
 */
static bool the_format_is_fixed(void)
{
    static const char wanted[] = "jitprim\0\1\0\0\0\0\0\0\0"
                                 "\xcb\x0f\xa6\x63\xab\x84\x02\x60\x37\x0b\xe0\x7a\x5c\xea\x98\x25"
                                 "\x01\0\0\0\0\0\0\xab\2\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\4\0\0\0\0\0\0\0"
                                 "c\0dejp_copy\0gfx90a\0source";
    struct jpi_entry entry = {{{0xab00000000000001, 2}, 3}, "jp_copy", "gfx90a", "source", "c\0de", 4};
    struct jpi_buffer file = {0};
    bool same = jpi_store_write(cache, &entry, NO_CAP) == 0 &&
                jpi_append_file(&file, in_cache("kernels-v1/ab/ab000000000000010000000000000002/"
                                                "0000000000000003.jpk")) &&
                file.size == sizeof wanted && memcmp(file.data, wanted, sizeof wanted) == 0;
    jpi_buffer_free(&file);
    return same;
}

static bool every_flip_and_cut_is_noticed(void)
{
    struct jpi_entry entry = {key_of(1), "jp_copy", "gfx90a", "source", "code", 4};
    struct jpi_buffer file = {0};
    jpi_entry_encode(&file, &entry);
    bool noticed = jpi_entry_decode(&entry, file.data, file.size);
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        file.data[bit / 8] ^= 1 << bit % 8;
        noticed &= !jpi_entry_decode(&entry, file.data, file.size);
        file.data[bit / 8] ^= 1 << bit % 8;
        noticed &= !jpi_entry_decode(&entry, file.data, bit / 8);
    }
    jpi_buffer_free(&file);
    return noticed;
}

static bool the_cap_holds_under_16_writers(void)
{
    enum { WRITERS = 16, ROUNDS = 10, WRITES = 12, CAP = 1 << 20 };
    bool held = true;
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (unsigned writer = 0; writer < WRITERS; writer++) {
            if (fork() != 0)
                continue;
            unsigned short seed[3] = {writer, round, 1};
            bool written = true;
            for (int i = 0; i < WRITES; i++)
                written &= put(nrand48(seed) % 500, OVERHEAD + nrand48(seed) % 30000, CAP);
            _exit(!written);
        }
        for (int status; wait(&status) > 0;)
            held &= status == 0;
        uint64_t bytes = cache_bytes();
        if (bytes > CAP || bytes < CAP / 2) {
            diag("round %u left %llu bytes", round, (unsigned long long)bytes);
            held = false;
        }
    }
    return held;
}

static bool few_writes_walk_the_cache(void)
{
    enum { BYTES = 4096, ROOM = 100, WRITES = 500 };
    int walks = 0;
    bool held = true;
    for (int i = 0; i < WRITES; i++) {
        faults = (struct faults){.function = "readdir"};
        held &= put(i, BYTES, ROOM * BYTES);
        walks += faults.calls > 0;
        faults.function = NULL;
        held &= i % 10 || cache_bytes() <= ROOM * BYTES;
    }
    return held && walks > 0 && walks <= WRITES / (ROOM / 5);
}

static int steps_of_a_hit(void)
{
    struct jpi_store_key key = key_of(0);
    uint64_t compiler;
    faults = (struct faults){.function = "any"};
    bool hit = jpi_store_compilers(cache, &key, &compiler, 1) == 1 && compiler == key.compiler && has(0);
    faults.function = NULL;
    return hit ? faults.calls : 0;
}

static bool a_hit_reads_no_listing_that_grows(void)
{
    bool written = put(0, 100, NO_CAP);
    int alone = steps_of_a_hit();
    for (int i = 1; i < 1000; i++)
        written &= put(i, 100, NO_CAP);
    return written && alone > 0 && steps_of_a_hit() == alone;
}

static bool a_lower_cap_holds_at_the_next_write(void)
{
    bool written = true;
    for (int i = 0; i < 10; i++)
        written &= put(i, 1000, NO_CAP) && age(file_of(i, ".jpk"), 100 - i);
    return written && put(10, 4500, 5000) && cache_bytes() == 4500 && has(10);
}

static bool a_lost_or_damaged_tally_is_made_again(void)
{
    bool held = put(0, 40000, 100000) && put(1, 40000, 100000) && unlink(in_cache(JPI_TALLY)) == 0 &&
                put(2, 40000, 100000) && cache_bytes() == 80000;
    int tally = open(in_cache(JPI_TALLY), O_WRONLY);
    held &= pwrite(tally, &(uint64_t){0}, 8, 16) == 8 && close(tally) == 0;
    return held && put(3, 40000, 100000) && cache_bytes() == 80000;
}

static bool a_writer_removes_stale_leftovers_hourly(void)
{
    bool made = put(0, 100, NO_CAP) && create(file_of(0, ".tmp-young1")) &&
                create(file_of(0, ".tmp-Old123")) && age(file_of(0, ".tmp-Old123"), 4000) &&
                symlink("1 1 1", file_of(0, ".lease-0")) == 0 && age(file_of(0, ".lease-0"), 4000) &&
                put(1, 100, NO_CAP) && exists(file_of(0, ".tmp-Old123"));
    faults.seconds_ahead = 3700;
    made &= age(file_of(0, ".tmp-young1"), 0) && put(2, 100, NO_CAP);
    faults.seconds_ahead = 0;
    return made && exists(file_of(0, ".tmp-young1")) && !exists(file_of(0, ".tmp-Old123")) &&
           !exists(file_of(0, ".lease-0")) && has(0);
}

static bool pruning_stops_at_its_size(void)
{
    struct jpi_cache_removed removed;
    bool written = true;
    for (int i = 0; i < 10; i++)
        written &= put(i, 1000, NO_CAP) && age(file_of(i, ".jpk"), 100 - i);
    return written && jpi_cache_prune(cache, 7500, &removed) == 0 && removed.entries == 3 &&
           removed.bytes == 3000 && removed.bytes_left == 7000 && !has(2) && has(3);
}

static bool trouble_in_pruning_is_reported(void)
{
    struct jpi_cache_removed removed;
    bool written = put(0, 1000, NO_CAP);
    faults = (struct faults){"unlink", .error = EBUSY};
    int error = jpi_cache_prune(cache, 0, &removed);
    faults.function = NULL;
    return written && error == EBUSY && removed.entries == 0 && removed.bytes_left == 1000;
}

/* Names and links that only look like ours. This comes last, since they stay. */
static bool clearing_spares_what_is_not_ours(void)
{
    static const char *const names[] = {"notes.jpk", "kernels-v1/notes", "kernels-v2/tally",
                                        "mine/00000000000000000000000000000000/0000000000000007.jpk"};
    static const char *const suffixes[] = {".jpk.bak", ".tmp-", ".lease-1", "0.jpk", ""};
    bool kept = put(1, 100, NO_CAP) && mkdir(in_cache("kernels-v2"), 0700) == 0 &&
                mkdir(in_cache("mine"), 0700) == 0 &&
                mkdir(in_cache("mine/00000000000000000000000000000000"), 0700) == 0 &&
                symlink("../mine", in_cache("kernels-v1/00")) == 0;
    for (size_t i = 0; i < JPI_COUNT(names); i++)
        kept &= create(in_cache(names[i]));
    for (size_t i = 0; i < JPI_COUNT(suffixes); i++)
        kept &= create(file_of(1, suffixes[i])) && age(file_of(1, suffixes[i]), 4000);
    struct jpi_cache_removed removed;
    kept &= jpi_cache_prune(cache, 0, &removed) == 0 && removed.entries == 1 && put(1, 100, NO_CAP) &&
            jpi_cache_clear(cache, &removed) == 0 && removed.entries == 1 && removed.leftovers == 0;
    for (size_t i = 0; i < JPI_COUNT(names); i++)
        kept &= exists(in_cache(names[i]));
    for (size_t i = 0; i < JPI_COUNT(suffixes); i++)
        kept &= exists(file_of(1, suffixes[i]));
    return kept;
}

static bool clearing_leaves_an_empty_directory(void)
{
    struct jpi_cache_removed removed;
    return put(0, 100, NO_CAP) && create(file_of(0, ".tmp-young1")) &&
           jpi_cache_clear(cache, &removed) == 0 && removed.entries == 1 && removed.leftovers == 1 &&
           rmdir(cache) == 0;
}

#define RUN(test) \
    (jpi_cache_clear(cache, &(struct jpi_cache_removed){0}) == 0 \
         ? ok(test(), "%s", #test) \
         : (bail_out("cannot clear the cache"), false))

int main(void)
{
    if (!(cache = getenv("JITPRIM_CACHE_DIR")) || exists(cache))
        bail_out("JITPRIM_CACHE_DIR must name a directory that is not there yet");
    RUN(the_format_is_fixed);
    RUN(every_flip_and_cut_is_noticed);
    RUN(the_cap_holds_under_16_writers);
    RUN(few_writes_walk_the_cache);
    RUN(a_hit_reads_no_listing_that_grows);
    RUN(a_lower_cap_holds_at_the_next_write);
    RUN(a_lost_or_damaged_tally_is_made_again);
    RUN(a_writer_removes_stale_leftovers_hourly);
    RUN(pruning_stops_at_its_size);
    RUN(trouble_in_pruning_is_reported);
    RUN(clearing_leaves_an_empty_directory);
    RUN(clearing_spares_what_is_not_ours);
    return done_testing();
}
