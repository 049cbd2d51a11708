/* Holds the rows written to $GFXSIM_COUNTERS against what the kernels of counters.hip must cost. */
#include "harness.h"
#include "t/tap.h"

enum { BLOCKS = 5, THREADS = 128, ITEMS = BLOCKS * THREADS, BYTES = 4 * ITEMS, LINE = 64 };

/* -1 if there is no such row or column. */
static long counter(const char *kernel, const char *column)
{
    char heading[1024] = "", row[1024] = "", *names = heading, *values = row;
    const char *path = getenv("GFXSIM_COUNTERS");
    FILE *file = path ? fopen(path, "r") : NULL;
    if (!file || !fgets(heading, sizeof heading, file))
        bail_out("nothing was written to $GFXSIM_COUNTERS");
    bool found = false;
    while (!found && fgets(row, sizeof row, file))
        found = strncmp(row, kernel, strlen(kernel)) == 0;
    fclose(file);
    while (found && names && values) {
        const char *value = strsep(&values, "\t\n");
        if (strcmp(strsep(&names, "\t\n"), column) == 0)
            return strtol(value, NULL, 10);
    }
    return -1;
}

int main(void)
{
    hipModule_t module = load_file("counters.hip");
    const long waves = ITEMS / wave_size();
    const struct expectation {
        const char *kernel, *column;
        long value;
    } expectations[] = {
        {"coalesced", "blocks", BLOCKS},
        {"coalesced", "threads", THREADS},
        {"coalesced", "bytes_read", BYTES},
        {"coalesced", "bytes_written", BYTES},
        {"coalesced", "transactions", 2 * BYTES / LINE},
        {"coalesced", "memory_instructions", 2 * waves},
        {"strided", "bytes_read", BYTES},
        {"strided", "transactions", ITEMS + BYTES / LINE},
        {"through_lds", "bytes_read", 0},
        {"through_lds", "lds_bytes", 2 * BYTES},
        {"through_lds", "lds_size", 4 * THREADS},
        {"through_scratch", "scratch_bytes", 2 * BYTES},
        {"eight_instructions", "instructions", 8 * waves},
        {"eight_instructions", "scalar_instructions", 3 * waves},
        {"eight_instructions", "vector_instructions", 4 * waves},
        {"eight_instructions", "lds_instructions", waves},
        {"eight_instructions", "vgprs", 21},
    };
    void *in = to_device(NULL, ITEMS * LINE), *out = to_device(NULL, BYTES);
    for (size_t i = 0; i < sizeof expectations / sizeof *expectations; i++) {
        const struct expectation *it = &expectations[i];
        launch(module, it->kernel, BLOCKS, THREADS, (void *[]){&in, &out});
        MUST(hipStreamSynchronize, NULL);
        long value = counter(it->kernel, it->column);
        if (!ok(value == it->value, "%s has %ld %s", it->kernel, it->value, it->column))
            diag("counted %ld", value);
    }
    return done_testing();
}
