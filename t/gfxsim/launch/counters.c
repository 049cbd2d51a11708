#include "../base/settings.h"
#include "../base/stop.h"
#include "../isa/program.h"
#include "launch.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>

/* Locked, since several processes may share the file. */
static FILE *open_report(const char *path)
{
    FILE *file = fopen(path, "ae");
    if (!file || flock(fileno(file), LOCK_EX) != 0)
        stop("cannot write %s: %m", path);
    return file;
}

static void close_report(FILE *file, const char *path)
{
    if (fclose(file) != 0)
        stop("cannot write %s: %m", path);
}

void listing_write(const struct kernel *kernel)
{
    FILE *file = open_report(settings()->listing_path);
    fprintf(file, "%s:\n", kernel->name);
    program_list(kernel->program, file);
    close_report(file, settings()->listing_path);
}

static uint64_t waits;

void counters_note_wait(void)
{
    waits++;
}

void counters_write(const struct launch *launch, const struct counters *counters)
{
    const struct kernel *kernel = launch->kernel;
    const uint64_t *by_unit = counters->instructions;
    const struct {
        const char *name;
        uint64_t value;
    } columns[] = {
        {"blocks", volume(launch->blocks)},
        {"threads", volume(launch->threads)},
        {"instructions",
         by_unit[UNIT_SCALAR] + by_unit[UNIT_VECTOR] + by_unit[UNIT_LDS] + by_unit[UNIT_MEMORY]},
        {"scalar_instructions", by_unit[UNIT_SCALAR]},
        {"vector_instructions", by_unit[UNIT_VECTOR]},
        {"lds_instructions", by_unit[UNIT_LDS]},
        {"memory_instructions", by_unit[UNIT_MEMORY]},
        {"bytes_read", counters->bytes_read},
        {"bytes_written", counters->bytes_written},
        {"transactions", counters->transactions},
        {"lds_bytes", counters->lds_bytes},
        {"scratch_bytes", counters->scratch_bytes},
        {"vgprs", kernel->vgprs},
        {"agprs", kernel->agprs},
        {"sgprs", kernel->sgprs},
        {"lds_size", kernel->descriptor.lds_size + launch->dynamic_lds},
        {"scratch_size", kernel->descriptor.scratch_size},
        {"vgpr_spills", kernel->vgpr_spills},
        {"sgpr_spills", kernel->sgpr_spills},
        {"waits", waits},
    };
    const size_t count = sizeof columns / sizeof *columns;

    FILE *file = open_report(settings()->counters_path);
    if (fseek(file, 0, SEEK_END) == 0 && ftell(file) == 0) {
        fputs("kernel\ttarget", file);
        for (size_t i = 0; i < count; i++)
            fprintf(file, "\t%s", columns[i].name);
        fputc('\n', file);
    }
    fprintf(file, "%s\t%s", kernel->name, kernel->target->processor);
    for (size_t i = 0; i < count; i++)
        fprintf(file, "\t%" PRIu64, columns[i].value);
    fputc('\n', file);
    close_report(file, settings()->counters_path);
}
