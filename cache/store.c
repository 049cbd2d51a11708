/* An entry is DIRECTORY/cc/CONTENT-PRODUCER.jpk, with the key in hex and cc its first two digits. The
 * file is the bytes and then a trailer, in the host's byte order. */
#include "cache/store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/hash.h"

enum { FORMAT_VERSION = 1 };

struct trailer {
    struct jpi_store_key key;
    uint64_t size;
    uint64_t checksum[2]; /* XXH3-128 of the bytes */
    uint64_t version;
    char magic[8];
};

static struct trailer trailer_for(const struct jpi_store_key *key, const void *bytes, size_t size)
{
    XXH128_hash_t checksum = XXH3_128bits(bytes, size);
    return (struct trailer){*key, size, {checksum.high64, checksum.low64}, FORMAT_VERSION, "jitprim"};
}

static bool entry_path(char path[PATH_MAX], const char *directory, const struct jpi_store_key *key,
                       const char *suffix)
{
    return snprintf(path, PATH_MAX, "%s/%02x/%016" PRIx64 "%016" PRIx64 "-%016" PRIx64 "%s", directory,
                    (unsigned)(key->content[0] >> 56), key->content[0], key->content[1], key->producer,
                    suffix) < PATH_MAX;
}

bool jpi_store_is_private(const char *directory)
{
    struct stat info;
    if (stat(directory, &info) != 0)
        return true;
    /* Many systems give each user a group of their own, and let the group write. */
    bool own_group = info.st_gid == getegid() && info.st_gid == info.st_uid;
    return (info.st_uid == geteuid() || info.st_uid == 0) &&
           !(info.st_mode & (own_group ? S_IWOTH : S_IWOTH | S_IWGRP));
}

enum jpi_store_result jpi_store_read(const char *directory, const struct jpi_store_key *key,
                                     struct jpi_buffer *bytes)
{
    char path[PATH_MAX];
    if (!entry_path(path, directory, key, ".jpk") || !jpi_append_file(bytes, path)) {
        jpi_buffer_free(bytes);
        return JPI_STORE_ABSENT;
    }
    if (bytes->size >= sizeof(struct trailer)) {
        bytes->size -= sizeof(struct trailer);
        struct trailer expected = trailer_for(key, bytes->data, bytes->size);
        if (memcmp(&expected, bytes->data + bytes->size, sizeof expected) == 0)
            return JPI_STORE_HIT;
    }
    jpi_buffer_free(bytes);
    return JPI_STORE_DAMAGED;
}

/* A failure here shows when the file is made. Entries are code, so the directories are private. */
static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

int jpi_store_write(const char *directory, const struct jpi_store_key *key, const void *bytes, size_t size)
{
    char path[PATH_MAX], temporary[PATH_MAX];
    if (!entry_path(path, directory, key, ".jpk") || !entry_path(temporary, directory, key, ".tmp-XXXXXX"))
        return ENAMETOOLONG;
    make_parents(path);
    int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return errno;
    struct trailer trailer = trailer_for(key, bytes, size);
    errno = ENOSPC; /* a short write sets none */
    bool written =
        write(fd, bytes, size) == (ssize_t)size && write(fd, &trailer, sizeof trailer) == sizeof trailer;
    if (close(fd) == 0 && written && rename(temporary, path) == 0)
        return 0;
    int error = errno;
    unlink(temporary);
    return error;
}
