"""A warm call runs a plan that an earlier one left. It must never take a plan that does not suit it."""

import gc
import sys
import weakref

import numpy as np

import jitprim as jp
from common import N, Case, numbers

x = numbers()


def plans_made(call):
    made = []
    sys.setprofile(lambda frame, event, _: made.append((event, frame.f_code.co_name)))
    try:
        call()
    finally:
        sys.setprofile(None)
    return made.count(("call", "make_plan"))


class Reuse(Case):
    def test_other_arrays_sizes_and_state_need_no_new_plan(self):
        def calls(n):
            items, table = numbers(n, seed=n), numbers(6 * n, seed=n).astype(np.int64).reshape(n, 6)
            self.same(jp.select(items, jp.expr("a > s").bind(n % 50)), items[items > n % 50])
            self.same(jp.sort_pairs(items, range(n, 2 * n))[1], np.argsort(items, kind="stable") + n)
            self.same(jp.reduce(table, axis=0), table.sum(0))
            self.same(jp.copy(items, out=np.empty_like(items)), items)

        self.assertLessEqual(plans_made(lambda: calls(10)), 4)
        self.assertEqual(plans_made(lambda: [calls(n) for n in (11, 300, 4321, 2)]), 0)
        self.assertEqual(plans_made(lambda: jp.copy(x, dtype="=i4")), 1)

    def test_nor_do_other_counts(self):
        def calls(k):
            self.same(jp.topk(x, k, jp.GREATER), np.sort(x)[::-1][:k])
            self.same(jp.partial_sort(x, k=np.int32(k))[:k], np.sort(x)[:k])
            self.same(jp.histogram_even(x, k, 0, 64).sum(), N)

        calls(10)
        self.assertEqual(plans_made(lambda: [calls(k) for k in (11, 2, 127)]), 0)
        self.same(jp.topk(x, N + 1, jp.GREATER), np.sort(x)[::-1])
        self.same(jp.topk(x, N - 1, jp.GREATER), np.sort(x)[:0:-1])
        jp.topk(x, np.uint64(1), jp.GREATER)
        for k, message in (-1, "-1 is negative"), (np.uint64(2**63), ".* too large"), (2.0, "2.0 is no int"):
            self.refuses(jp.Error, "k: " + message, jp.topk, x, k, jp.GREATER)

    def test_nor_does_another_init(self):
        for dtype, first, *others in [("i8", -1, -2, -128), ("i8", np.int64(1), np.int64(2**62)),
                                      ("f8", 0.5, 0.1, -np.inf), ("f8", 1, 2), ("f4", 0.5, -0.1, np.nan)]:
            items = np.zeros(1, dtype)
            jp.reduce(items, init=first)
            got = []
            self.assertEqual(plans_made(lambda: got.extend(jp.reduce(items, init=i) for i in others)), 0)
            self.same(got, np.array(others, dtype))

    def test_an_init_that_does_not_fit_is_refused_after_one_that_does(self):
        for dtype, good, bad in ("i8", 2.0, 2.5), ("i8", 2**63 - 1, 2**63), ("f4", 2.0**127, 1e39):
            self.same(jp.reduce(np.zeros(1, dtype), init=good), good)
            self.refuses(ValueError, "init: .* does not hold", jp.reduce, np.zeros(1, dtype), init=bad)

    def test_what_a_plan_checked_is_checked_again(self):
        room = np.zeros(2 * N, np.int32)
        fixed = room.copy()
        fixed.flags.writeable = False
        for message, items, out in [("has 2999 items", x, room[1:N]), ("read-only", x, fixed[:N]),
                                    ("overlaps items", room[:N], room[1:N + 1])]:
            jp.copy(x, out=np.empty_like(x))
            self.refuses(ValueError, message, jp.copy, items, out=out)
        edges = np.array([0., 1, 2])
        jp.histogram_range(x / 2, edges)
        edges[1] = 3
        self.refuses(ValueError, "must rise", jp.histogram_range, x / 2, edges)
        jp.copy(range(2**62, 2**62 + 9, 2**61))
        self.refuses(ValueError, "too wide", jp.copy, range(2**62, 2**63 + 9, 2**61))

    def test_a_number_that_comes_in_an_array_is_read_again(self):
        table = np.ones((2, 3), np.int64)
        for axis, bins in (0, 2), (1, 5):
            self.same(jp.reduce(table, axis=np.array(axis)), table.sum(axis))
            self.same(jp.reduce(table, axis=0, keepdims=np.array(axis)), table.sum(0, keepdims=axis))
            both = np.array(bins, np.int32)
            self.same(jp.histogram_even(x, both, 0, both), np.bincount(x)[:bins])
            self.same(jp.expand(x[:0], room=both), ([], []))

    def test_renaming_a_results_fields_leaves_later_results_alone(self):
        jp.copy(np.zeros(0, "i4,i4"), dtype="i4,i4").dtype.names = "a", "b"
        self.assertEqual(jp.copy(np.zeros(0, "i4,i4"), dtype="i4,i4").dtype.names, ("f0", "f1"))

    def test_one_array_given_twice_is_not_taken_for_two(self):
        y = x + 1
        self.same([jp.transform_n(pair, "a - b")[0] for pair in ([x, x], [x, y], [y, y], [y, x])],
                  [0, -1, 0, 1])

    def test_equal_values_that_differ_are_told_apart(self):
        for init in 0.0, -0.0, np.float64(0.0), np.float64(-0.0):
            self.assertEqual(np.signbit(jp.reduce(np.zeros(0), init=init)), np.signbit(init))

    def test_bound_numbers_keep_their_bits(self):
        for state in [0, 5, -7, -2**63, 2**63 - 1, 2**63, 2**64 - 1, -0.0, 1e300, np.nan, np.float16(3)] * 2:
            self.assertEqual(repr(jp.transform(range(1), jp.expr("s").bind(state)).item()),
                             repr(np.array(state).item()))

    def test_a_plan_holds_no_array(self):
        gc.disable()
        self.addCleanup(gc.enable)
        items, out = x.copy(), np.empty_like(x)
        references = [weakref.ref(each) for each in (items, out, jp.copy(items, dtype="<i4"))]
        jp.copy(items, dtype="<i4", out=out)
        jp.lower_bound(items, x.tolist())  # too long for a plan that lasts
        del items, out
        self.assertEqual([each() for each in references], [None] * 3)

    def test_more_signatures_than_are_kept(self):
        self.same([jp.copy(np.int32(each)) for each in range(600)], np.arange(600))
