/* The file starts with the last census of the cache, and each writer lengthens it by a byte for every 4 KiB
 * that it has published. A census notes the length before its walk, so an entry that the walk missed is among
 * those added since. So censuses may overlap, or die, and the last one written is still a bound.
 *
 * A writer that is killed before it counts, or whose append is lost on NFS, is made good by the next census.
 */
#include "cache/tally.h"

#include <endian.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cache/layout.h"
#include "cache/upkeep.h"
#include "lib/base/hash.h"
#include "lib/base/sizes.h"

enum { UNIT = 4096, CENSUS_LASTS_SECONDS = 3600, LONGEST_TALLY = 1 << 20 };

struct census { /* little-endian */
    uint64_t seconds, length, bytes, checksum;
};

static uint64_t checksum_of(const struct census *census)
{
    return htole64(XXH3_64bits(census, offsetof(struct census, checksum)));
}

static int open_tally(const char *path, int flags)
{
    return open(path, flags | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
}

static bool length_of(int fd, uint64_t *length)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return false;
    *length = info.st_size;
    return true;
}

static bool lengthen(int fd, uint64_t units)
{
    static const char zeros[512];
    for (ssize_t put; units; units -= put)
        if ((put = write(fd, zeros, jpi_min(units, sizeof zeros))) <= 0)
            return false;
    return true;
}

static bool is_within(int fd, uint64_t cap)
{
    struct census census;
    uint64_t length, now = time(NULL);
    if (pread(fd, &census, sizeof census, 0) != sizeof census || census.checksum != checksum_of(&census) ||
        !length_of(fd, &length))
        return false;
    uint64_t then = le64toh(census.seconds), counted = le64toh(census.length), bytes = le64toh(census.bytes);
    return jpi_max(now, then) - jpi_min(now, then) < CENSUS_LASTS_SECONDS && length >= counted &&
           bytes <= cap && length - counted <= (cap - bytes) / UNIT;
}

static void take_census(const char *directory, const char *path, uint64_t cap)
{
    struct stat info;
    if (stat(path, &info) == 0 && info.st_size > LONGEST_TALLY)
        unlink(path);
    struct census census = {0};
    struct jpi_cache_removed removed;
    uint64_t length = 0;
    int fd = open_tally(path, O_WRONLY);
    /* The census's own bytes would pass for entries. */
    bool measured = fd >= 0 && length_of(fd, &length) &&
                    (length >= sizeof census ||
                     (pwrite(fd, &census, sizeof census, 0) == sizeof census && length_of(fd, &length)));
    jpi_cache_tag(directory);
    /* Going well below the cap makes the next walk wait for many writes. */
    if (jpi_cache_shrink(directory, cap, cap - cap / 5, &removed) == 0 && measured) {
        census = (struct census){htole64(time(NULL)), htole64(length), htole64(removed.bytes_left), 0};
        census.checksum = checksum_of(&census);
        if (pwrite(fd, &census, sizeof census, 0) != sizeof census)
            unlink(path);
    }
    if (fd >= 0)
        close(fd);
}

void jpi_tally_add(const char *directory, uint64_t bytes, uint64_t cap)
{
    char path[PATH_MAX];
    if (!jpi_join(path, directory, JPI_TALLY))
        return;
    int fd = open_tally(path, O_RDWR | O_APPEND);
    bool within = fd >= 0 && lengthen(fd, jpi_divide_up(bytes, UNIT)) && is_within(fd, cap);
    if (fd >= 0)
        within &= close(fd) == 0;
    if (!within)
        take_census(directory, path, cap);
}
