/* A code object's metadata, read through comgr. */
#ifndef GFXSIM_METADATA_H
#define GFXSIM_METADATA_H

#include "kernel.h"

struct metadata {
    char *isa;
    struct kernel *kernels;
    size_t kernel_count;
};

/* False if it is missing or incomplete. Clear it either way. */
bool metadata_read(struct metadata *metadata, const void *image, size_t size);
void metadata_clear(struct metadata *metadata);

#endif
