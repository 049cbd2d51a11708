/* Segmented reductions and scans on the CPU. */
#include "lib/algorithms/cpu/segmented.h"

#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/src_templates/cpu/segments_interface.h"
#include "lib/src_templates/device/segments_interface.h"

static const struct jpi_algorithm algorithm = {"cpu/segments.h", {JPI_KERNEL(combine_groups)}};

void jpi_combine_segments_on_cpu(struct jpi_call *call, const struct jpi_segmented *work,
                                 enum jpi_family family)
{
    jpi_use_cpu_algorithm(call, &algorithm, (struct jpi_workload){family, work->total->size, 0});
    JPI_PASS_SETTINGS(call, segments, .scans = work->scans);
    uint64_t count = work->segments.count, columns = jpi_pass_by_rows(call, work).columns;
    if (jpi_prepare(call))
        JPI_LAUNCH(call, combine_groups, count > 0, .n = call->n, .count = count, .columns = columns);
}
