/* What the emulator's test programs share. They run under with-gfx, which preloads the runtime. */
#ifndef GFXSIM_HARNESS_H
#define GFXSIM_HARNESS_H

#include "../hip/api.h"

/* A function of the runtime, as in HIP(hipFree)(pointer). */
#define HIP(name) ((__typeof__(name) *)runtime_function(#name))
void *runtime_function(const char *name);

/* Bails out unless the call succeeds. */
#define MUST(name, ...) must(#name, HIP(name)(__VA_ARGS__))
void must(const char *name, hipError_t status);

/* The code object that hipRTC makes of a file in this directory, to be freed. A NULL target is the current
 * device's. */
void *compile_file(const char *name, const char *target);
/* The same, loaded for the rest of the run. */
hipModule_t load_file(const char *name);

unsigned wave_size(void);
void *to_device(const void *bytes, size_t size);
/* Also frees the device's copy. */
void from_device(void *bytes, void *device_bytes, size_t size);
/* Queues the kernel on the null stream. */
void launch(hipModule_t module, const char *kernel, unsigned blocks, unsigned threads, void **arguments);

#endif
