template <class Passes> __device__ lane_mask_type lanes_where(const checker &t, Passes passes)
{
    lane_mask_type mask = 0;
    for (unsigned lane = 0; lane < t.lanes; lane++)
        mask |= lane_mask_type(passes(lane)) << lane;
    return mask;
}

__device__ void check_bits_and_indices(checker &t)
{
    unsigned long wide = (unsigned long)(mixed(t.thread) | 1) << t.thread % 64;
    unsigned ones = 0, low_ones = 0;
    for (int bit = 0; bit < 64; bit++) {
        ones += wide >> bit & 1;
        low_ones += bit < 32 && wide >> bit & 1;
    }
    CHECK(bit_count(wide) == ones && bit_count(unsigned(wide)) == low_ones && bit_count(-1) == 32);
    CHECK(ctz(wide) == t.thread % 64 && ctz(5u << t.thread % 32) == t.thread % 32);
    CHECK(get_bit(0x50, t.thread % 8) == (t.thread % 8 == 4 || t.thread % 8 == 6));

    dim size = block_size(), own = block_thread_id();
    CHECK(arch::wavefront::min_size() == t.wave);
    CHECK(arch::wavefront::max_size() == t.wave);
    CHECK(flat_block_size() == THREADS && flat_tile_size() == THREADS && size.x * size.y * size.z == THREADS);
    CHECK(own.x < size.x && own.y < size.y && own.x + size.x * (own.y + size.y * own.z) == t.thread);
    CHECK(flat_tile_thread_id() == t.thread && warp_id() * t.wave + lane_id() == t.thread &&
          lane_id() < t.wave);
    CHECK(warp_id(3 * t.wave + 1) == 3 && flat_block_id() == 0 && grid_size().x == 1 && block_id().z == 0);

    lane_mask_type all = ~0ul >> (64 - t.wave),
                   below = lanes_where(t, [](unsigned lane) { return lane < lane_id(); });
    CHECK(get_sreg_lanemask_lt() == below && get_sreg_lanemask_le() == (below | 1ul << lane_id()));
    CHECK(get_sreg_lanemask_ge() == (all & ~below) &&
          get_sreg_lanemask_gt() == (all & ~get_sreg_lanemask_le()));
    CHECK(masked_bit_count(all, 5) == lane_id() + 5 && masked_bit_count(all / 3) == (lane_id() + 1) / 2);
    CHECK(group_elect(0x58) == (lane_id() == 3) && !group_elect(0));
}

__device__ void check_votes(checker &t)
{
    unsigned own = lane_id();
    CHECK(jitprim::ballot(own % 3 == 0) == lanes_where(t, [](unsigned lane) { return lane % 3 == 0; }));
    lane_mask_type votes;
    if (own % 4 == 1) {
        votes = jitprim::ballot(own > 2);
        CHECK(votes == lanes_where(t, [](unsigned lane) { return lane % 4 == 1 && lane > 2; }));
        votes = match_any<2>(mixed(own));
        CHECK(votes == lanes_where(t, [=](unsigned lane) {
                  return lane % 4 == 1 && mixed(lane) % 4 == mixed(own) % 4;
              }));
    }
    syncthreads();
    bool valid = own % 5 != 2;
    auto agrees = [=](unsigned lane) { return valid && lane % 5 != 2 && mixed(lane) % 8 == mixed(own) % 8; };
    CHECK(match_any<3>(mixed(own), valid) == lanes_where(t, agrees));
    CHECK(match_any(mixed(own), 3, valid) == lanes_where(t, agrees));
    CHECK(match_any(own / 2 << 26, 32) == lanes_where(t, [=](unsigned lane) { return lane / 2 == own / 2; }));

    __shared__ unsigned passed[THREADS];
    __shared__ unsigned long total;
    passed[t.thread] = mixed(t.thread);
    wave_barrier();
    CHECK(passed[t.thread - own] == mixed(t.thread - own));
    if (t.thread == 0)
        total = 0;
    TOGETHER(atomic_add(&total, 1ul << 32 | t.thread));
    TOGETHER(CHECK(total == ((unsigned long)THREADS << 32) + THREADS * (THREADS - 1) / 2));
}

__device__ void check_shuffles(checker &t)
{
    if (LANES & (LANES - 1) || !t.in_warp)
        return;
    item own = item_at(t.thread);
    CHECK(warp_shuffle(own, 3 * t.member + 1, LANES) == item_at(t.leader + (3 * t.member + 1) % LANES));
    CHECK(warp_shuffle_up(own, 3, LANES) == item_at(t.member >= 3 ? t.thread - 3 : t.thread));
    CHECK(warp_shuffle_down(own, 3, LANES) == item_at(t.member + 3 < LANES ? t.thread + 3 : t.thread));
    CHECK(warp_shuffle_xor(own, 3, LANES) == item_at(t.thread ^ 3));
    CHECK(warp_permute(own, t.member + 1, LANES) == item_at(t.leader + (t.member + LANES - 1) % LANES));
    CHECK(warp_shuffle(own, lane_id() - t.member) == item_at(t.leader));
}

__device__ void test_intrinsics(checker &t)
{
    check_bits_and_indices(t);
    check_votes(t);
    check_shuffles(t);
}
