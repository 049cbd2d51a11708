/* The modules that a context has loaded, each under its description's key. */
#ifndef JPI_MODULE_H
#define JPI_MODULE_H

#include "lib/jit/assertions.h"
#include "lib/jit/code.h"

struct jpi_module {
    uint64_t key[2];
    struct jpi_loaded_parts parts;
    void *kernels[JPI_MOST_KERNELS]; /* in the algorithm's order */
    void *stage_values, *save_count;
    struct jpi_code *code;
    uint64_t last_use;
    struct jpi_assertions assertions;
    bool captured; /* a graph may launch its kernels, so it stays until the context ends */
    UT_hash_handle hh;
};

struct jpi_modules {
    struct jpi_module *table;
    uint64_t uses, captured;
    bool may_have_failed; /* true of some module's assertions */
};

/* NULL if it is not loaded. */
const struct jpi_module *jpi_use_module(struct jpi_modules *modules,
                                        const struct jpi_description *description, bool capturing);
/* May unload others to make room. The device has been entered, and its stream is not being captured. */
jp_status jpi_add_module(struct jpi_modules *modules, const struct jpi_description *description,
                         const struct jpi_target *target, struct jpi_jit *jit, struct jpi_device *device,
                         const char *function, const struct jpi_module **added);
/* Fails for an assertion that has failed since the last time, after waiting for the device's stream. */
jp_status jpi_check_assertions(struct jpi_modules *modules, struct jpi_device *device);
void jpi_unload_modules(struct jpi_modules *modules, struct jpi_device *device);

#endif
