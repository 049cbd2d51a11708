/* How each family of GPUs departs from its vendor's tunings, which the algorithms hold. */
#ifndef JPI_GPU_FAMILIES_H
#define JPI_GPU_FAMILIES_H

struct jpi_gpu_family {
    const char *architecture;  /* how its names start */
    unsigned resident_threads; /* that a compute unit can hold */
    unsigned tile_halvings;    /* of tiles that pass through shared memory, where there is less of it */
};

const struct jpi_gpu_family *jpi_gpu_family_of(const char *architecture);

#endif
