template <block_padding_hint Hint> __device__ void check_block_exchange(checker &t)
{
    block_exchange<item, THREADS, ITEMS, Hint> exchange;
    __shared__ typename decltype(exchange)::storage_type storage;
    item items[ITEMS], moved[ITEMS];
    EACH_ITEM items[i] = item_at(t.blocked(i));
    TOGETHER(exchange.blocked_to_striped(items, moved, storage));
    CHECK_EACH(moved[i] == item_at(t.striped(i)));
    TOGETHER(exchange.striped_to_blocked(moved, moved, storage));
    CHECK_EACH(moved[i] == items[i]);
    TOGETHER(exchange.blocked_to_warp_striped(items, moved, storage));
    CHECK_EACH(moved[i] == item_at(t.warp_striped(i)));
    TOGETHER(exchange.warp_striped_to_blocked(moved, moved, storage));
    CHECK_EACH(moved[i] == items[i]);

    int ranks[ITEMS];
    bool flags[ITEMS];
    auto mirrored = [](unsigned place) { return tile_items - 1 - place; };
    EACH_ITEM ranks[i] = mirrored(t.blocked(i));
    TOGETHER(exchange.scatter_to_blocked(items, moved, ranks, storage));
    CHECK_EACH(moved[i] == item_at(mirrored(t.blocked(i))));
    TOGETHER(exchange.scatter_to_striped(items, moved, ranks, storage));
    CHECK_EACH(moved[i] == item_at(mirrored(t.striped(i))));
    EACH_ITEM moved[i] = item_at(t.striped(i));
    TOGETHER(exchange.gather_from_striped(moved, moved, ranks, storage));
    CHECK_EACH(moved[i] == item_at(mirrored(t.blocked(i))));

    // Every second item moves to the front. Were the others sent, they would land on those.
    EACH_ITEM ranks[i] = t.blocked(i) / 2, flags[i] = t.blocked(i) % 2 == 0;
    TOGETHER(exchange.scatter_to_striped_flagged(items, moved, ranks, flags, storage));
    CHECK_EACH(2 * t.striped(i) >= tile_items || moved[i] == item_at(2 * t.striped(i)));
    EACH_ITEM ranks[i] = flags[i] ? -1 : ranks[i];
    TOGETHER(exchange.scatter_to_striped_guarded(items, moved, ranks, storage));
    CHECK_EACH(2 * t.striped(i) + 1 >= tile_items || moved[i] == item_at(2 * t.striped(i) + 1));
}

__device__ void check_warp_exchange(checker &t)
{
    warp_exchange<item, ITEMS, LANES> exchange;
    __shared__ decltype(exchange)::storage_type all[3][THREADS / LANES + 1];
    if (!t.in_warp)
        return;
    item items[ITEMS], moved[ITEMS];
    unsigned ranks[ITEMS], first = t.leader * ITEMS, warp = t.leader / LANES;
    EACH_ITEM items[i] = item_at(t.blocked(i)), ranks[i] = LANES * ITEMS - 1 - (t.blocked(i) - first);
    exchange.blocked_to_striped(items, moved, all[0][warp]);
    CHECK_EACH(moved[i] == item_at(first + i * LANES + t.member));
    exchange.striped_to_blocked(moved, moved, all[1][warp]);
    CHECK_EACH(moved[i] == items[i]);
    exchange.scatter_to_striped(items, moved, ranks, all[2][warp]);
    CHECK_EACH(moved[i] == item_at(first + LANES * ITEMS - 1 - (i * LANES + t.member)));
}

__device__ void check_block_shuffle(checker &t)
{
    block_shuffle<item, THREADS> shuffle;
    __shared__ decltype(shuffle)::storage_type storage;
    item items[ITEMS], out = item_at(other_place), end;
    TOGETHER(shuffle.offset(item_at(t.thread), out, 3, storage));
    CHECK(out == item_at(t.thread + 3 < THREADS ? t.thread + 3 : other_place));
    TOGETHER(shuffle.offset(item_at(t.thread), out, -2, storage));
    CHECK(out == item_at(t.thread >= 2 ? t.thread - 2 : t.thread + 3));
    TOGETHER(shuffle.rotate(item_at(t.thread), out, -THREADS - 2, storage));
    CHECK(out == item_at((t.thread + THREADS - 2) % THREADS));

    EACH_ITEM items[i] = item_at(t.blocked(i));
    TOGETHER(shuffle.up(items, items, end, storage));
    CHECK_EACH(items[i] == item_at(t.blocked(i) ? t.blocked(i) - 1 : 0) && end == item_at(tile_items - 1));
    EACH_ITEM items[i] = item_at(t.blocked(i));
    TOGETHER(shuffle.down(items, items, end, storage));
    CHECK_EACH(items[i] == item_at(t.blocked(i) + (t.blocked(i) + 1 < tile_items)) && end == item_at(0));
}

