/* Tells with-gfx whether the ROCm in use knows every target in $GFXSIM_TARGETS. */
#include "base/comgr.h"
#include "base/target.h"

#include <stdio.h>

enum { EXIT_SKIP = 77 };

int main(void)
{
    const struct target *targets[MAX_DEVICES];
    int count = targets_from_environment(targets);
    for (int i = 0; i < count; i++) {
        char isa[128];
        amd_comgr_metadata_node_t metadata;
        snprintf(isa, sizeof isa, ISA_PREFIX "%s", targets[i]->id);
        if (comgr()->get_isa_metadata(isa, &metadata) != AMD_COMGR_STATUS_SUCCESS) {
            fprintf(stderr, "with-gfx: this ROCm does not know %s; set ROCM_PATH to a newer one\n",
                    targets[i]->processor);
            return EXIT_SKIP;
        }
        comgr()->destroy_metadata(metadata);
    }
    return 0;
}
