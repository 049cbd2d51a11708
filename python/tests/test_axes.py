"""Arrays of any shape and strides, against NumPy. Each kind of view is another kernel, so the algorithms that
compile slowly meet only a few kinds, in many shapes."""

import itertools

import numpy as np

import jitprim as jp
from common import Case

ROUNDS = 150


def laid_out(rng, shape):
    """Random items, with their axes in any order in memory, some reversed and some with gaps."""
    order = rng.permutation(len(shape))
    steps = rng.choice([1, 1, -1, 2], len(shape))
    whole = rng.integers(-9, 9, [shape[axis] * abs(steps[axis]) for axis in order])
    return np.asarray(whole).transpose(np.argsort(order))[(*(slice(None, None, step) for step in steps), ...)]


def shapes(seed, ranks=(0, 1, 2, 3), lengths=(0, 1, 2, 2, 3, 3, 4, 7)):
    rng = np.random.default_rng(seed)
    for _ in range(ROUNDS):
        yield rng, tuple(rng.choice(lengths, rng.choice(ranks)).tolist())


def tables(seed):
    """Contiguous, and so with two kinds of view: along the rows, and along the columns."""
    for rng, shape in shapes(seed, [2], [2, 3, 5, 40, 300]):
        yield rng.integers(0, 30, shape), int(rng.integers(-2, 2))


class Elementwise(Case):
    def test_any_layout_is_read(self):
        for rng, shape in shapes(0):
            x = laid_out(rng, shape)
            self.same(jp.copy(x), x, x.dtype)

    def test_any_layout_is_written_and_its_gaps_are_not(self):
        for rng, shape in shapes(1):
            out, x = laid_out(rng, shape), np.asarray(rng.integers(10, 99, shape))
            self.assertIs(jp.copy(x, out=out), out)
            self.same(out, x)
            self.assertEqual((out.base >= 10).sum(), x.size)

    def test_inputs_broadcast(self):
        for rng, shape in shapes(2, [1, 2]):
            x = rng.integers(0, 99, shape)
            y = rng.integers(0, 99, [rng.choice([1, n]) for n in shape[rng.integers(len(shape)):]])
            self.same(jp.transform_n([x, y], "a - b"), x - y)

    def test_so_do_ranges_numbers_maps_and_outputs(self):
        column = np.arange(3)[:, None]
        self.same(jp.transform_n([column, jp.mapped("a * b", range(9, 1, -2), 5), np.int8(7)], "a + b + c"),
                  column + np.arange(9, 1, -2) * 5 + 7)
        self.same(jp.copy(column, out=np.zeros((2, 3, 4), int)), np.broadcast_to(column, (2, 3, 4)))

    def test_packed_fields_have_any_shape(self):
        records = np.zeros((4, 6), "u1,i8")
        jp.copy(np.arange(12).reshape(4, 3), out=records["f1"][:, :3])
        self.same((records["f1"][:, :3].ravel(), records["f0"].any()), (range(12), False))

    def test_in_place(self):
        x = np.arange(16).reshape(4, 4)
        self.same(jp.copy(x.T, out=x), np.arange(16).reshape(4, 4).T)
        self.same(jp.copy(x[0], out=x), [[0, 4, 8, 12]] * 4)


class Accumulating(Case):
    def test_reductions(self):
        for rng, shape in shapes(3):
            x, keepdims = laid_out(rng, shape), bool(rng.integers(2))
            subsets = [*itertools.combinations(range(x.ndim), 2), *range(-x.ndim, x.ndim), None, ()]
            axis = subsets[rng.integers(len(subsets))]
            self.same(jp.reduce(x, axis=axis, keepdims=keepdims), x.sum(axis, keepdims=keepdims))

    def test_indices_count_along_the_axis(self):
        for x, axis in tables(4):
            self.same(jp.reduce(x, jp.ARG_MAX, axis=axis), x.argmax(axis))
        self.same(jp.reduce(np.zeros((2, 0), int), jp.ARG_MAX, axis=1), [-1, -1])

    def test_scans(self):
        for x, axis in tables(5):
            self.same(jp.inclusive_scan(x, axis=axis), x.cumsum(axis))
            self.same(jp.inclusive_scan(x), x.cumsum())
        self.same(jp.exclusive_scan(x, axis=1, init=3), x.cumsum(1) - x + 3)
        for shape, axis in itertools.product([(0, 3), (2, 0, 2)], [0, 1]):
            self.same(jp.inclusive_scan(np.zeros(shape, int), axis=axis), np.zeros(shape))

    def test_differences(self):
        for rng, shape in shapes(6, [1, 2]):
            x, axis = rng.integers(0, 99, shape), int(rng.integers(len(shape)))
            self.same(jp.adjacent_difference(x, axis=axis), np.diff(x, axis=axis, prepend=0))
            self.same(jp.adjacent_difference_right(x, axis=axis), -np.diff(x, axis=axis, append=0))
        x = np.arange(12).reshape(3, 4) ** 2
        wanted = np.diff(x, prepend=0)
        self.same(jp.adjacent_difference(x, out=x), wanted)


