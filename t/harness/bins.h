/* A histogram's bins on the host, with samples to try them and a plain C reference. */
#ifndef HARNESS_BINS_H
#define HARNESS_BINS_H

#include <jitprim.h>

struct bins {
    const jp_type *type; /* of samples and edges */
    size_t count;
    void *edges; /* count + 1; even bins of floats have only the first and the last */
    bool even;
};

/* Ranges of any width, up to the whole type's. Integer edges are exact. */
struct bins random_even_bins(const jp_type *type, size_t count);
struct bins random_edges(const jp_type *type, size_t count); /* some neighbours are equal */
void *upper_of(const struct bins *bins);

enum skew { ALL_OVER, FEW_VALUES, ONE_VALUE, SKEW_COUNT };
/* On edges, just below them, and of any bits at all. */
void *random_samples(const struct bins *bins, size_t n, enum skew skew);
void *counts_of(const struct bins *bins, const void *samples, size_t n, const jp_type *count_type);

#endif
