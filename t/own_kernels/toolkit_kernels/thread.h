__device__ void check_thread_scans(checker &t)
{
    item items[ITEMS], out[ITEMS], init = item_at(t.blocked(0) - 1);
    unsigned first = t.blocked(0), end = first + ITEMS;
    EACH_ITEM items[i] = item_at(first + i);
    auto after_init = [&](unsigned i) { return i ? combine()(init, combined(first, first + i)) : init; };
    CHECK(thread_reduce(items, combine()) == combined(first, end) &&
          thread_reduce(items, combine(), init) == after_init(ITEMS));
    CHECK(thread_scan_inclusive(items, out, combine()) == combined(first, end));
    CHECK_EACH(out[i] == combined(first, first + i + 1));
    thread_scan_inclusive(items, out, combine(), init, true);
    CHECK_EACH(out[i] == after_init(i + 1));
    CHECK(thread_scan_exclusive(items, items, combine(), init) == after_init(ITEMS));
    CHECK_EACH(items[i] == after_init(i));
}

__device__ void check_searches(checker &t)
{
    const int a[] = {1, 1, 3, 4, 4, 4, 9}, b[] = {0, 1, 4, 4, 10};
    int value = t.thread % 12, count = t.thread % 8, below = 0, through = 0;
    for (int i = 0; i < count; i++)
        below += a[i] < value, through += a[i] <= value;
    CHECK(lower_bound(a, count, value) == below && upper_bound(a, count, value) == through);
    CHECK(static_upper_bound<7>(a, count, value) == through);

    int diagonal = t.thread % 13, from_a = 0;
    for (int taken = 0; taken < diagonal; taken++)
        from_a += taken - from_a == 5 || (from_a < 7 && a[from_a] <= b[taken - from_a]);
    struct {
        int x, y;
    } place;
    merge_path_search(diagonal, a, b, 7, 5, place);
    CHECK(place.x == from_a && place.y == diagonal - from_a);
}

template <cache_load_modifier Load, cache_store_modifier Store> __device__ void check_hint(checker &t)
{
    item *own = t.memory + t.blocked(0), items[ITEMS];
    EACH_ITEM thread_store<Store>(own + i, item_at(t.blocked(i) + Load));
    CHECK(thread_load<Load>(own) == item_at(t.blocked(0) + Load));
    unrolled_thread_load<ITEMS, Load>(own, items);
    CHECK_EACH(items[i] == item_at(t.blocked(i) + Load));
    EACH_ITEM items[i] = item_at(other_place + i);
    unrolled_copy<ITEMS>(items, own);
    CHECK_EACH(own[i] == item_at(other_place + i));
}

template <class Key> __device__ void check_codec(checker &t, Key low, Key high)
{
    using up = radix_key_codec<Key>;
    using down = radix_key_codec<Key, true>;
    CHECK(up::encode(low) < up::encode(high) && down::encode(low) > down::encode(high));
    CHECK(up::decode(up::encode(low)) == low && down::decode(down::encode(high)) == high &&
          down::decode(down::encode(low)) == low);
    CHECK(up::extract_digit(0x5c, 2, 3) == 7);
}

__device__ void check_operators(checker &t)
{
    // From the thread, so that the device works them out.
    int one = t.thread < THREADS, two = 2 * one;
    float zero = one - 1, nan = zero / zero;
    CHECK(sum()(one, two) == 3 && minus<>()(one, two) == -1 && multiplies<int>()(two, two) == 4 &&
          identity<>()(two) == 2);
    CHECK(sum()((unsigned char)(199 + one), (unsigned char)100) == 44);
    CHECK(less<>()(one, two) && !less<>()(one, one) && less_equal<>()(one, one) && !less_equal<>()(two, one));
    CHECK(greater<>()(two, one) && !greater<>()(one, one) && greater_equal<>()(one, one) &&
          !greater_equal<>()(one, two));
    CHECK(equality()(zero, -zero) && !equality()(nan, nan) && inequality()(nan, nan) &&
          !inequality()(one, one));
    CHECK(inequality_wrapper<equality>()(one, two) &&
          !inequality_wrapper<equal_to<int>>(equal_to<int>())(one, one));
    CHECK(jitprim::max()(one, two) == 2 && jitprim::max()(zero, nan) == 0 &&
          1 / jitprim::max()(zero, -zero) > 0);
    CHECK(jitprim::min()(one, two) == 1 && jitprim::min()(nan, zero) == 0 &&
          1 / jitprim::min()(zero, -zero) < 0);

    key_value_pair<int, float> first{one, 5}, tied{two, 5}, lower{3, 4}, unordered{0, nan};
    CHECK(arg_max()(tied, first).key == 1 && arg_max()(first, tied).key == 1 &&
          arg_max()(lower, tied).key == 2);
    CHECK(arg_min()(tied, first).key == 1 && arg_min()(first, lower).key == 3 &&
          arg_min()(first, unordered).key == 1);
}

__device__ void test_thread(checker &t)
{
    check_thread_scans(t);
    check_searches(t);
    check_hint<load_default, store_default>(t);
    check_hint<load_ca, store_wb>(t);
    check_hint<load_ldg, store_cg>(t);
    check_hint<load_nontemporal, store_nontemporal>(t);
    check_hint<load_cg, store_wt>(t);
    check_hint<load_cv, store_volatile>(t);
    check_hint<load_volatile, store_default>(t);
    check_codec<signed char>(t, -3, t.thread % 100);
    check_codec<unsigned long>(t, t.thread, ~0ul);
    check_codec<float>(t, -2.5F - t.thread, -1e-3F);
    check_codec<double>(t, -1.0 - t.thread, 1e300);
    check_operators(t);
}
