/* The modules that a context has loaded, each under its description's key. */
#ifndef JPI_MODULE_H
#define JPI_MODULE_H

#include "lib/jit/code.h"
#include "lib/jit/table.h"

struct jpi_module {
    uint64_t key[2];
    void *handle;
    void *kernels[JPI_MOST_KERNELS]; /* in the algorithm's order */
    void *stage_values;
    UT_hash_handle hh;
};

const struct jpi_module *jpi_find_module(struct jpi_module *modules,
                                         const struct jpi_description *description);
/* The device has been entered. */
jp_status jpi_add_module(struct jpi_module **modules, const struct jpi_description *description,
                         struct jpi_jit *jit, struct jpi_device *device, const char *what,
                         const struct jpi_module **added);
void jpi_unload_modules(struct jpi_module **modules, struct jpi_device *device);

#endif
