#include "lib/config/gpu_families.h"

#include <string.h>

/* The first that matches counts. NVIDIA's tunings fill an H100's 228 KiB of shared memory, and AMD's suit the
 * 64 KiB that a compute unit has in GCN, CDNA and RDNA alike. */
static const struct jpi_gpu_family families[] = {
    {"sm_75", 1024, 1}, /* Turing, 64 KiB */
    {"sm_7", 2048, 1},  /* Volta, 96 KiB */
    {"sm_80", 2048, 0}, /* A100, 164 KiB */
    {"sm_87", 1536, 0}, /* Orin, 164 KiB */
    {"sm_8", 1536, 1},  /* other Ampere, and Ada, 100 KiB */
    {"sm_11", 1536, 0}, /* Thor, 228 KiB */
    {"sm_12", 1536, 1}, /* Blackwell for desktops, 100 KiB */
    {"", 2048, 0},      /* Hopper, Blackwell for servers, and AMD */
};

const struct jpi_gpu_family *jpi_gpu_family_of(const char *architecture)
{
    const struct jpi_gpu_family *family = families;
    while (strncmp(architecture, family->architecture, strlen(family->architecture)) != 0)
        family++;
    return family;
}
