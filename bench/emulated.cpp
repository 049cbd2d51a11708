/* What jitprim's kernels and rocPRIM's cost, as counted by the emulator. Run by `make bench-emulated`. */
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>

#include "bench/trial.h"

/* Past the size at which rocPRIM's sort turns from merging to radix passes. */
static const int items = 1 << 21;

using Counters = std::map<std::string, double>;

struct Cost {
    int launches = 0;
    Counters total, busiest;
};

static Cost read_cost(const char *path)
{
    std::ifstream file(path);
    std::string heading;
    std::getline(file, heading);
    Cost cost;
    for (std::string row; std::getline(file, row); cost.launches++) {
        std::istringstream names(heading), values(row);
        Counters launch;
        for (std::string name, value; names >> name && values >> value;)
            cost.total[name] += launch[name] = strtod(value.c_str(), nullptr);
        if (launch["instructions"] > cost.busiest["instructions"])
            cost.busiest = launch;
    }
    return cost;
}

static Cost cost_of(const std::function<void()> &work, const char *path)
{
    peer::synchronize();
    remove(path);
    work();
    peer::synchronize();
    return read_cost(path);
}

static void print_cost(const char *row, const char *side, Cost cost, double wave_size)
{
    Counters &total = cost.total, &busiest = cost.busiest;
    printf("| %-38s | %-7s | %8d", row, side, cost.launches);
    for (const char *unit : {"", "vector_", "scalar_", "lds_", "memory_"})
        printf(" | %6.1f", total[unit + std::string("instructions")] * wave_size / items);
    printf(" | %6.2f | %6.1f | %5.0f | %5.0f | %8.0f | %5.0f | %6.0f |\n",
           (total["bytes_read"] + total["bytes_written"]) / items, total["transactions"] * 64 / items,
           busiest["vgprs"], busiest["sgprs"], busiest["lds_size"], busiest["scratch_size"],
           busiest["vgpr_spills"] + busiest["sgpr_spills"]);
    fflush(stdout);
}

static void measure(const Row &row, const char *path)
{
    Trial trial(items);
    row.set_up(trial);
    peer::Scratch scratch = trial.peer_scratch();
    check(trial.ours()); /* a first call also prepares the scratch */
    trial.spoil_outputs();
    if (trial.restore)
        trial.restore();
    Cost ours = cost_of([&] { check(trial.ours()); }, path);
    Cost theirs = trial.theirs ? cost_of([&] { trial.theirs(scratch); }, path) : Cost{};
    if (!trial.outputs_agree())
        throw std::runtime_error(std::string(row.name) + ": the output differs from rocPRIM's");
    print_cost(row.name, "jitprim", ours, jp_wave_size(trial.ctx));
    if (theirs.launches) /* the peer of a copy is the runtime's, which is no kernel here */
        print_cost("", "rocPRIM", theirs, jp_wave_size(trial.ctx));
}

int main(int argc, char **argv)
{
    const char *path = getenv("GFXSIM_COUNTERS");
    if (!path || argc > 2) {
        fprintf(stderr, "usage: GFXSIM_COUNTERS=SCRATCH_FILE with-gfx gfx90a %s [TEXT]\n", argv[0]);
        return 2;
    }
    try {
        Trial holds_device_open(items);
        printf(
            "Device: %s. n = %d. Outputs are checked against rocPRIM's, bit for bit.\n"
            "Instructions are per item, as one lane sees them. Bytes are per item: those that lanes ask of\n"
            "global memory, then those of the 64-byte lines touched. The rest describe the busiest "
            "kernel.\n\n"
            "| %-38s |         | launches | instr. | vector | scalar |    LDS | memory |  bytes |  lines | "
            "VGPRs "
            "| SGPRs | LDS size | stack | spills |\n"
            "|-|-|-|-|-|-|-|-|-|-|-|-|-|-|-|\n",
            jp_device_name(holds_device_open.ctx), items, "");
        for (const Row &row : all_rows())
            if (argc == 1 ? !row.uniform : std::string(row.name).find(argv[1]) != std::string::npos)
                measure(row, path);
    } catch (const std::exception &error) {
        fprintf(stderr, "%s: %s\n", argv[0], error.what());
        return 1;
    }
}
