/* The cpu device's memory and modules, which are shared objects. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/backend/cpu/launch.h"
#include "lib/backend/cpu/levels.h"
#include "lib/backend/cpu/pool.h"
#include "lib/backend/once.h"
#include "lib/base/environment.h"

enum { CACHE_LINE_BYTES = 128 };

static jp_status allocate(struct jpi_device *device, void **memory, size_t bytes)
{
    if (posix_memalign(memory, 256, bytes) != 0)
        return jpi_fail(JP_ERROR_MEMORY, "allocating failed on %s: out of memory", device->name);
    return JP_OK;
}

static jp_status release(struct jpi_device *device, void *memory)
{
    (void)device;
    free(memory);
    return JP_OK;
}

static jp_status copy(struct jpi_device *device, void *to, const void *from, size_t bytes)
{
    (void)device;
    memmove(to, from, bytes);
    return JP_OK;
}

/* dlopen takes a path that it has seen for the same library, and descriptors' numbers come round again.
 * So each path also spells a serial number, in steps that lead nowhere. */
static void unique_path(struct jpi_buffer *path, int fd)
{
    static _Atomic uint64_t loads;
    char process[32] = "";
    /* Not "self", which a debugger would take for itself. */
    jpi_print(path, "/proc/%s/fd/",
              readlink("/proc/self", process, sizeof process - 1) > 0 ? process : "self");
    for (uint64_t serial = atomic_fetch_add(&loads, 1); serial; serial /= 2)
        jpi_print(path, "%s", serial % 2 ? "./" : ".//");
    jpi_print(path, "%d", fd);
}

/* perf and the sanitizers read a module's names from its file, perhaps after the process has ended. */
static int open_lasting_file(struct jpi_buffer *path)
{
    jpi_print(path, "%s/jitprim-XXXXXX.so", jpi_environment("TMPDIR", "/tmp"));
    return path->failed ? -1 : mkostemps(path->data, strlen(".so"), O_CLOEXEC);
}

static bool is_for_debugging(void)
{
    const char *flags = jpi_environment("JITPRIM_CXXFLAGS", "");
    return strncmp(flags, "-g", strlen("-g")) == 0 || strstr(flags, " -g");
}

/* Otherwise from memory, so that neither the cache nor TMPDIR has to allow executing. */
static jp_status open_module(struct jpi_device *device, const struct jpi_buffer *code, void **module)
{
    struct jpi_buffer path = {0};
    int fd = is_for_debugging() ? open_lasting_file(&path) : memfd_create("jitprim", MFD_CLOEXEC);
    if (!is_for_debugging())
        unique_path(&path, fd);
    jp_status status = JP_OK;
    if (path.failed)
        status = jpi_out_of_memory();
    else if (fd < 0 || write(fd, code->data, code->size) != (ssize_t)code->size)
        status = jpi_fail(JP_ERROR_DEVICE, "loading kernels failed on %s: %s", device->name, strerror(errno));
    else if (!(*module = dlopen(path.data, RTLD_NOW)))
        status = jpi_fail(JP_ERROR_DEVICE, "loading kernels failed on %s: %s", device->name, dlerror());
    if (fd >= 0)
        close(fd);
    jpi_buffer_free(&path);
    return status;
}

static jp_status find_symbol(struct jpi_device *device, void *module, const char *name, void **symbol)
{
    *symbol = dlsym(module, name);
    return *symbol ? JP_OK
                   : jpi_fail(JP_ERROR_DEVICE, "finding a kernel failed on %s: %s", device->name, dlerror());
}

/* A loaded module belongs to one context, so it runs one launch at a time. */
static jp_status give_shared_memory(struct jp_cpu_module *module, unsigned seats)
{
    size_t align = module->shared_align > CACHE_LINE_BYTES ? module->shared_align : CACHE_LINE_BYTES;
    module->shared_bytes = (module->shared_bytes + align - 1) & -align;
    module->running = jpi_running_thread;
    module->seats = seats;
    module->run_tasks = jpi_run_tasks;
    return posix_memalign((void **)&module->shared, align, seats * module->shared_bytes) ? jpi_out_of_memory()
                                                                                         : JP_OK;
}

static jp_status load(struct jpi_device *device, const struct jpi_buffer *code, void **module)
{
    unsigned seats = jpi_pool_start();
    void *variable;
    jpi_hold_forks();
    jp_status status = open_module(device, code, module);
    if (!status && ((status = find_symbol(device, *module, "jp_module", &variable)) ||
                    (status = give_shared_memory(variable, seats))))
        dlclose(*module);
    jpi_allow_forks();
    return status;
}

static void unload(struct jpi_device *device, void *module)
{
    (void)device;
    jpi_hold_forks();
    free(((struct jp_cpu_module *)dlsym(module, "jp_module"))->shared);
    dlclose(module);
    jpi_allow_forks();
}

static const struct jpi_runtime runtime = {
    jpi_enter_nothing, jpi_leave_nothing, allocate, release, copy, copy, load, unload,
    find_symbol,       jpi_cpu_launch,    NULL};

jp_status jpi_cpu_open(struct jpi_device *device, unsigned wave_size)
{
    unsigned threads;
    const struct jpi_cpu_level *level;
    jp_status status;
    if ((status = jpi_choose_cpu_level(&level)) || (status = jpi_pool_configure(&threads)) ||
        (status = jpi_prepare_launches()))
        return status;
    *device = (struct jpi_device){.runtime = &runtime, .host_threads = threads};
    /* Fibers gain little from vectors, and at the lowest level one entry serves every node. */
    jpi_cpu_target(&device->target, (wave_size == 1 ? level : jpi_cpu_levels)->name, wave_size);
    const char *mode = wave_size == 1 ? "" : wave_size == 32 ? ":wave32" : ":wave64";
    snprintf(device->name, sizeof device->name, "cpu%s (%s, %u thread%s)", mode, device->target.name, threads,
             threads == 1 ? "" : "s");
    return JP_OK;
}
