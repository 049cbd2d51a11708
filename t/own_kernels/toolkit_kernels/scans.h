// `init`, then the items of [begin, end).
__device__ item after_init(unsigned begin, unsigned end)
{
    return begin < end ? combine()(item_at(other_place), combined(begin, end)) : item_at(other_place);
}

__device__ void check_block_scan(checker &t)
{
    block_scan<item, THREADS> scan;
    __shared__ decltype(scan)::storage_type storage;
    item items[ITEMS], out[ITEMS], one = item_at(t.thread), total, init = item_at(other_place),
                                   all = combined(0, tile_items);
    EACH_ITEM items[i] = item_at(t.blocked(i));
    // Only what it gives in thread 0 counts.
    auto callback = [&](const item &seen) {
        CHECK(seen == all && warp_id() == 0);
        return t.thread == 0 ? init : seen;
    };

    TOGETHER(scan.inclusive_scan(items, out, total, storage, combine()));
    CHECK_EACH(out[i] == combined(0, t.blocked(i) + 1) && total == all);
    TOGETHER(scan.inclusive_scan(items, out, storage, callback, combine()));
    CHECK_EACH(out[i] == after_init(0, t.blocked(i) + 1));
    TOGETHER(scan.exclusive_scan(items, out, storage, callback, combine()));
    CHECK_EACH(out[i] == after_init(0, t.blocked(i)));
    TOGETHER(scan.exclusive_scan(items, items, init, total, storage, combine()));
    CHECK_EACH(items[i] == out[i] && total == all);

    TOGETHER(scan.inclusive_scan(one, out[0], storage, combine()));
    CHECK(out[0] == combined(0, t.thread + 1));
    TOGETHER(scan.inclusive_scan(one, out[0], init, total, storage, combine()));
    CHECK(out[0] == after_init(0, t.thread + 1) && total == combined(0, THREADS));
    TOGETHER(scan.exclusive_scan(one, one, init, storage, combine()));
    CHECK(one == after_init(0, t.thread));
}

__device__ void check_block_reduce(checker &t)
{
    block_reduce<item, THREADS> reduce;
    __shared__ decltype(reduce)::storage_type storage;
    item items[ITEMS], total;
    EACH_ITEM items[i] = item_at(t.blocked(i));
    TOGETHER(reduce.reduce(items, total, storage, combine()));
    CHECK(t.thread > 0 || total == combined(0, tile_items));
    for (unsigned valid = 1; valid <= THREADS; valid += valid < 66 ? 16 - valid % 2 : 61) {
        TOGETHER(reduce.reduce(item_at(t.thread), total, valid, storage, combine()));
        CHECK(t.thread > 0 || total == combined(0, valid));
    }
}

__device__ void check_warp_scan_and_reduce(checker &t)
{
    if (!t.in_warp)
        return;
    warp_scan<item, LANES> scan;
    warp_reduce<item, LANES, true> reduce;
    empty_type storage;
    item own = item_at(t.thread), init = item_at(other_place), all = combined(t.leader, t.leader + LANES),
         out, other, total;
    scan.inclusive_scan(own, out, storage, combine());
    CHECK(out == combined(t.leader, t.thread + 1));
    scan.inclusive_scan(own, other, total, storage, combine());
    CHECK(other == out && total == all);
    scan.exclusive_scan(own, out, init, storage, combine());
    CHECK(out == after_init(t.leader, t.thread));
    total = init;
    scan.exclusive_scan(own, other, init, total, storage, combine());
    CHECK(other == out && total == all);
    scan.scan(own, out, other, init, storage, combine());
    CHECK(out == after_init(t.leader, t.thread + 1) && other == after_init(t.leader, t.thread));
    CHECK(scan.broadcast(own, LANES - 2) == item_at(t.leader + LANES - 2));

    reduce.reduce(own, out, storage, combine());
    CHECK(out == all);
    reduce.reduce(own, out, LANES / 2 + 1, storage, combine());
    CHECK(out == combined(t.leader, t.leader + LANES / 2 + 1));
    auto is_head = [](unsigned thread) { return mixed(thread) % 9 == 0; };
    unsigned begin = t.thread, end = t.thread + 1;
    while (begin > t.leader && !is_head(begin))
        begin--;
    while (end < t.leader + LANES && !is_head(end))
        end++;
    reduce.head_segmented_reduce(own, out, is_head(t.thread), storage, combine());
    reduce.tail_segmented_reduce(own, other, is_head(t.thread + 1), storage, combine());
    CHECK(out == combined(begin, end) && other == out);
}

__device__ void check_histogram(checker &t)
{
    constexpr unsigned bins = 150;
    __shared__ unsigned counts[bins];
    block_histogram<unsigned char, THREADS, ITEMS, bins> histogram;
    auto bin_at = [](unsigned place) { return place % 3 ? mixed(place) % bins : 7; };
    unsigned char items[ITEMS];
    EACH_ITEM items[i] = bin_at(t.blocked(i));
    histogram.histogram(items, counts);
    histogram.composite(items, counts);
    for (unsigned bin = t.thread; bin < bins; bin += THREADS) {
        unsigned count = 0;
        for (unsigned place = 0; place < tile_items; place++)
            count += bin_at(place) == bin;
        CHECK(counts[bin] == 2 * count);
    }
    TOGETHER(histogram.init_histogram(counts));
    TOGETHER(CHECK(counts[7] == 0));
}

__device__ void check_run_length_decode(checker &t)
{
    using decoder = block_run_length_decode<item, THREADS, 2, ITEMS>;
    __shared__ decoder::storage_type storage;
    auto length_of = [](unsigned run) { return run == 5 ? 40 : mixed(run) % 4; };
    item values[] = {item_at(2 * t.thread), item_at(2 * t.thread + 1)}, items[ITEMS], again[ITEMS];
    unsigned lengths[] = {length_of(2 * t.thread), length_of(2 * t.thread + 1)}, offsets[ITEMS], total,
             run = 0, start = 0;
    decoder runs(storage, values, lengths, total);
    for (unsigned from = 0; from < total; from += tile_items) {
        runs.run_length_decode(items, offsets, from);
        runs.run_length_decode(again, from);
        for (unsigned i = 0, place = from + t.blocked(0); i < ITEMS && place < total; i++, place++) {
            while (start + length_of(run) <= place)
                start += length_of(run++);
            CHECK(items[i] == item_at(run) && again[i] == items[i] && offsets[i] == place - start);
        }
    }
    while (run < 2 * THREADS)
        start += length_of(run++);
    CHECK(total == start);
}

__device__ void test_scans(checker &t)
{
    check_block_scan(t);
    check_block_reduce(t);
    check_warp_scan_and_reduce(t);
    check_histogram(t);
    check_run_length_decode(t);
}
