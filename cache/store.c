#include "cache/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cache/layout.h"
#include "cache/tally.h"

static bool is_private(const struct stat *info)
{
    /* Many systems give each user a group of their own, and let the group write. */
    bool own_group = info->st_gid == getegid() && info->st_gid == info->st_uid;
    return (info->st_uid == geteuid() || info->st_uid == 0) &&
           !(info->st_mode & (own_group ? S_IWOTH : S_IWOTH | S_IWGRP));
}

bool jpi_store_is_private(const char *directory)
{
    struct stat info;
    return stat(directory, &info) != 0 || is_private(&info);
}

/* The open file is what is judged, so that swapping a directory above it gains nothing. */
static enum jpi_store_result read_whole(int fd, enum jpi_store_access access, struct jpi_buffer *bytes)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return JPI_STORE_UNREADABLE;
    if (!S_ISREG(info.st_mode) || info.st_size > JPI_LARGEST_ENTRY)
        return JPI_STORE_DAMAGED;
    if (access == JPI_STORE_USE && !is_private(&info))
        return JPI_STORE_EXPOSED;
    if (!jpi_extend(bytes, info.st_size))
        return errno = ENOMEM, JPI_STORE_UNREADABLE;
    for (size_t done = 0; done < bytes->size;) {
        ssize_t got = read(fd, bytes->data + done, bytes->size - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return got ? JPI_STORE_UNREADABLE : JPI_STORE_DAMAGED;
        done += got > 0 ? got : 0;
    }
    return JPI_STORE_HIT;
}

enum jpi_store_result jpi_store_read(const char *directory, const struct jpi_store_key *key,
                                     enum jpi_store_access access, struct jpi_entry *entry,
                                     struct jpi_buffer *bytes)
{
    char path[PATH_MAX];
    *bytes = (struct jpi_buffer){0};
    /* O_NONBLOCK, so that a FIFO in the file's place cannot hang us. */
    int fd = jpi_file_path(path, directory, key, JPI_ENTRY_SUFFIX)
                 ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                 : -1;
    if (fd < 0)
        return errno == ENOENT || errno == ENOTDIR ? JPI_STORE_ABSENT : JPI_STORE_UNREADABLE;
    enum jpi_store_result result = read_whole(fd, access, bytes);
    int error = errno;
    if (result == JPI_STORE_HIT &&
        (!jpi_entry_decode(entry, bytes->data, bytes->size) || memcmp(&entry->key, key, sizeof *key) != 0))
        result = JPI_STORE_DAMAGED;
    if (result != JPI_STORE_HIT)
        jpi_buffer_free(bytes);
    else if (access == JPI_STORE_USE)
        futimens(fd, NULL);
    close(fd);
    errno = error;
    return result;
}

static int by_value(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

size_t jpi_store_compilers(const char *directory, const struct jpi_store_key *key, uint64_t *compilers,
                           size_t most)
{
    char path[PATH_MAX];
    DIR *listing = jpi_content_path(path, directory, key) ? opendir(path) : NULL;
    if (!listing)
        return 0;
    size_t count = 0;
    for (const struct dirent *file; count < most && (file = readdir(listing));)
        count += jpi_read_file_name(file->d_name, &compilers[count]) == JPI_ENTRY_FILE;
    closedir(listing);
    qsort(compilers, count, sizeof *compilers, by_value); /* so that every node chooses alike */
    return count;
}

static int create_temporary(char *path, const void *unused)
{
    (void)unused;
    memset(path + strlen(path) - 6, 'X', 6);
    return mkostemp(path, O_CLOEXEC);
}

static int write_whole(int fd, const struct jpi_buffer *bytes)
{
    for (size_t done = 0; done < bytes->size;) {
        ssize_t put = write(fd, bytes->data + done, bytes->size - done);
        if (put == 0 || (put < 0 && errno != EINTR))
            return put ? errno : ENOSPC;
        done += put > 0 ? put : 0;
    }
    return 0;
}

/* No fsync: what a crash of the machine leaves fails its checksum. */
static int publish(const char *directory, const struct jpi_store_key *key, const struct jpi_buffer *bytes)
{
    char path[PATH_MAX], temporary[PATH_MAX];
    if (!jpi_file_path(path, directory, key, JPI_ENTRY_SUFFIX) ||
        !jpi_file_path(temporary, directory, key, JPI_TEMPORARY_SUFFIX "XXXXXX"))
        return errno;
    int fd = jpi_create_below(temporary, create_temporary, NULL);
    if (fd < 0)
        return errno;
    int error = write_whole(fd, bytes);
    if (close(fd) != 0 && !error)
        error = errno;
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

int jpi_store_write(const char *directory, const struct jpi_entry *entry, uint64_t cap)
{
    struct jpi_buffer bytes = {0};
    jpi_entry_encode(&bytes, entry);
    int error = bytes.failed ? ENOMEM
                : bytes.size > cap || bytes.size > JPI_LARGEST_ENTRY
                    ? EFBIG
                    : publish(directory, &entry->key, &bytes);
    if (!error)
        jpi_tally_add(directory, bytes.size, cap);
    jpi_buffer_free(&bytes);
    return error;
}
