#include "bench/tables.h"

#include <algorithm>
#include <cstdio>
#include <stdexcept>

using Work = std::function<void()>;

/* The works take turns, so that a drifting clock rate treats them alike. */
static std::vector<double> median_times(const std::vector<Work> &works, int runs, double time(const Work &))
{
    std::vector<std::vector<double>> times(works.size());
    for (int run = 0; run < runs; run++)
        for (size_t i = 0; i < works.size(); i++)
            times[i].push_back(time(works[i]));
    std::vector<double> medians;
    for (std::vector<double> &series : times) {
        std::sort(series.begin(), series.end());
        medians.push_back(series[runs / 2]);
    }
    return medians;
}

static void measure_speed(Trial &trial, int runs)
{
    peer::Scratch scratch;
    trial.theirs(scratch);
    scratch.data = scratch.bytes ? trial.allocate(scratch.bytes) : nullptr;
    void *copy = trial.allocate(trial.input_bytes());
    std::vector<Work> works = {[&] { check(trial.ours()); }, [&] { trial.theirs(scratch); },
                               [&] { trial.copy_inputs(copy); }};
    for (const Work &warm_up : works)
        warm_up();
    trial.spoil_outputs();
    std::vector<double> times = median_times(works, runs, peer::device_microseconds);
    if (!trial.outputs_agree())
        throw std::runtime_error("the output differs from the peer's");
    double percent = 100.0 / static_cast<double>(trial.input_bytes());
    printf("%10.1f | %10.1f | %9.2f | %9.1f | %8.2f%% | %11.2f%% |", times[0], times[1], times[1] / times[0],
           times[2], percent * jp_scratch_size(trial.ctx), percent * scratch.bytes);
}

Table speed_table()
{
    return {"Times are in microseconds. A copy is of the input, and scratch is a share of the input. Outputs "
            "are\n"
            "checked against the peer's, bit for bit.",
            "      ours |       peer | peer/ours |      copy |   scratch | peer scratch |", measure_speed};
}

static double queueing_microseconds(const Work &work)
{
    peer::synchronize();
    return peer::host_microseconds(work);
}

static void measure_call_cost_on(void *stream, Trial &trial, uint64_t launches, int runs)
{
    const int batch = 32; /* few enough for the queue to hold, so that the host never waits */
    check(jp_set_stream(trial.ctx, stream));
    Work calls = [&] {
        for (int i = 0; i < batch; i++)
            check(trial.ours());
    };
    Work bare = [&] {
        for (uint64_t i = 0; i < batch * launches; i++)
            peer::launch_empty_kernel(stream);
    };
    calls();
    bare();
    std::vector<double> times = median_times({calls, bare}, runs, queueing_microseconds);
    printf(" %6.2f | %6.2f | %6.2f |", times[0] / batch, times[1] / batch, (times[0] - times[1]) / batch);
}

static void measure_call_cost(Trial &trial, int runs)
{
    static void *created = peer::create_stream();
    check(trial.ours());
    uint64_t before = jp_count(trial.ctx, JP_COUNT_LAUNCHES);
    check(trial.ours());
    uint64_t launches = jp_count(trial.ctx, JP_COUNT_LAUNCHES) - before;
    printf("%8d |", static_cast<int>(launches));
    measure_call_cost_on(nullptr, trial, launches, runs);
    measure_call_cost_on(created, trial, launches, runs);
}

Table call_cost_table()
{
    return {"The host's microseconds for a warm call, for as many bare launches of an empty kernel, and what "
            "the\n"
            "call adds: first on the default stream, then on a created one.",
            "launches |   call |   bare |  added |   call |   bare |  added |", measure_call_cost};
}
