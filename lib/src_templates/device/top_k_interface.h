/* Plain C, shared with the host library. */
#pragma once

enum {
    JP_LONGEST_FOR_TOP_K = 0x7fffffff /* segment, whose offsets take 32 bits */
};

/* A segment that several blocks share. Each has a copy in the list of pieces, from `first` on. */
struct jp_cut {
    unsigned long segment, place; /* of its entries in the pool */
    unsigned first, pieces;       /* no pieces in an unused slot */
    unsigned long passed;         /* counted in the first copy */
};
