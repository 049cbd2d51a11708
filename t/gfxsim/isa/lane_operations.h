/* What vector instructions compute in each lane, apart from masks and modifiers. */
#ifndef GFXSIM_LANE_OPERATIONS_H
#define GFXSIM_LANE_OPERATIONS_H

#include "instruction.h"

/* Lanes are worked on in groups of a fixed size, so that the compiler can vectorize the loops. */
enum { GROUP = 32 };

/* The bits of a comparison's condition. */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };

struct lane_inputs {
    const uint32_t *low[3], *high[3];
    uint32_t mask;
    unsigned first_lane, condition;
};

enum lane_shape {
    SHAPE_PLAIN = 0,
    SHAPE_FLAG_OUT = 1,    /* gives a mask too */
    SHAPE_ACCUMULATES = 2, /* the result register is the third source */
    SHAPE_READS_VCC = 4,   /* without naming it */
};

struct lane_operation {
    const char *name;
    /* Computes every lane of a group, active or not, and gives their flags. */
    uint32_t (*compute)(const struct lane_inputs *in, uint32_t *restrict low, uint32_t *restrict high);
    enum type result, source[3];
    enum lane_shape shape;
};

extern const uint32_t lane_bit[GROUP];

const struct lane_operation *find_lane_operation(const char *name);

#endif
