#include "lib/record/record_file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/environment.h"
#include "lib/base/hash.h"
#include "lib/base/log.h"
#include "lib/jit/table.h"

static int open_for_appending(const char *path)
{
    return open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
}

jp_status jpi_record_open(char **path)
{
    const char *name = jpi_environment("JITPRIM_RECORD", NULL);
    *path = NULL;
    if (!name)
        return JP_OK;
    struct stat info;
    int file = open_for_appending(name);
    bool is_special = file >= 0 && fstat(file, &info) == 0 && !S_ISREG(info.st_mode);
    if (file >= 0 && close(file) == 0 && !is_special && (*path = realpath(name, NULL)))
        return JP_OK;
    return jpi_fail(errno == ENOMEM ? JP_ERROR_MEMORY : JP_ERROR_ARGUMENT,
                    "JITPRIM_RECORD is '%s', which cannot be appended to: %s", name,
                    is_special ? "it is no regular file" : strerror(errno));
}

/* Hashes of the descriptions that this process has recorded, and of the lines that it has written. A line may
 * stand for several descriptions, since those differ from context to context. */
static struct known {
    XXH128_hash_t hash;
    UT_hash_handle hh;
} * all_known;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* never held while a file is waited for */

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

static XXH128_hash_t hash_for(const char *path, const void *bytes, size_t size)
{
    return XXH3_128bits_withSeed(bytes, size, XXH3_64bits(path, strlen(path)));
}

static bool is_known(XXH128_hash_t hash)
{
    struct known *known;
    take_lock();
    HASH_FIND(hh, all_known, &hash, sizeof hash, known);
    drop_lock();
    return known;
}

/* Without memory, a line is only repeated. */
static void make_known(XXH128_hash_t hash)
{
    struct known *known = malloc(sizeof *known);
    if (!known)
        return;
    known->hash = hash;
    take_lock();
    HASH_ADD(hh, all_known, hash, sizeof hash, known);
    bool added = known->hh.tbl;
    drop_lock();
    if (!added)
        free(known);
}

/* On NFS, only a lock keeps two nodes from appending at one place. This kind keeps threads apart too. Where
 * there are no locks, or the holder is stuck, O_APPEND has to do. */
static void try_to_lock(int file)
{
    const uint64_t patience_nanoseconds = 10000000000;
    uint64_t deadline = jpi_nanoseconds() + patience_nanoseconds;
    while (fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
           (errno == EAGAIN || errno == EACCES) && jpi_nanoseconds() < deadline)
        usleep(2000);
}

/* These give an errno value. */
static int append(int file, const struct jpi_buffer *line)
{
    char last;
    off_t size = lseek(file, 0, SEEK_END);
    size_t skipped = size <= 0 || pread(file, &last, 1, size - 1) != 1 || last == '\n';
    ssize_t written = write(file, line->data + skipped, line->size - skipped);
    return written < 0 ? errno : (size_t)written < line->size - skipped ? ENOSPC : 0;
}

static int append_once(const char *path, const struct jpi_buffer *line)
{
    int file = open_for_appending(path), error = 0;
    if (file < 0)
        return errno;
    try_to_lock(file);
    XXH128_hash_t hash = hash_for(path, line->data, line->size);
    if (!is_known(hash) && !(error = append(file, line)))
        make_known(hash);
    fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK}); /* a fork may have a copy of the file */
    return close(file) != 0 && !error ? errno : error;
}

bool jpi_record_has(const char *path, const struct jpi_record_key *key)
{
    return is_known(hash_for(path, key, sizeof *key));
}

int jpi_record_append(const char *path, const struct jpi_record_key *key, const struct jpi_buffer *line)
{
    int error = line->failed ? ENOMEM : append_once(path, line);
    if (!error)
        make_known(hash_for(path, key, sizeof *key));
    return error;
}
