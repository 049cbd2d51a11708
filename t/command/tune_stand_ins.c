/* The calls that `jitprim tune` times do the work of those that they stand for. */
#include "lib/call/call.h"
#include "t/harness/harness.h"
#include "tools/stand_in.h"

enum { N = 100003 };

static void run_stand_in(struct stand_in *stand_in, enum jpi_family family, unsigned size)
{
    MUST(stand_in_open(stand_in, ctx, (struct jpi_workload){family, size, 0}, N));
    MUST(stand_in_call(stand_in, ctx, true));
}

TEST(a_search_reads_nearly_all_its_bytes, ON_CPU)
{
    struct stand_in stand_in;
    uint64_t found;
    run_stand_in(&stand_in, JPI_FAMILY_FIND, 1);
    MUST(jp_download(ctx, &found, stand_in.out_count, sizeof found));
    stand_in_close(&stand_in, ctx);
    CHECK(found > N - N / 100 && found < N);
}

TEST(a_histogram_spreads_the_widest_numbers_over_its_bins, ON_CPU)
{
    struct stand_in stand_in;
    uint32_t counts[256];
    run_stand_in(&stand_in, JPI_FAMILY_HISTOGRAM, 16);
    MUST(jp_download(ctx, counts, stand_in.out_values, sizeof counts));
    stand_in_close(&stand_in, ctx);
    for (size_t bin = 0; bin < COUNT(counts); bin++)
        CHECK(counts[bin] > N / COUNT(counts) / 2);
}

TEST(a_sort_takes_the_settings_that_it_is_to_time, ON_CPU)
{
    static const struct jpi_workload sorts[] = {{JPI_FAMILY_MERGE_SORT, 4, 0},
                                                {JPI_FAMILY_RADIX_SORT, 32, 0}};
    for (size_t i = 0; i < COUNT(sorts); i++) {
        struct stand_in stand_in;
        run_stand_in(&stand_in, sorts[i].family, sorts[i].item_size);
        stand_in_close(&stand_in, ctx);
        SAME(ctx->workspace->workload.family, sorts[i].family);
        SAME(ctx->workspace->workload.item_size, sorts[i].item_size);
    }
}
