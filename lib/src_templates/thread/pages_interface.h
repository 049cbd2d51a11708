/* Plain C, shared with the host library: where a merge in place puts its pages. */
#pragma once

enum {
    JP_MOST_PAGES = 256,
    /* Merged items free as many pages as they fill, but for this many: the one being read in each run, and
     * the one that the runs share. */
    JP_LAGGING_PAGES = 3
};

/* Pages from JP_MOST_PAGES up are spare ones, in scratch. */
struct jp_page_plan {
    unsigned homes[JP_MOST_PAGES]; /* where each page of the result is written at first */
    unsigned move_count;
    struct jp_page_move {
        unsigned from, to, page; /* that page of the result goes from one to the other */
    } moves[JP_MOST_PAGES * 3 / 2];
};
