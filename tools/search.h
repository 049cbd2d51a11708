/* The search for a workload's fastest settings: from the defaults, to the best of their neighbours, and on.
 */
#ifndef SEARCH_H
#define SEARCH_H

#include "lib/config/config.h"

struct search_result {
    struct jpi_config best; /* if the defaults stay, only the earlier settings that are not searched */
    double default_microseconds, best_microseconds;
    unsigned timed, wrong; /* candidates */
};

/* Searches on n items until nothing near is faster, or until `deadline`, in jpi_milliseconds. The `earlier`
 * settings, which may be none, are the first that it tries. Complains of any candidate whose output differs
 * from the defaults'. */
jp_status search(struct search_result *result, jp_context *ctx, const char *device,
                 struct jpi_workload workload, const struct jpi_config *earlier, size_t n, double deadline);

#endif
