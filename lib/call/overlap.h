/* Whether two sequences in memory share a byte. */
#ifndef JPI_OVERLAP_H
#define JPI_OVERLAP_H

#include <stdbool.h>
#include <stdint.h>

/* At least one item, none of them past the ends of the address space. */
struct jpi_span {
    uint64_t address; /* of the first item */
    int64_t stride;
    uint64_t size, count;
};

bool jpi_spans_overlap(struct jpi_span a, struct jpi_span b);

#endif
