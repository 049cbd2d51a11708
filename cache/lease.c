/* A lease is a symbolic link, since making one is atomic on NFS too, text and all. The text is "MACHINE
 * PROCESS SECONDS". A stale lease is not removed, which two processes might do to each other's, but succeeded
 * by the one with the next number. A holder renews its lease by renaming a new link over it. */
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
#include "lib/base/thread.h"

enum {
    MOST_LEASES = 9,
    RENEWAL = MOST_LEASES, /* the number of a link that is not in place yet */
    LASTS_SECONDS = 30,
    RENEWED_AFTER_SECONDS = 5,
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

static uint64_t seconds_from(uint64_t then)
{
    uint64_t now = time(NULL);
    return now > then ? now - then : then - now;
}

/* By the holder's clock and ours, since a file server's is more often wrong. */
static bool is_live(const char *text, uint64_t machine)
{
    char *rest;
    uint64_t holders_machine = strtoull(text, &rest, 16), process = strtoull(rest, &rest, 10),
             then = strtoull(rest, &rest, 10);
    if (*rest || process == 0 || process > INT_MAX || seconds_from(then) > LASTS_SECONDS)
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

static bool write_link(struct jpi_lease *lease, char *path)
{
    char text[TEXT_ROOM];
    lease->written = time(NULL);
    snprintf(text, sizeof text, "%" PRIx64 " %ld %" PRIu64, lease->machine, (long)getpid(), lease->written);
    return jpi_create_below(path, create_link, text) == 0;
}

static void renew(struct jpi_lease *lease)
{
    char renewal[PATH_MAX], path[PATH_MAX];
    if (!lease_path(renewal, lease, RENEWAL) || !lease_path(path, lease, lease->held - 1))
        return;
    unlink(renewal); /* which an earlier holder may have left */
    if (write_link(lease, renewal) && rename(renewal, path) != 0)
        unlink(renewal);
}

/* It looks at the clock often, since that may jump. It stops when its process does, and the lease then ends.
 */
static void *keep_renewing(void *pointer)
{
    struct jpi_lease *lease = pointer;
    struct timespec next;
    do {
        if (seconds_from(lease->written) >= RENEWED_AFTER_SECONDS)
            renew(lease);
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_sec++;
    } while (sem_timedwait(&lease->dropped, &next) != 0);
    return NULL;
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
static bool try_to_take(struct jpi_lease *lease, int *awaited)
{
    char path[PATH_MAX], text[TEXT_ROOM];
    for (int number = 0; number < MOST_LEASES; number++) {
        if (!lease_path(path, lease, number))
            return false;
        ssize_t length = readlink(path, text, sizeof text - 1);
        if (length >= 0) {
            text[length] = '\0';
            if (!is_live(text, lease->machine))
                continue;
            *awaited = number;
            return true;
        }
        /* If the holder left no entry, taking turns would only make all wait to fail in the same way. */
        if (errno != ENOENT || number <= *awaited)
            return false;
        if (write_link(lease, path)) {
            lease->held = number + 1;
            return false;
        }
        *awaited = number;
        return errno == EEXIST;
    }
    lease->held = MOST_LEASES; /* all are stale, and will go when we are done */
    return false;
}

void jpi_lease_take(struct jpi_lease *lease, const char *directory, const struct jpi_store_key *key,
                    uint64_t patience)
{
    *lease = (struct jpi_lease){.directory = directory, .key = *key, .machine = this_machine()};
    double started = 0;
    for (int awaited = -1, before = -1; try_to_take(lease, &awaited); before = awaited) {
        if (awaited > before)
            started = jpi_milliseconds();
        double waited = jpi_milliseconds() - started;
        if (waited / 1000 > (double)patience)
            return;
        /* A tenth of the wait so far: prompt after a short compile, and few requests during a long one. */
        double pause = 5 + waited / 10;
        usleep(1000 * (pause < LONGEST_PAUSE_MS ? pause : LONGEST_PAUSE_MS));
        lease->waited = true;
        refresh(lease);
    }
    lease->renewing = lease->held && sem_init(&lease->dropped, 0, 0) == 0 &&
                      jpi_start_thread(&lease->renewer, keep_renewing, lease);
}

void jpi_lease_drop(struct jpi_lease *lease)
{
    if (lease->renewing) {
        sem_post(&lease->dropped);
        pthread_join(lease->renewer, NULL);
        sem_destroy(&lease->dropped);
        lease->renewing = false;
    }
    char path[PATH_MAX];
    for (int number = 0; number < lease->held && lease_path(path, lease, number); number++) {
        unlink(path);
        if (number + 1 == lease->held)
            jpi_remove_parent_if_empty(path);
    }
    lease->held = 0;
}
