/* The GPUs that can be emulated. */
#ifndef GFXSIM_TARGET_H
#define GFXSIM_TARGET_H

#include <stdbool.h>
#include <stddef.h>

#define ISA_PREFIX "amdgcn-amd-amdhsa--"

enum { MAX_DEVICES = 16 };

struct target {
    const char *processor;
    const char *id; /* with its features, as a card reports it */
    int generation, minor;
    unsigned wave_size;
    int l2_bytes;
    bool packs_thread_ids; /* x, y and z share v0 */
    bool sets_up_scratch;  /* the hardware does, so the kernel is passed no offset */
};

/* Fills in one target for each name in GFXSIM_TARGETS and gives their number. Stops on an unknown name. */
int targets_from_environment(const struct target *targets[MAX_DEVICES]);

/* Whether code built for an id such as "gfx90a" or "gfx90a:xnack+" may run on the target. */
bool target_accepts(const struct target *target, const char *id);

#endif
