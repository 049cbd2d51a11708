"""Each algorithm, against NumPy."""

import re

import numpy as np

import jitprim as jp
from common import N, ROOT, Case, numbers

x, y = numbers(), numbers(seed=1)
keys = numbers(high=3, seed=2)
heads = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
lengths = np.diff(np.r_[heads, N])
offsets = np.array([0, 0, 7, 8, 1500, N])
pieces = np.split(x, offsets[1:-1])
order = np.argsort(x, kind="stable")
even = x % 2 == 0
image = numbers(20 * 30 * 4).reshape(20, 30, 4)[2:, 5:25]


def scans(parts):
    return np.concatenate([np.cumsum(part) for part in parts])


class Coverage(Case):
    def test_every_algorithm_of_the_header_is_offered_and_tested(self):
        declared = re.findall(r"jp_status jp_(\w+)\(\s*jp_context \*ctx,[^;]*\bjp_view\b",
                              (ROOT / "include/jitprim.h").read_text().partition("---- Algorithms")[2])
        self.assertLessEqual({"copy", "radix_sort_buffers", "batch_copy"}, set(declared))
        self.assertEqual([name for name in declared if name not in jp.__all__], [])
        self.assertEqual([name for name in declared if not hasattr(Algorithms, "test_" + name)], [])

    def test_so_is_every_built_in_operator(self):
        declared = re.search(r"extern const jp_op ([^;]*);", (ROOT / "include/jitprim.h").read_text())[1]
        self.assertEqual(set(re.findall(r"JP_(\w+)", declared)) - set(jp.__all__), {"DEFAULT"})


