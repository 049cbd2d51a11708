// Chooses a large radix sort's passes from its digits' counts. Any plan sorts rightly; a bad one is only
// slow.
#pragma once

#include "../thread/sampling.h"
#include "onesweep.h"

namespace jp
{
// Whether keys, less their `ignored` lowest bits, come in many copies. Counts miss copies that lie evenly
// over the digits, as a multiplicative hash leaves them. All threads call it.
template <class Call> JP_DEVICE bool has_many_copies(const Call &call, u64 n, void *keys_at, unsigned ignored)
{
    constexpr unsigned index_bits = Call::sample_bits, samples = 1 << index_bits, batch = 8;
    constexpr u64 many = 24, least_found = 3;
    struct storage {
        u32 marks[samples]; // by one hash of a key: another, above the number of a sample
        u32 found;
    };
    auto &memory = shared<storage>();
    auto keys = radix_sort<Call>::place(call.keys, keys_at);
    auto each_sample = [&](auto take) {
        JP_ROLLED
        for (unsigned first = thread_in_block() * batch; first < samples; first += Call::threads * batch) {
            u64 bits[batch];
            JP_UNROLL
            for (unsigned i = 0; i < batch; i++)
                bits[i] =
                    radix_order<Call>{call}.from(load(keys, scrambled(first + i, 0) * n >> 32), ignored);
            JP_UNROLL
            for (unsigned i = 0; i < batch; i++)
                take(memory.marks[scrambled(bits[i], 1) % samples],
                     scrambled(bits[i], 2) << index_bits | (first + i));
        }
    };
    for (unsigned i = thread_in_block(); i < samples; i += Call::threads)
        memory.marks[i] = 0;
    if (thread_in_block() == 0)
        memory.found = 0;
    block_barrier();
    each_sample([](u32 &kept, u32 mark) { shared_max(&kept, mark); });
    block_barrier();
    each_sample([&](u32 kept, u32 mark) {
        if (kept != mark && (kept ^ mark) < samples)
            shared_add(&memory.found, 1);
    });
    block_barrier();
    return memory.found >= least_found && memory.found * n >= many * samples * samples / 2;
}

// The fewest top places, below `most`, that leave groups for radix_finish.h; or none. It takes the digits to
// be independent, and needs the next one to spread a group over its bins. A constant digit among them would
// leave most bins empty.
template <class Call> JP_DEVICE u32 top_places(const jp_radix_plan &plan, u64 n, u32 varying, unsigned most)
{
    constexpr float largest_group = Call::threads * Call::finish_items * 15 / 16;
    float group = float(n);
    u32 places = 0;
    JP_ROLLED
    for (unsigned place = radix_order<Call>::bytes - 1; place > 0; place--) {
        bool varies = varying >> place & 1;
        if (!varies && !places)
            continue;
        places |= 1 << place;
        group *= plan.spreads[place].largest_share;
        if (!varies || count_bits(places) + Call::finish_passes >= most)
            break;
        if (group <= largest_group && plan.spreads[place - 1].is_flat)
            return places;
    }
    return 0;
}

// One block. Each of the host's passes has its own buffers, so those that reach the output are left out in
// pairs, and never the first or the last.
template <class Call> JP_DEVICE void plan_passes(const Call &call, grid, jp_plan_passes_args args)
{
    void *keys_at = args.keys;
    jp_radix_plan *plan = args.plan;
    u32 varying = 0, top = 0;
    JP_ROLLED
    for (unsigned place = 0; place < args.counted_places; place++)
        varying += plan->spreads[place].is_constant ? 0 : 1 << place;
    u32 places = varying;
    while (count_bits(places) < 2 || (args.passes - count_bits(places)) % 2)
        places |= places + 1;
    if constexpr (Call::finish_items > 0) {
        constexpr unsigned binned_bits = 12;
        top = args.may_finish ? top_places<Call>(*plan, args.n, varying, count_bits(places)) : 0;
        unsigned below = top ? 8 * trailing_zeros(top) : 0;
        if (top && has_many_copies(call, args.n, keys_at, below > binned_bits ? below - binned_bits : 0))
            top = 0;
    }
    if (thread_in_block() > 0)
        return;
    if (top) {
        places = top;
        plan->unsorted_bits = 8 * trailing_zeros(top);
        plan->in_spare = count_bits(top) % 2;
    }
    JP_ROLLED
    for (unsigned turn = 0; places; turn++, places &= places - 1)
        plan->passes[!top && count_bits(places) == 1 ? args.passes - 1 : turn] = {true, u8(turn),
                                                                                  u8(trailing_zeros(places))};
}
}
