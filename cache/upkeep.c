#include "cache/upkeep.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cache/layout.h"

#define NANOSECONDS INT64_C(1000000000)
enum { LEFTOVER_LASTS_SECONDS = 3600 };

#define TAG "CACHEDIR.TAG"
static const char tag_text[] = "Signature: 8a477f597d28d172789f06886806bc55\n"
                               "# jitprim's compiled kernels. See https://bford.info/cachedir/\n";

enum level { SHARDS, CONTENTS, FILES };

struct walk {
    void (*visit)(const struct jpi_cache_file *file, void *user);
    void *user;
    bool removes_empty_directories;
    int error;
    struct jpi_store_key key;
};

/* Others remove files meanwhile, which NFS reports as ESTALE. */
static bool is_gone(int error)
{
    return error == ENOENT || error == ESTALE;
}

static void note_error(int *first)
{
    if (!*first && !is_gone(errno))
        *first = errno;
}

static void visit_file(struct walk *walk, const char *path, enum jpi_file_kind kind)
{
    struct stat info;
    if (lstat(path, &info) != 0) {
        note_error(&walk->error);
    } else if (kind == JPI_LEASE_FILE ? S_ISLNK(info.st_mode) : S_ISREG(info.st_mode)) {
        struct jpi_cache_file file = {path, walk->key, kind == JPI_ENTRY_FILE, info.st_size, 0};
        if (__builtin_mul_overflow(info.st_mtim.tv_sec, NANOSECONDS, &file.used) ||
            __builtin_add_overflow(file.used, info.st_mtim.tv_nsec, &file.used))
            file.used = 0;
        walk->visit(&file, walk->user);
    }
}

static void walk_directory(struct walk *walk, const char *directory, enum level level)
{
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing) {
        if (errno != ENOTDIR && errno != ELOOP)
            note_error(&walk->error);
        if (fd >= 0)
            close(fd);
        return;
    }
    char path[PATH_MAX];
    bool has_files = false;
    for (const struct dirent *each; errno = 0, (each = readdir(listing));) {
        const char *name = each->d_name;
        enum jpi_file_kind kind = JPI_FOREIGN_FILE;
        bool ours = level == SHARDS     ? jpi_is_shard_name(name)
                    : level == CONTENTS ? jpi_read_content_name(name, strrchr(directory, '/') + 1, &walk->key)
                                        : (kind = jpi_read_file_name(name, &walk->key.compiler));
        has_files |= ours && level == FILES;
        if (ours && !jpi_join(path, directory, name))
            note_error(&walk->error);
        else if (ours && level == FILES)
            visit_file(walk, path, kind);
        else if (ours)
            walk_directory(walk, path, level + 1);
    }
    note_error(&walk->error);
    closedir(listing);
    if (walk->removes_empty_directories && !has_files)
        rmdir(directory);
}

static int walk_cache(const char *directory, struct walk walk)
{
    char path[PATH_MAX];
    if (!jpi_join(path, directory, JPI_LAYOUT))
        return errno;
    walk_directory(&walk, path, SHARDS);
    return walk.error;
}

int jpi_cache_walk(const char *directory, void (*visit)(const struct jpi_cache_file *file, void *user),
                   void *user)
{
    return walk_cache(directory, (struct walk){.visit = visit, .user = user});
}

struct sweep {
    struct jpi_cache_removed *removed;
    struct jpi_buffer entries; /* a struct jpi_cache_file each, without its path */
    int64_t now;
    int error;
};

/* Gives whether it is gone, at our hands or another's. */
static bool remove_file(struct sweep *sweep, const struct jpi_cache_file *file)
{
    if (unlink(file->path) != 0) {
        note_error(&sweep->error);
        return is_gone(errno);
    }
    jpi_remove_parent_if_empty(file->path);
    sweep->removed->entries += file->is_entry;
    sweep->removed->leftovers += !file->is_entry;
    sweep->removed->bytes += file->bytes;
    return true;
}

static void gather(const struct jpi_cache_file *file, void *user)
{
    struct sweep *sweep = user;
    if (file->is_entry) {
        sweep->removed->bytes_left += file->bytes;
        jpi_append(&sweep->entries, file, sizeof *file);
    } else if (llabs(sweep->now - file->used / NANOSECONDS) > LEFTOVER_LASTS_SECONDS) {
        remove_file(sweep, file);
    }
}