__device__ void check_discontinuity(checker &t)
{
    block_discontinuity<item, THREADS> flagging;
    __shared__ decltype(flagging)::storage_type storage;
    item items[ITEMS], heads_seen = item_at(~0u), tails_seen = item_at(tile_items);
    EACH_ITEM items[i] = item_at(t.blocked(i));
    // These tell which pair they were given, and 1 stands for an end.
    int heads[ITEMS], tails[ITEMS];
    auto placed = [](const item &a, const item &b, unsigned later) mutable {
        return a == item_at(later - 1) && b == item_at(later) ? 2 : 0;
    };
    auto expect = [&](int *flags, unsigned end) {
        CHECK_EACH(flags[i] == (t.blocked(i) == end ? 1 : 2));
        EACH_ITEM flags[i] = -1;
    };
    constexpr unsigned first = 0, last = tile_items - 1, neither = ~0u;

    TOGETHER(flagging.flag_heads(heads, items, placed, storage), expect(heads, first));
    TOGETHER(flagging.flag_heads(heads, heads_seen, items, placed, storage), expect(heads, neither));
    TOGETHER(flagging.flag_tails(tails, items, placed, storage), expect(tails, last));
    TOGETHER(flagging.flag_tails(tails, tails_seen, items, placed, storage), expect(tails, neither));
    TOGETHER(flagging.flag_heads_and_tails(heads, tails, items, placed, storage), expect(heads, first),
             expect(tails, last));
    TOGETHER(flagging.flag_heads_and_tails(heads, heads_seen, tails, items, placed, storage),
             expect(heads, neither), expect(tails, last));
    TOGETHER(flagging.flag_heads_and_tails(heads, tails, tails_seen, items, placed, storage),
             expect(heads, first), expect(tails, neither));
    TOGETHER(flagging.flag_heads_and_tails(heads, heads_seen, tails, tails_seen, items, placed, storage),
             expect(heads, neither), expect(tails, neither));

    EACH_ITEM items[i] = item_at(t.blocked(i) / 5);
    TOGETHER(flagging.flag_heads(heads, items, inequality_wrapper<equality>(), storage));
    CHECK_EACH(heads[i] == (t.blocked(i) % 5 == 0));
}

__device__ void check_adjacent_difference(checker &t)
{
    block_adjacent_difference<item, THREADS> difference;
    __shared__ decltype(difference)::storage_type storage;
    item items[ITEMS], before = item_at(~0u), after = item_at(tile_items);
    constexpr unsigned valid = tile_items * 2 / 3;
    // In place: the items of [begin, end) meet their neighbours.
    auto expect = [&](int step, unsigned begin, unsigned end) {
        EACH_ITEM
        {
            unsigned place = t.blocked(i);
            CHECK(items[i] == (place >= begin && place < end
                                   ? combine()(item_at(place), item_at(place + step))
                                   : item_at(place)));
            items[i] = item_at(place);
        }
    };
    EACH_ITEM items[i] = item_at(t.blocked(i));
    TOGETHER(difference.subtract_left(items, items, combine(), storage), expect(-1, 1, tile_items));
    TOGETHER(difference.subtract_left(items, items, combine(), before, storage), expect(-1, 0, tile_items));
    TOGETHER(difference.subtract_left_partial(items, items, combine(), valid, storage), expect(-1, 1, valid));
    TOGETHER(difference.subtract_left_partial(items, items, combine(), before, valid, storage),
             expect(-1, 0, valid));
    TOGETHER(difference.subtract_right(items, items, combine(), storage), expect(1, 0, tile_items - 1));
    TOGETHER(difference.subtract_right(items, items, combine(), after, storage), expect(1, 0, tile_items));
    TOGETHER(difference.subtract_right_partial(items, items, combine(), valid, storage),
             expect(1, 0, valid - 1));
}

__device__ void test_exchanges(checker &t)
{
    check_block_exchange<block_padding_hint::avoid_conflicts>(t);
    if (ITEMS % 2 == 0)
        check_block_exchange<ITEMS % 2 ? block_padding_hint::avoid_conflicts
                                       : block_padding_hint::lds_occupancy_bound>(t);
    check_warp_exchange(t);
    check_block_shuffle(t);
    check_discontinuity(t);
    check_adjacent_difference(t);
}
