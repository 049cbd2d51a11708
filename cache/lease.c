/* A lease is a symbolic link, since making one is atomic on NFS too, text and all. The text is "MACHINE
 * PROCESS SECONDS". A stale lease is not removed, which two processes might do to each other's, but succeeded
 * by the one with the next number. */
#include "cache/lease.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cache/layout.h"
#include "lib/base/hash.h"
#include "lib/base/log.h"

enum {
    MOST_LEASES = 10,
    LASTS_SECONDS = 30,
    LONGEST_WAIT_MS = 60000,
    LONGEST_PAUSE_MS = 200,
    TEXT_ROOM = 80
};

/* The same for all processes whose numbers mean the same, and 0 if that cannot be told. */
static uint64_t this_machine(void)
{
    char boot[64];
    struct stat numbering;
    int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    ssize_t length = read(fd, boot, sizeof boot);
    close(fd);
    return length > 0 && stat("/proc/self/ns/pid", &numbering) == 0
               ? XXH3_64bits_withSeed(boot, length, numbering.st_ino)
               : 0;
}

/* By the holder's clock and ours, since a file server's is more often wrong. */
static bool is_live(const char *text, uint64_t machine)
{
    char *rest;
    uint64_t holders_machine = strtoull(text, &rest, 16), process = strtoull(rest, &rest, 10),
             then = strtoull(rest, &rest, 10), now = time(NULL);
    if (*rest || process == 0 || process > INT_MAX || (now > then ? now - then : then - now) > LASTS_SECONDS)
        return false;
    return !machine || holders_machine != machine || kill((pid_t)process, 0) == 0 || errno != ESRCH;
}

static bool lease_path(char path[PATH_MAX], const struct jpi_lease *lease, int number)
{
    char suffix[32];
    snprintf(suffix, sizeof suffix, JPI_LEASE_SUFFIX "%d", number);
    return jpi_file_path(path, lease->directory, &lease->key, suffix);
}

static int create_link(char *path, const void *text)
{
    return symlink(text, path);
}

/* An NFS client trusts what it remembers of a directory's names, until the directory is opened. */
static void refresh(const struct jpi_lease *lease)
{
    char path[PATH_MAX];
    int fd = jpi_content_path(path, lease->directory, &lease->key)
                 ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                 : -1;
    if (fd >= 0)
        close(fd);
}

/* Gives whether to go on waiting. `*awaited` is the number of the lease that we wait for, or -1. */
static bool try_to_take(struct jpi_lease *lease, uint64_t machine, int *awaited)
{
    char path[PATH_MAX], text[TEXT_ROOM];
    for (int number = 0; number < MOST_LEASES; number++) {
        if (!lease_path(path, lease, number))
            return false;
        ssize_t length = readlink(path, text, sizeof text - 1);
        if (length >= 0) {
            text[length] = '\0';
            if (!is_live(text, machine))
                continue;
            *awaited = number;
            return true;
        }
        /* If the holder left no entry, taking turns would only make all wait to fail in the same way. */
        if (errno != ENOENT || number <= *awaited)
            return false;
        snprintf(text, sizeof text, "%" PRIx64 " %ld %lld", machine, (long)getpid(), (long long)time(NULL));
        if (jpi_create_below(path, create_link, text) == 0) {
            lease->held = number + 1;
            return false;
        }
        *awaited = number;
        return errno == EEXIST;
    }
    lease->held = MOST_LEASES; /* all are stale, and will go when we are done */
    return false;
}

void jpi_lease_take(struct jpi_lease *lease, const char *directory, const struct jpi_store_key *key)
{
    *lease = (struct jpi_lease){.directory = directory, .key = *key};
    uint64_t machine = this_machine();
    double started = jpi_milliseconds(), waited;
    int awaited = -1;
    while (try_to_take(lease, machine, &awaited) &&
           (waited = jpi_milliseconds() - started) < LONGEST_WAIT_MS) {
        /* A tenth of the wait so far: prompt after a short compile, and few requests during a long one. */
        double pause = 5 + waited / 10;
        usleep(1000 * (pause < LONGEST_PAUSE_MS ? pause : LONGEST_PAUSE_MS));
        lease->waited = true;
        refresh(lease);
    }
}

void jpi_lease_drop(struct jpi_lease *lease)
{
    char path[PATH_MAX];
    for (int number = 0; number < lease->held && lease_path(path, lease, number); number++) {
        unlink(path);
        if (number + 1 == lease->held)
            jpi_remove_parent_if_empty(path);
    }
    lease->held = 0;
}