class Sorting(Case):
    def test_sorts(self):
        for x, axis in tables(7):
            self.same(jp.sort(x, axis=axis), np.sort(x, axis))
        self.same(jp.sort(x, axis=None), np.sort(x, None))
        self.same(jp.nth_element(x, 1)[:, 1], np.sort(x)[:, 1])
        wanted = np.sort(x, 0)
        self.same(jp.sort(x, axis=0, out=x), wanted)
        for shape in (0, 3), (3, 0), (3, 1), (1, 3):
            self.same(jp.sort(np.zeros(shape, int)), np.zeros(shape))

    def test_argsort(self):
        for x, axis in tables(8):
            self.same(jp.argsort(x, axis=axis), np.argsort(x, axis, kind="stable"), np.int64)
        self.same(jp.argsort(x, axis=None), np.argsort(x, None, kind="stable"))

    def test_topk(self):
        for index, (x, _) in enumerate(tables(9)):
            k = index % 4 + 2
            best = np.argsort(-x, 0, kind="stable")[:k]
            self.same(jp.topk(x, k, jp.GREATER, values=range(len(x)), axis=0),
                      (np.take_along_axis(x, best, 0), best))


class Flattened(Case):
    def test_masks_histograms_and_needles(self):
        x = np.arange(24, dtype=np.int32).reshape(2, 3, 4) * 7 % 10
        self.same(jp.select_flagged(x, x > 4), x[x > 4])
        self.same(jp.histogram_even(x, 10, 0, 10), np.bincount(x.ravel()))
        self.same(jp.upper_bound(np.sort(x, None), x), np.searchsorted(np.sort(x, None), x, "right"))


class Refusals(Case):
    def test_axes_and_shapes(self):
        x = np.zeros((2, 3), int)
        repeated = np.lib.stride_tricks.as_strided(x, strides=(8, 8))
        for message, call in [
            ("axis: 2 is out of range for 2", lambda: jp.sort(x, axis=2)),
            ("axis: .* twice", lambda: jp.reduce(x, axis=(1, -1))),
            (r"\(2, 3\) and \(2,\) do not broadcast", lambda: jp.transform_n([x, x[:, 0]], "a")),
            (r"out: it has the shape \(3, 2\), not \(2, 3\)", lambda: jp.sort(x, out=x.T.copy())),
            (r"out: it has the shape \(1, 3\)", lambda: jp.copy(x, out=x[:1].copy())),
            ("out: it has 2 items, and needs 3", lambda: jp.reduce(x, axis=0, out=np.zeros(2, int))),
            (r"values: it has the shape \(3,\)", lambda: jp.sort_pairs(x, x[0])),
            ("values: it has 2 items, not 3", lambda: jp.sort_pairs(x, range(2))),
            ("out: its items overlap", lambda: jp.copy(x.copy(), out=repeated)),
            ("out: it overlaps items", lambda: jp.copy(x[:, :2], out=x[:, 1:])),
            ("no items", lambda: jp.reduce(x[:0], "a + b", axis=0)),
            ("nth: 3 is past", lambda: jp.nth_element(x, 3)),
        ]:
            self.refuses(jp.ArgumentError, message, call)
        self.refuses(TypeError, "axis: .* no integer", jp.inclusive_scan, x, axis=(0, 1))
