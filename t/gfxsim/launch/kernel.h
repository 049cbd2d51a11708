/* What a code object says of one kernel. */
#ifndef GFXSIM_KERNEL_H
#define GFXSIM_KERNEL_H

#include "../base/target.h"

#include <stdint.h>

/* The 64 bytes from which the hardware starts a kernel. */
struct descriptor {
    uint32_t lds_size, scratch_size, argument_size, reserved0;
    int64_t entry_offset;
    uint8_t reserved1[20];
    uint32_t resources3, resources1, resources2;
    uint16_t properties, preloaded_arguments;
    uint32_t reserved2;
};
_Static_assert(sizeof(struct descriptor) == 64, "the layout is the hardware's");

/* The first seven properties ask for scalar registers, which are given in this order. */
enum property {
    WANTS_SCRATCH_BUFFER = 1 << 0,
    WANTS_PACKET = 1 << 1,
    WANTS_QUEUE = 1 << 2,
    WANTS_ARGUMENTS = 1 << 3,
    WANTS_DISPATCH_ID = 1 << 4,
    WANTS_FLAT_SCRATCH = 1 << 5,
    WANTS_SCRATCH_SIZE = 1 << 6,
    IS_WAVE32 = 1 << 10,
    HAS_DYNAMIC_STACK = 1 << 11,
};

struct argument {
    char *kind; /* such as "by_value" or "hidden_block_count_x" */
    uint32_t offset, size;
};

struct kernel {
    char *name, *symbol;
    struct argument *arguments;
    size_t argument_count;
    uint32_t argument_size, max_threads;
    uint32_t vgprs, agprs, sgprs, vgpr_spills, sgpr_spills;

    struct descriptor descriptor;
    uint64_t descriptor_address;
    struct program *program; /* NULL once the code object is unloaded */
    const struct target *target;
    int device;
};

static inline unsigned kernel_wave_size(const struct kernel *kernel)
{
    return kernel->descriptor.properties & IS_WAVE32 ? 32 : 64;
}

#endif
