/* Plain C, shared with the host library: what a radix sort keeps in scratch. It starts as zeros. */
#pragma once

enum { JP_MOST_PLANNED_PASSES = 16 };

/* How the keys spread over the digits of one place. */
struct jp_digit_spread {
    float largest_share;
    bool is_constant, is_flat;
};

/* Whether a pass that the host launches runs, after how many others, and on which digit. */
struct jp_radix_pass {
    unsigned char runs, turn, place;
};

struct jp_radix_plan {
    struct jp_digit_spread spreads[JP_MOST_PLANNED_PASSES];
    struct jp_radix_pass passes[JP_MOST_PLANNED_PASSES];
    /* If those sort only the top digits: how many bits lie below, and where the items are left. */
    unsigned unsorted_bits;
    bool in_spare;
};
