#undef _FORTIFY_SOURCE
#include "faults.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

struct faults faults;

static bool is_watched(const char *function, const char *path)
{
    if (!faults.function || (strcmp(faults.function, "any") != 0 && strcmp(faults.function, function) != 0))
        return false;
    const char *cache = getenv("JITPRIM_CACHE_DIR");
    return cache && strncmp(path, cache, strlen(cache)) == 0;
}

static bool fails(const char *function, const char *path)
{
    if (!is_watched(function, path))
        return false;
    if (++faults.calls == faults.fatal_call)
        raise(SIGKILL);
    if (faults.error)
        errno = faults.error;
    return faults.error;
}

static const char *path_of(int file, char path[PATH_MAX])
{
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    ssize_t length = faults.function ? REAL(readlink)(link, path, PATH_MAX - 1) : 0;
    path[length > 0 ? length : 0] = '\0';
    return path;
}
#define PATH_OF(file) path_of(file, (char[PATH_MAX]){0})

#define FAULTY(result, name, parameters, arguments, path, failure) \
    result name parameters \
    { \
        return fails(#name, path) ? (failure) : REAL(name) arguments; \
    }
/* clang-format off */
FAULTY(int, mkdir, (const char *path, mode_t mode), (path, mode), path, -1)
FAULTY(int, rmdir, (const char *path), (path), path, -1)
FAULTY(int, mkostemp, (char *path, int flags), (path, flags), path, -1)
FAULTY(int, rename, (const char *from, const char *to), (from, to), to, -1)
FAULTY(int, unlink, (const char *path), (path), path, -1)
FAULTY(int, symlink, (const char *text, const char *path), (text, path), path, -1)
FAULTY(ssize_t, readlink, (const char *path, char *text, size_t size), (path, text, size), path, -1)
FAULTY(ssize_t, read, (int file, void *bytes, size_t size), (file, bytes, size), PATH_OF(file), -1)
FAULTY(ssize_t, pwrite, (int file, const void *bytes, size_t size, off_t at), (file, bytes, size, at),
       PATH_OF(file), -1)
FAULTY(int, futimens, (int file, const struct timespec times[2]), (file, times), PATH_OF(file), -1)
FAULTY(int, close, (int file), (file), PATH_OF(file), -1)
FAULTY(struct dirent *, readdir, (DIR *listing), (listing), PATH_OF(dirfd(listing)), NULL)
/* clang-format on */

int open(const char *path, int flags, ...)
{
    va_list args;
    va_start(args, flags);
    int mode = flags & O_CREAT ? va_arg(args, int) : 0;
    va_end(args);
    return fails("open", path) ? -1 : REAL(open)(path, flags, mode);
}

ssize_t write(int file, const void *bytes, size_t size)
{
    const char *path = PATH_OF(file);
    if (is_watched("write", path) && faults.calls + 1 == faults.fatal_call)
        REAL(write)(file, bytes, size * faults.progress / 256);
    return fails("write", path) ? -1 : REAL(write)(file, bytes, size);
}

time_t time(time_t *also)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    now.tv_sec += faults.seconds_ahead;
    /* A test moves many processes' clocks at once, by a second for each byte of this file. */
    struct stat clock;
    const char *path = getenv("CLOCK_AHEAD");
    if (path && stat(path, &clock) == 0)
        now.tv_sec += clock.st_size;
    if (also)
        *also = now.tv_sec;
    return now.tv_sec;
}