class Algorithms(Case):
    def test_copy(self):
        self.same(jp.copy(x), x, np.int32)

    def test_transform(self):
        for factor in 0.5, 3.0:
            self.same(jp.transform(x, jp.expr("a * s").bind(factor), dtype=float), x * factor, np.float64)

    def test_transform_n(self):
        f = jp.function("f", "int f(int a, int b, long i, const int *table) { return table[a] - b * i; }")
        self.same(jp.transform_n([x, y, range(7, 7 - 2 * N, -2)], f.bind(keys)),
                  keys[x] - y * np.arange(7, 7 - 2 * N, -2), np.int32)

    def test_for_each(self):
        squares, square = np.zeros(N, np.int64), jp.expr("s[a] = a * a")
        self.assertIsNone(jp.for_each(range(N), square.bind(squares)))
        self.same(squares, np.arange(N) ** 2)
        squares.flags.writeable = False
        self.refuses(jp.ArgumentError, "f: it is read-only", jp.for_each, range(N), square.bind(squares))

    def test_adjacent_difference(self):
        self.same(jp.adjacent_difference(x), np.diff(x, prepend=0))

    def test_adjacent_difference_right(self):
        self.same(jp.adjacent_difference_right(x), -np.diff(x, append=0))

    def test_reduce(self):
        self.same(jp.reduce(np.full(3, 2**31 - 1, np.int32), init=5), 3 * (2**31 - 1) + 5, np.int64)
        self.same(jp.reduce(x[:0], init=5), 5)
        self.same(jp.reduce(jp.mapped("a * b % 47", x, y), jp.ARG_MAX), np.argmax(x * y % 47), np.int64)
        self.same(jp.reduce(jp.mapped("a * b % 47", x[:0], y[:0]), jp.ARG_MAX), -1)

    def test_inclusive_scan(self):
        self.same(jp.inclusive_scan(x), np.cumsum(x), np.int64)

    def test_exclusive_scan(self):
        self.same(jp.exclusive_scan(x, jp.XOR, init=9), np.bitwise_xor.accumulate(np.r_[9, x[:-1]]), np.int32)

    def test_segmented_reduce(self):
        self.same(jp.segmented_reduce(x, jp.ranges([5, 0, -9, 2990], [9, 0, 3, 10**9])),
                  [x[5:9].sum(), 0, x[:3].sum(), x[2990:].sum()])

    def test_segmented_inclusive_scan(self):
        self.same(jp.segmented_inclusive_scan(x, jp.head_flags(np.isin(range(N), heads))),
                  scans(np.split(x, heads)))

    def test_segmented_exclusive_scan(self):
        self.same(jp.segmented_exclusive_scan(x, jp.fixed(100)), scans(x.reshape(-1, 100)) - x)

    def test_reduce_by_key(self):
        self.same(jp.reduce_by_key(keys, x, jp.MAX), (keys[heads], np.maximum.reduceat(x, heads)))

    def test_reduce_by_index(self):
        self.same(jp.reduce_by_index(x, y / 4, 40), np.bincount(x, y / 4)[:40], np.float64)
        self.same(jp.reduce_by_index(x.reshape(3, -1), 1, 60), np.bincount(x, minlength=60), np.int64)

    def test_group(self):
        groups, distinct = jp.group(x)
        self.same((distinct, distinct[groups]), (list(dict.fromkeys(x)), x))

    def test_join(self):
        pairs = np.nonzero(x[:300, None] == y[:99])
        self.same(jp.join(x[:300], y[:99]), pairs)
        self.same(jp.join(x[:300], y[:99], room=9999), pairs)
        self.refuses(ValueError, f"room: it is 5, and there are {len(pairs[0])}",
                     jp.join, x[:300], y[:99], room=5)

    def test_expand(self):
        self.same(jp.expand(keys), (np.repeat(range(N), keys),
                                    [rank for size in keys for rank in range(size)]))
        self.refuses(ValueError, "room: -1 is no count", jp.expand, keys, room=-1)

    def test_set_operation(self):
        a, b = np.unique(x[:30]), np.unique(y[:30])
        for kind, peer in [("union", np.union1d), ("intersection", np.intersect1d),
                           ("difference", np.setdiff1d), ("symmetric_difference", np.setxor1d)]:
            self.same(jp.set_operation(a, b, kind, a_values=-a, b_values=-b), (peer(a, b), -peer(a, b)))
        self.refuses(ValueError, "kind: 'sum' is none of", jp.set_operation, a, b, "sum")

    def test_inclusive_scan_by_key(self):
        self.same(jp.inclusive_scan_by_key(keys, x), scans(np.split(x, heads)))

    def test_exclusive_scan_by_key(self):
        self.same(jp.exclusive_scan_by_key(keys, x, init=4), scans(np.split(x, heads)) - x + 4)

    def test_unique(self):
        self.same(jp.unique(keys), keys[heads])

    def test_unique_by_key(self):
        self.same(jp.unique_by_key(keys, x), (keys[heads], x[heads]))

    def test_run_length_encode(self):
        self.same(jp.run_length_encode(keys), (keys[heads], lengths))

    def test_non_trivial_runs(self):
        self.same(jp.non_trivial_runs(keys), (heads[lengths > 1], lengths[lengths > 1]))
        self.same(jp.non_trivial_runs(np.int32([1, 1, 2, 2, 3])), ([0, 2], [2, 2]))
        self.same(jp.non_trivial_runs(x[:1]), ([], []))

    def test_select(self):
        self.same(jp.select(x, ~jp.expr("a % 2")), x[even])

    def test_select_flagged(self):
        self.same(jp.select_flagged(y, even), y[even])
        count = np.zeros((), np.int64)
        whole = jp.select_flagged(y, even, out_count=count)
        self.same((len(whole), whole[:count]), (N, y[even]))

    def test_partition(self):
        self.same(jp.partition(x, "a % 2 == 0"), (np.r_[x[even], x[~even][::-1]], even.sum()))

    def test_partition_flagged(self):
        self.same(jp.partition_flagged(y, even), (np.r_[y[even], y[~even][::-1]], even.sum()))

    def test_partition_two_way(self):
        self.same(jp.partition_two_way(x, "a % 2 == 0"), (x[even], x[~even]))

    def test_partition_two_way_flagged(self):
        self.same(jp.partition_two_way_flagged(y, even), (y[even], y[~even]))

    def test_partition_three_way(self):
        self.same(jp.partition_three_way(x, "a < 9", "a < 30"),
                  (x[x < 9], x[(9 <= x) & (x < 30)], x[30 <= x]))

    def test_sort(self):
        self.same(jp.sort(x), x[order], np.int32)

    def test_sort_pairs(self):
        self.same(jp.sort_pairs(x, range(N)), (x[order], order))

    def test_segmented_sort(self):
        wanted = np.r_[np.zeros(7), x[7], np.sort(x[8:1500])[::-1], np.zeros(N - 1500)]
        self.same(jp.segmented_sort(x, jp.offsets(offsets[2:-1]), jp.GREATER), wanted)

    def test_radix_sort(self):
        wanted = np.lexsort((-(x // 7 % 4), -(x % 7)))
        self.same(jp.radix_sort(x, values=y, descending=True, fields=[("a % 7", "u1"), ("a / 7 % 4", "u1")]),
                  (x[wanted], y[wanted]))

    def test_segmented_radix_sort(self):
        wanted = np.concatenate([piece[np.argsort(piece >> 1 & 7, kind="stable")] for piece in pieces])
        self.same(jp.segmented_radix_sort(x, jp.offsets(offsets), begin_bit=1, end_bit=4), wanted)

    def test_radix_sort_buffers(self):
        for end_bit in 8, 16:
            both, values = (np.zeros_like(x), x.copy()), (np.zeros_like(y), y.copy())
            current = jp.radix_sort_buffers(both, values=values, current=1, end_bit=end_bit)
            self.same((both[current], values[current]), (x[order], y[order]))

    def test_merge(self):
        self.same(jp.merge(np.sort(x), np.sort(y[:99])), np.sort(np.r_[x, y[:99]]))

    def test_merge_pairs(self):
        a, b = np.sort(x), np.sort(y[:99])
        self.same(jp.merge_pairs(a, range(N), b, range(N, N + 99)),
                  (np.sort(np.r_[a, b]), np.argsort(np.r_[a, b], kind="stable")))

    def test_merge_in_place(self):
        both = np.r_[np.sort(x[:99]), np.sort(x[99:])]
        jp.merge_in_place(both, 99)
        self.same(both, x[order])

    def test_nth_element(self):
        got = jp.nth_element(x, 1234)
        self.same((got[:1235].max(), got[1234:].min(), np.sort(got)), (x[order][1234], got[1234], x[order]))

    def test_partial_sort(self):
        got = jp.partial_sort(x, 200)
        self.same((got[:200], np.sort(got)), (x[order][:200], x[order]))

    def test_topk(self):
        best = np.argsort(-x, kind="stable")
        for k in 0, 100, N + 1:
            self.same(jp.topk(x, k, jp.GREATER, values=range(N)), (x[best[:k]], best[:k]))

    def test_segmented_topk(self):
        wanted = np.concatenate([np.r_[np.sort(piece), 0, 0, 0][:3] for piece in pieces])
        self.same(jp.segmented_topk(x, jp.offsets(offsets), 3, jp.LESS), wanted)

    def test_lower_bound(self):
        self.same(jp.lower_bound(np.sort(x) / 2, range(30)), np.searchsorted(np.sort(x) / 2, range(30)))

    def test_upper_bound(self):
        self.same(jp.upper_bound(np.sort(x), y[:99]), np.searchsorted(np.sort(x), y[:99], "right"))

    def test_binary_search(self):
        self.same(jp.binary_search(np.sort(x[:20]), y), np.isin(y, x[:20]), np.bool_)

    def test_find_if(self):
        self.same(jp.find_if(x == 17), np.argmax(x == 17))
        self.same(jp.find_if(x == 99), N)

    def test_adjacent_find(self):
        self.same(jp.adjacent_find(x), np.argmax(x[1:] == x[:-1]))

    def test_find_first_of(self):
        self.same(jp.find_first_of(x, [17, 18]), np.argmax(np.isin(x, [17, 18])))

    def test_search(self):
        self.same(jp.search(keys, [2, 1, 0]), "".join(map(str, keys)).find("210"))

    def test_find_end(self):
        self.same(jp.find_end(keys, [2, 1, 0]), "".join(map(str, keys)).rfind("210"))

    def test_search_n(self):
        self.same(jp.search_n(keys, 4, 2), "".join(map(str, keys)).find("2222"))

    def test_histogram_even(self):
        self.same(jp.histogram_even(x, 6, -10, 50.0), np.histogram(x, 6, (-10, 50))[0], np.int64)

    def test_histogram_range(self):
        self.same(jp.histogram_range(x / 2, [0, 1, 10, 99]), np.histogram(x / 2, [0, 1, 10, 99])[0])

    def test_multi_histogram_even(self):
        for pixels in image, image[0], image[:0]:
            self.same(jp.multi_histogram_even(pixels, [5, 6], [0, -10], [50, 50]),
                      (np.histogram(pixels[..., 0], 5, (0, 50))[0],
                       np.histogram(pixels[..., 1], 6, (-10, 50))[0]))

    def test_multi_histogram_range(self):
        edges = [0, 3, 50], [9, 20, 21, 99]
        self.same(jp.multi_histogram_range(image, edges),
                  tuple(np.histogram(image[..., c], edges[c])[0] for c in range(2)))

    def test_batch_memcpy(self):
        targets = [np.zeros(piece.nbytes, np.uint8) for piece in pieces]
        jp.batch_memcpy(pieces, targets)
        self.same(np.concatenate(targets).view(np.int32), x)
        jp.batch_memcpy([], [])

    def test_batch_copy(self):
        got = np.zeros_like(x)
        jp.batch_copy(pieces, np.split(got, offsets[1:-1]))
        self.same(got, x)
        jp.batch_copy(y[:len(heads)], np.split(got, heads[1:]), "a + b")
        self.same(got, np.repeat(y[:len(heads)] - heads, lengths) + np.arange(N))
