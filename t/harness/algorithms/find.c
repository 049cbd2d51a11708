#include "t/harness/harness.h"

/* About one random item in so many passes. */
#define RARE "a % 4099 == 7"

static bool is_rare(uint32_t item)
{
    return item % 4099 == 7;
}

CALL_WITH(find_if, jp_expr(RARE))
CALL_WITH(adjacent_find, jp_expr(RARE))

#define CALL_WITH_ONE_KEY(name) \
    static jp_status name(jp_view in, jp_view out, size_t n) \
    { \
        return jp_##name(ctx, in, jp_counting(7, JP_U32), out, n, 1, jp_expr("a % 4099 == b")); \
    }
CALL_WITH_ONE_KEY(find_first_of)
CALL_WITH_ONE_KEY(search)
CALL_WITH_ONE_KEY(find_end)
CALL_WITH_ONE_KEY(search_n)

static size_t first_rare(const uint32_t *in, uint32_t *out, size_t n)
{
    while (*out < n && !is_rare(in[*out]))
        ++*out;
    return 1;
}

static size_t first_rare_of_a_pair(const uint32_t *in, uint32_t *out, size_t n)
{
    first_rare(in, out, n);
    *out += *out + 1 == n;
    return 1;
}

static size_t last_rare(const uint32_t *in, uint32_t *out, size_t n)
{
    *out = n;
    for (size_t i = 0; i < n; i++)
        *out = is_rare(in[i]) ? i : *out;
    return 1;
}

/* The input is the needles, among the numbers from 0. */
enum { SORTED_COUNT = INT32_MAX };
#define CALL_ON_NEEDLES(name) \
    static jp_status name(jp_view in, jp_view out, size_t n) \
    { \
        return jp_##name(ctx, jp_counting(0, JP_U32), in, out, SORTED_COUNT, n, JP_DEFAULT); \
    }
CALL_ON_NEEDLES(lower_bound)
CALL_ON_NEEDLES(upper_bound)
CALL_ON_NEEDLES(binary_search)

ITEM_BY_ITEM(numbers_below, in[i] < SORTED_COUNT ? in[i] : SORTED_COUNT)
ITEM_BY_ITEM(numbers_up_to, in[i] < SORTED_COUNT ? in[i] + 1 : SORTED_COUNT)
ITEM_BY_ITEM(are_among_them, in[i] < SORTED_COUNT)

ALGORITHMS({"jp_find_if", "in", "out_index", find_if, first_rare, .out_count = one_item},
           {"jp_adjacent_find", "in", "out_index", adjacent_find, first_rare_of_a_pair, VARIANT, one_item},
           {"jp_find_first_of", "in", "out_index", find_first_of, first_rare, VARIANT, one_item},
           {"jp_search", "in", "out_index", search, first_rare, .out_count = one_item},
           {"jp_find_end", "in", "out_index", find_end, last_rare, VARIANT, one_item},
           {"jp_search_n", "in", "out_index", search_n, first_rare, VARIANT, one_item},
           {"jp_lower_bound", "needles", "out", lower_bound, numbers_below, .traits = 0},
           {"jp_upper_bound", "needles", "out", upper_bound, numbers_up_to, .traits = VARIANT},
           {"jp_binary_search", "needles", "out_found", binary_search, are_among_them, .traits = VARIANT})
