/* A row of the benchmark is a function that sets up a trial: the data, our call and the peer's. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include <cstdint>
#include <functional>
#include <jitprim.h>
#include <vector>

#include "bench/peers/runtime.h"

/* Throws jp_last_error(), unless the status is JP_OK. */
void check(jp_status status);

template <class T> struct Output {
    T *ours, *theirs;
};

class Trial
{
public:
    jp_context *ctx = nullptr;
    const int n;
    std::function<jp_status()> ours;
    std::function<void(peer::Scratch &)> theirs;

    explicit Trial(int n);
    Trial(const Trial &) = delete;
    ~Trial();

    /* n items on the device, each made from 64 random bits. */
    template <class T> T *input(T (*item)(uint64_t bits))
    {
        return static_cast<T *>(add_input(sizeof(T), [=](void *items, size_t count) {
            for (size_t i = 0; i < count; i++)
                static_cast<T *>(items)[i] = item(random_bits());
        }));
    }

    /* Two arrays on the device, which must end up with the same bytes. */
    template <class T> Output<T> output(size_t count)
    {
        Pair pair = add_output(count * sizeof(T));
        return {static_cast<T *>(pair.ours), static_cast<T *>(pair.theirs)};
    }

    void *allocate(size_t bytes); /* freed with the trial */
    size_t input_bytes() const;
    void copy_inputs(void *to) const;
    void spoil_outputs() const;
    bool outputs_agree() const;

private:
    struct Input {
        void *items;
        size_t bytes;
    };
    struct Pair {
        void *ours, *theirs;
        size_t bytes;
    };
    std::vector<void *> allocations;
    std::vector<Input> inputs;
    std::vector<Pair> outputs;
    uint64_t random_state = 0;

    uint64_t random_bits() /* SplitMix64 */
    {
        uint64_t bits = random_state += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }
    void *add_input(size_t item_size, const std::function<void(void *items, size_t count)> &generate);
    Pair add_output(size_t bytes);
};

struct Row {
    const char *name;
    void (*set_up)(Trial &);
};

std::vector<Row> all_rows();

#endif
