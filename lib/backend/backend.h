/* A back end is a compiler and a runtime, each behind a small table. */
#ifndef JPI_BACKEND_H
#define JPI_BACKEND_H

#include <limits.h>

#include "lib/base/error.h"

/* Which platform header the kernels use, and which rows of a tuning table apply. */
enum jpi_platform { JPI_AMD, JPI_NVIDIA, JPI_SERIAL, JPI_FIBERS };

struct jpi_target {
    const struct jpi_compiler *compiler;
    enum jpi_platform platform;
    unsigned wave_size;
    char name[64]; /* "gfx90a:sramecc+:xnack-", "sm_90", "x86-64-v3" */
};

struct jpi_compiler_files {
    char main[PATH_MAX], helper[PATH_MAX]; /* only hipRTC has a helper, comgr */
};

struct jpi_compiler {
    const char *name;
    /* Both end with NULL: all that compile passes besides the target, and the environment's variables that
     * change its output. */
    const char *const *options, *const *variables;
    /* Neither loads the compiler, and both give JP_ERROR_COMPILE if there is none. */
    jp_status (*locate)(struct jpi_compiler_files *files);
    jp_status (*identify)(uint64_t *identity); /* tells its files from any other's */
    /* Takes the files that locate gave, perhaps in another process. If the source is at fault, `log` is not
     * empty. */
    jp_status (*compile)(const struct jpi_compiler_files *files, const char *source,
                         const struct jpi_target *target, struct jpi_buffer *code, struct jpi_buffer *log);
};

/* Each fills in a target from its name, or refuses the name. */
jp_status jpi_amd_target(struct jpi_target *target, const char *name);
jp_status jpi_nvidia_target(struct jpi_target *target, const char *name);
jp_status jpi_gpu_target(struct jpi_target *target, const char *name); /* either of those */
jp_status jpi_cpu_target(struct jpi_target *target, const char *level, unsigned wave_size);
/* The vector level below this one, whose code a processor also runs, or NULL. */
const char *jpi_lower_cpu_level(const char *level);
/* With no features, as a tuning file names it: "gfx90a", "sm_90", "cpu:wave32". */
void jpi_architecture_of(const struct jpi_target *target, char architecture[32]);

struct jpi_device {
    const struct jpi_runtime *runtime;
    struct jpi_target target;
    char name[384];
    void *stream;
    unsigned host_threads; /* that a cpu kernel may use */

    /* The runtime's own. */
    const struct jpi_gpu_api *api;
    int ordinal, callers_ordinal;
    void *context, *event;
    bool switched;
};

/* A kernel takes one argument, by value. It is read before launch returns. */
struct jpi_launch {
    void *kernel;
    jp_dim grid; /* with no 0, and fewer than 2^32 blocks */
    uint32_t threads, wave_size;
    void *argument;
    bool follows_own; /* the stream's latest work is a launch of the same call */
};

static inline uint64_t jpi_volume(jp_dim dim)
{
    return (uint64_t)dim.x * dim.y * dim.z;
}

/* For kernels with blocks of many threads, which on the plain CPU run as fibers. */
struct jpi_target jpi_block_target(const struct jpi_device *device);

/* Every other call stands between enter and leave, which puts the caller's current device back. */
struct jpi_runtime {
    jp_status (*enter)(struct jpi_device *device);
    void (*leave)(struct jpi_device *device);

    jp_status (*allocate)(struct jpi_device *device, void **memory, size_t bytes);
    jp_status (*release)(struct jpi_device *device, void *memory);
    jp_status (*upload)(struct jpi_device *device, void *to, const void *from, size_t bytes);   /* waits */
    jp_status (*download)(struct jpi_device *device, void *to, const void *from, size_t bytes); /* waits */

    /* The code's bytes must outlive the module. */
    jp_status (*load)(struct jpi_device *device, const struct jpi_buffer *code, void **module);
    void (*unload)(struct jpi_device *device, void *module);
    jp_status (*find_kernel)(struct jpi_device *device, void *module, const char *name, void **kernel);
    jp_status (*launch)(struct jpi_device *device, const struct jpi_launch *launch);

    const struct jpi_streams *streams; /* NULL where work is done when its call returns */
};

/* In HIP and CUDA alike, one handle for a different stream in each thread. */
#define JPI_STREAM_PER_THREAD ((void *)2)
/* In both, another name for NULL. It never reaches a runtime, since HIP may take it for an address. */
#define JPI_STREAM_LEGACY ((void *)1)

struct jpi_streams {
    jp_status (*wait_for_stream)(struct jpi_device *device);
    jp_status (*wait_for_device)(struct jpi_device *device);
    jp_status (*is_capturing)(struct jpi_device *device, bool *capturing);
    /* mark notes how far `stream` has been filled; follow_mark holds the device's stream until then. While a
     * capture forbids either, it does nothing and gives JP_ERROR_UNSUPPORTED. */
    jp_status (*mark)(struct jpi_device *device, void *stream);
    jp_status (*follow_mark)(struct jpi_device *device);
    void (*drop_mark)(struct jpi_device *device);
};

static inline jp_status jpi_is_capturing(struct jpi_device *device, bool *capturing)
{
    *capturing = false;
    return device->runtime->streams ? device->runtime->streams->is_capturing(device, capturing) : JP_OK;
}

/* Takes the names that jp_context_create takes. A device holds nothing that needs closing but its mark. */
jp_status jpi_device_open(struct jpi_device *device, const char *name);
jp_status jpi_hip_open(struct jpi_device *device, int ordinal);
jp_status jpi_cuda_open(struct jpi_device *device, int ordinal);
jp_status jpi_cpu_open(struct jpi_device *device, unsigned wave_size);
jp_status jpi_compile_only_open(struct jpi_device *device, const char *target);
/* Turns an open device into the one that a stream belongs to, where their targets can differ. */
jp_status jpi_follow_stream(struct jpi_device *device, void *stream);

/* enter and leave for runtimes that have no current device. */
jp_status jpi_enter_nothing(struct jpi_device *device);
void jpi_leave_nothing(struct jpi_device *device);

#endif