static int by_use(const void *a, const void *b)
{
    const struct jpi_cache_file *first = a, *second = b;
    return first->used != second->used ? (first->used > second->used) - (first->used < second->used)
                                       : memcmp(&first->key, &second->key, sizeof first->key);
}

static void evict(struct sweep *sweep, const char *directory, uint64_t cap, uint64_t goal)
{
    struct jpi_cache_file *files = (struct jpi_cache_file *)sweep->entries.data;
    size_t count = sweep->entries.size / sizeof *files;
    uint64_t *left = &sweep->removed->bytes_left;
    char path[PATH_MAX];
    qsort(files, count, sizeof *files, by_use);
    for (size_t i = 0; i < count && (i + 1 < count ? goal : cap) < *left; i++) {
        struct jpi_cache_file file = files[i];
        file.path = path;
        if (jpi_file_path(path, directory, &file.key, JPI_ENTRY_SUFFIX) && remove_file(sweep, &file))
            *left -= file.bytes;
    }
}

int jpi_cache_shrink(const char *directory, uint64_t cap, uint64_t goal, struct jpi_cache_removed *removed)
{
    *removed = (struct jpi_cache_removed){0};
    struct sweep sweep = {.removed = removed, .now = time(NULL)};
    int error = walk_cache(directory, (struct walk){gather, &sweep, .removes_empty_directories = true});
    if (sweep.entries.failed)
        error = ENOMEM;
    else if (sweep.entries.data && removed->bytes_left > cap)
        evict(&sweep, directory, cap, goal);
    jpi_buffer_free(&sweep.entries);
    return error ? error : sweep.error;
}

int jpi_cache_prune(const char *directory, uint64_t cap, struct jpi_cache_removed *removed)
{
    return jpi_cache_shrink(directory, cap, cap, removed);
}

static void remove_any(const struct jpi_cache_file *file, void *user)
{
    struct sweep *sweep = user;
    if (!remove_file(sweep, file) && file->is_entry)
        sweep->removed->bytes_left += file->bytes;
}

static void remove_our_tag(const char *directory)
{
    char path[PATH_MAX];
    struct jpi_buffer text = {0};
    if (jpi_join(path, directory, TAG) && jpi_append_file(&text, path) && strcmp(text.data, tag_text) == 0)
        unlink(path);
    jpi_buffer_free(&text);
}

int jpi_cache_clear(const char *directory, struct jpi_cache_removed *removed)
{
    *removed = (struct jpi_cache_removed){0};
    struct sweep sweep = {.removed = removed};
    char path[PATH_MAX];
    struct stat info;
    if (jpi_join(path, directory, JPI_LAYOUT) && lstat(path, &info) == 0 && S_ISDIR(info.st_mode)) {
        remove_our_tag(path);
        if (jpi_join(path, directory, JPI_TALLY) && unlink(path) != 0)
            note_error(&sweep.error);
    }
    int error = walk_cache(directory, (struct walk){remove_any, &sweep, .removes_empty_directories = true});
    remove_our_tag(directory);
    return error ? error : sweep.error;
}

static bool holds_only_ours(const char *directory)
{
    DIR *listing = opendir(directory);
    bool ours = listing;
    for (const struct dirent *each; ours && (each = readdir(listing));)
        ours = strcmp(each->d_name, ".") == 0 || strcmp(each->d_name, "..") == 0 ||
               strcmp(each->d_name, TAG) == 0 ||
               strncmp(each->d_name, JPI_ANY_LAYOUT, strlen(JPI_ANY_LAYOUT)) == 0;
    if (listing)
        closedir(listing);
    return ours;
}

void jpi_cache_tag(const char *directory)
{
    char path[PATH_MAX];
    struct stat info;
    /* Beside the user's own files, a tag would keep those out of backups too. */
    if (!jpi_join(path, directory, holds_only_ours(directory) ? TAG : JPI_LAYOUT "/" TAG) ||
        (lstat(path, &info) == 0 && info.st_size > 0))
        return;
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    if (fd < 0)
        return;
    bool written = write(fd, tag_text, strlen(tag_text)) == (ssize_t)strlen(tag_text);
    if (close(fd) != 0 || !written)
        unlink(path);
}
