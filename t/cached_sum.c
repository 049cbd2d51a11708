/* For t/cache.sh: sums 1, 2 and 3 on the default device, and prints the sum and where its kernel came from.
 *
 * Usage: cached_sum [FUNCTION ERROR]
 * FUNCTION (open, mkdir, mkostemp, write, close or rename) then fails on the cache's files with ERROR. That
 * is the name of an errno value, or KILL1, KILL2 ... to die at that call. */
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <jitprim.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static const char *faulty_function = "", *fault;
static int faults;

static bool fails(const char *function, const char *path)
{
    const char *cache = getenv("JITPRIM_CACHE_DIR");
    if (strcmp(function, faulty_function) != 0 || !cache || strncmp(path, cache, strlen(cache)) != 0)
        return false;
    faults++;
    if (strncmp(fault, "KILL", 4) == 0)
        return strtol(fault + 4, NULL, 10) == faults && raise(SIGKILL);
    errno = strcmp(fault, "ESTALE") == 0   ? ESTALE
            : strcmp(fault, "EBUSY") == 0  ? EBUSY
            : strcmp(fault, "ENOSPC") == 0 ? ENOSPC
                                           : EROFS;
    return true;
}

static bool fails_on_file(const char *function, int file)
{
    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 && fails(function, path);
}

int open(const char *path, int flags, ...)
{
    va_list args;
    va_start(args, flags);
    int mode = flags & O_CREAT ? va_arg(args, int) : 0;
    va_end(args);
    return fails("open", path) ? -1 : REAL(open)(path, flags, mode);
}

int mkdir(const char *path, mode_t mode)
{
    return fails("mkdir", path) ? -1 : REAL(mkdir)(path, mode);
}

int mkostemp(char *path, int flags)
{
    return fails("mkostemp", path) ? -1 : REAL(mkostemp)(path, flags);
}

ssize_t write(int file, const void *bytes, size_t size)
{
    return fails_on_file("write", file) ? -1 : REAL(write)(file, bytes, size);
}

int close(int file)
{
    return fails_on_file("close", file) ? -1 : REAL(close)(file);
}

int rename(const char *from, const char *to)
{
    return fails("rename", to) ? -1 : REAL(rename)(from, to);
}

static bool has_loaded(const char *name)
{
    char line[PATH_MAX + 128];
    bool found = false;
    FILE *maps = fopen("/proc/self/maps", "re");
    while (maps && fgets(line, sizeof line, maps))
        found |= strstr(line, name) != NULL;
    if (maps)
        fclose(maps);
    return found;
}

int main(int argc, char **argv)
{
    if (argc == 3)
        faulty_function = argv[1], fault = argv[2];
    jp_context *ctx;
    int32_t sum = 0;
    jp_status status = jp_context_create(&ctx, NULL);
    if (!status)
        status = jp_reduce(ctx, jp_counting(1, JP_I32), jp_result(&sum, JP_I32), 3, JP_SUM, JP_NONE);
    if (status)
        printf("%s: %s\n", jp_status_name(status), jp_last_error());
    else
        printf("%d, %" PRIu64 " compiled, %" PRIu64 " from disk%s%s\n", sum, jp_count(ctx, JP_COUNT_COMPILES),
               jp_count(ctx, JP_COUNT_DISK_HITS), faults ? ", despite faults" : "",
               has_loaded("libamd_comgr") || has_loaded("libnvrtc") ? ", compiler loaded" : "");
    jp_context_destroy(ctx);
    return 0;
}
