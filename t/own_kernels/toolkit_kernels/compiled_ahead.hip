// The toolkit's test kernels as ordinary HIP or CUDA, with the installed header and a block of three
// dimensions.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define RUNTIME(name) hip##name
#else
#define RUNTIME(name) cuda##name
#endif
#include <cstdio>
#include <jitprim.h>
#include <jitprim_device.h>

#define THREADS 72
#define ITEMS 2
#define LANES 8
#define WIDE 1
#include "checks.h"
#include "exchanges.h"
#include "intrinsics.h"
#include "scans.h"
#include "sorts.h"
#include "thread.h"
#include "transfers.h"

template <void Test(checker &)> __global__ void run(unsigned *results, item *memory)
{
    checker t{results, results + 1, memory};
    Test(t);
    t.finish();
}

int main()
{
    const struct {
        const char *name;
        void (*kernel)(unsigned *, item *);
    } tests[] = {{"intrinsics", run<test_intrinsics>}, {"thread", run<test_thread>},
                 {"transfers", run<test_transfers>},   {"exchanges", run<test_exchanges>},
                 {"scans", run<test_scans>},           {"sorts", run<test_sorts>}};
    unsigned *results = nullptr, failures = 0;
    item *memory = nullptr;
    if (RUNTIME(Malloc)(&results, 2 * sizeof *results) ||
        RUNTIME(Malloc)(&memory, (tile_items + 1) * sizeof *memory))
        return 2;
    for (const auto &test : tests) {
        unsigned seen[2] = {0, 0};
        void *arguments[] = {&results, &memory};
        bool ran =
            !RUNTIME(Memcpy)(results, seen, sizeof seen, RUNTIME(MemcpyHostToDevice)) &&
            !RUNTIME(LaunchKernel)((const void *)test.kernel, 1, dim3(4, 6, 3), arguments, 0, nullptr) &&
            !RUNTIME(Memcpy)(seen, results, sizeof seen, RUNTIME(MemcpyDeviceToHost));
        printf("%s.h: %u checks; the line that failed, if any: %u\n", test.name, seen[1], seen[0]);
        failures += !ran || seen[0] || seen[1] < THREADS;
    }
    return failures > 0;
}
