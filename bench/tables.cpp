#include "bench/tables.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <future>
#include <map>
#include <stdexcept>
#include <string>

using Work = std::function<void()>;

/* The works take turns, so that a drifting clock rate treats them alike. */
static std::vector<double> median_times(const std::vector<Work> &works, int runs,
                                        const std::function<double(const Work &)> &time)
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

struct Speed {
    double ours, copy, floor, theirs; /* microseconds; 0 without a peer */
    double bytes_moved, scratch, their_scratch;
};

/* Compiling takes no turn at the device. */
static void load_kernels(Trial &trial)
{
    check(jp_set_reserving(trial.ctx, true));
    check(trial.ours());
    check(jp_set_reserving(trial.ctx, false));
}

static Speed run_trial(const Row &row, int n, int runs)
{
    Trial trial(n);
    row.set_up(trial);
    load_kernels(trial);
    Turn turn;
    peer::Scratch scratch = trial.peer_scratch();
    void *copy = trial.allocate(trial.input_bytes());
    std::vector<Work> works = {[&] { check(trial.ours()); }, [&] { trial.copy_inputs(copy); }};
    if (trial.theirs)
        works.emplace_back([&] { trial.theirs(scratch); });
    auto time = [&](const Work &work) {
        if (trial.restore)
            trial.restore();
        return peer::device_microseconds(work);
    };
    median_times(works, 1, time);
    trial.spoil_outputs();
    std::vector<double> times = median_times(works, runs, time);
    if (trial.restore) { /* which may have undone the last results */
        trial.restore();
        for (const Work &work : works)
            work();
    }
    if (!trial.outputs_agree())
        throw std::runtime_error("the output differs from the peer's");
    auto input_bytes = static_cast<double>(trial.input_bytes());
    auto bytes_moved = static_cast<double>(trial.bytes_moved());
    return {times[0],
            times[1],
            times[1] * bytes_moved / (2 * input_bytes),
            trial.theirs ? times[2] : 0,
            bytes_moved,
            static_cast<double>(jp_scratch_size(trial.ctx)) / input_bytes,
            static_cast<double>(scratch.bytes) / input_bytes};
}

/* A row that others are compared with runs once. */
static Speed speed_of(const Row &row, int n, int runs)
{
    static std::mutex lock;
    static std::map<std::pair<std::string, int>, std::shared_future<Speed>> measured;
    std::unique_lock<std::mutex> locked(lock);
    std::shared_future<Speed> speed =
        measured.try_emplace({row.name, n}, std::async(std::launch::deferred, run_trial, row, n, runs))
            .first->second;
    locked.unlock();
    return speed.get();
}

/* Empty where it does not apply. */
static std::string cell(bool applies, int width, int decimals, double value, const char *unit = "")
{
    char text[64];
    snprintf(text, sizeof text, "%*.*f%s", width - static_cast<int>(strlen(unit)), decimals, value, unit);
    return (applies ? text : std::string(width, ' ')) + " |";
}

static std::string measure_speed(const Row &row, int n, int runs)
{
    Speed speed = speed_of(row, n, runs);
    Speed uniform = row.uniform ? speed_of(row_named(row.uniform), n, runs) : speed;
    bool has_peer = speed.theirs > 0;
    return cell(true, 10, 1, speed.ours) + cell(has_peer, 11, 1, speed.theirs) +
           cell(has_peer, 10, 2, speed.theirs / speed.ours) + cell(true, 10, 1, speed.copy) +
           cell(true, 10, 1, speed.floor) + cell(true, 10, 2, 100 * speed.scratch, "%") +
           cell(has_peer, 13, 2, 100 * speed.their_scratch, "%") +
           cell(row.uniform, 6, 2, speed.ours / speed.bytes_moved / (uniform.ours / uniform.bytes_moved));
}

Table speed_table()
{
    return {
        "Times are in microseconds. A copy is of the input, and scratch is a share of the input.\n"
        "The floor is reading the input and writing the output once, at the copy's rate.\n"
        "Shape is our time per byte read and written, over that on uniform data.\n"
        "Outputs are checked against the peer's, or against a plain loop's where there is no peer.",
        "      ours |       peer | peer/ours |      copy |     floor |   scratch | peer scratch | shape |",
        measure_speed};
}

static double queueing_microseconds(const Work &work)
{
    peer::synchronize();
    return peer::host_microseconds(work);
}

static std::string measure_call_cost_on(void *stream, Trial &trial, uint64_t launches, int runs)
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
    return cell(true, 7, 2, times[0] / batch) + cell(true, 7, 2, times[1] / batch) +
           cell(true, 7, 2, (times[0] - times[1]) / batch);
}

static std::string measure_call_cost(const Row &row, int n, int runs)
{
    Turn turn;
    static void *created = peer::create_stream();
    Trial trial(n);
    row.set_up(trial);
    check(trial.ours());
    uint64_t before = jp_count(trial.ctx, JP_COUNT_LAUNCHES);
    check(trial.ours());
    uint64_t launches = jp_count(trial.ctx, JP_COUNT_LAUNCHES) - before;
    std::string cells = cell(true, 8, 0, static_cast<double>(launches)) +
                        measure_call_cost_on(nullptr, trial, launches, runs);
    return cells + measure_call_cost_on(created, trial, launches, runs);
}

Table call_cost_table()
{
    return {"The host's microseconds for a warm call, for as many bare launches of an empty kernel, and what "
            "the\n"
            "call adds: first on the default stream, then on a created one.",
            "launches |   call |   bare |  added |   call |   bare |  added |", measure_call_cost};
}
