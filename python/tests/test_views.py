"""Zips, permutes, mapped outputs, named types, and the caller's own kernels."""

import numpy as np

import jitprim as jp
from common import N, Case, numbers

x, y = numbers(high=5), numbers(seed=1)


class Zips(Case):
    def test_columns_sort_together(self):
        order = np.lexsort((y, x))
        self.same(jp.sort(jp.zip(x, y)), (x[order], y[order]))
        a, b = x.copy(), y.copy()
        jp.sort(jp.zip(a, b), out=jp.zip(a, b))
        self.same((a, b), (x[order], y[order]))

    def test_one_pass_gives_two_totals(self):
        self.same(jp.reduce(jp.zip(x, y), "(jp_type_result){a.f0 + b.f0, max(a.f1, b.f1)}", init=(1, 0)),
                  (x.sum() + 1, y.max()))

    def test_built_in_operators_work_on_each_field(self):
        small, halves = x.astype("u1") + 200, y / 2
        sums = jp.reduce(jp.zip(small, jp.zip(halves)), init=(1, (0.25,)))
        self.same(sums, (small.sum() + 1, (halves.sum() + 0.25,)))
        both = jp.transform_n([jp.zip(small, x), jp.zip(y, halves)], jp.MINUS)
        self.same(both[0], small - y, np.int32)
        self.same(both[1], x - halves, np.float64)
        self.refuses(TypeError, "not a zip", jp.reduce, jp.zip(x, y), jp.ARG_MAX)

    def test_a_view_holds_a_table(self):
        values, bitmaps = numbers(32 * 64).reshape(32, 64), numbers(32 * 8, 256).astype("u1").reshape(32, 8)
        rows, valid = range(64), np.unpackbits(bitmaps, axis=1, bitorder="little")
        columns = [jp.mapped(jp.expr("s[b / 8] >> b % 8 & 1 ? a : 0").bind(bitmap), column, rows, dtype="i4")
                   for column, bitmap in zip(values, bitmaps)]
        left, right = jp.reduce(jp.zip(jp.zip(*columns[:16]), jp.zip(*columns[16:])))
        self.same(np.array(left + right), (values * valid).sum(axis=1))

    def test_a_column_may_be_of_strings_or_be_discarded(self):
        names = x.astype("S1")
        starts = np.flatnonzero(np.r_[True, (x[1:] != x[:-1]) | (y[1:] // 25 != y[:-1] // 25)])
        kept, nothing = jp.unique(jp.zip(names, y // 25), out=jp.zip(names.copy(), jp.DISCARD))
        self.same(kept, names[starts])
        self.assertIsNone(nothing)

    def test_refusals(self):
        self.refuses(ValueError, f"items: it has {N - 1} items", jp.copy, jp.zip(x, y[1:]))
        self.refuses(ValueError, "one array or more", jp.copy, jp.zip())
        self.refuses(TypeError, "init: it takes a tuple of 2", jp.reduce, jp.zip(x, y), "a", init=0)


class Permutes(Case):
    def test_gather(self):
        indices = (x - 2).reshape(-1, 3)
        self.same(jp.copy(jp.permute(y, indices)), y[indices])
        items = y.copy()
        self.same(jp.copy(jp.permute(items, x), out=items), y[x])

    def test_scatter(self):
        out, where = np.zeros(2 * N, np.int32), np.random.default_rng(0).permutation(2 * N)[:N]
        self.assertIs(jp.copy(y, out=jp.permute(out, where)), out)
        self.same((out[where], out.sum()), (y, y.sum()))

    def test_an_index_out_of_range_is_an_error(self):
        for index in N, -N - 1:
            self.refuses(jp.DeviceError, "index < length", jp.copy, jp.permute(y, np.int32([0, index])))
        self.refuses(ValueError, "no items", jp.copy, jp.permute(y[:0], x))
        self.refuses(TypeError, "integers, not bool", jp.copy, jp.permute(y, x > 0))


class MappedOutputs(Case):
    def test_it_accumulates_in_its_own_type(self):
        table = y.reshape(-1, 3)
        for divisor in len(table), 7:
            means = np.zeros(3, np.uint8)
            out = jp.mapped_output(jp.expr("a / s").bind(divisor), means, "i8")
            self.assertIs(jp.reduce(table, axis=0, out=out), means)
            self.same(means, (table.sum(0) // divisor).astype(np.uint8))

    def test_it_is_cut_to_the_count(self):
        self.same(jp.select(y, "a > 9", out=jp.mapped_output("-a", np.zeros_like(y), "i4")), -y[y > 9])

    def test_refusals(self):
        room = np.zeros(N + 1, np.int32)
        self.refuses(ValueError, f"out: it has {N + 1} items", jp.copy, x,
                     out=jp.mapped_output("a", room, "i4"))
        self.refuses(ValueError, "out: it overlaps items", jp.copy, room[1:],
                     out=jp.mapped_output("a", room[:N], "i4"))


class NamedTypes(Case):
    def test_an_operator_names_dtypes_that_the_call_does_not_have(self):
        pair = np.dtype([("low", "u1"), ("high", "f8")])
        f = jp.expr("(pair){(byte)(a + s), a * 0.5}").using(pair=pair, byte="u1").bind(250)
        pairs = jp.transform(y, f)
        self.assertEqual(pairs.dtype, pair)
        self.same((pairs["low"], pairs["high"]), ((y + 250) % 256, y / 2))

    def test_one_name_may_stand_for_another_dtype_in_the_next_call(self):
        for dtype in "u1", "i2":
            self.same(jp.transform(-y, jp.expr("(T)a").using(T=dtype)), (-y).astype(dtype), dtype)

    def test_refusals(self):
        self.refuses(ValueError, "f: 'int' cannot name", jp.transform, x, jp.expr("a").using(int="i4"))
        self.refuses(TypeError, "f: 3 is no dtype", jp.transform, x, jp.expr("a").using(T=3))


class Kernels(Case):
    source = """void tile_sums(jp_view in, T *sums, jp_view last, int n, double scale, jp_op f) {
        int i = (blockIdx.y * gridDim.x + blockIdx.x) * JP_BLOCK_THREADS + threadIdx.x;
        T sum = jp_block_reduce((T)(i < n ? f(in[i]) * scale : 0), JP_SUM);
        if (threadIdx.x == 0)
            sums[i / JP_BLOCK_THREADS] = sum + EXTRA;
        if (i == n - 1)
            last[0] = in[i];
    }"""
    kernel = jp.kernel("tile_sums", source, 64, {"T": np.float64, "EXTRA": 3})

    def test_every_kind_of_argument(self):
        for grid, n, scale in (2, 100, 0.5), (4, 256, 2.0), ((2, 3), 380, -1.0):
            sums, last = np.zeros(np.prod(grid)), np.zeros(1, np.int32)
            jp.launch(self.kernel, grid, jp.reads(y[::2]), sums, jp.writes(last), np.int32(n), scale,
                      jp.typed_operator("a * a", "i4", "i4"))
            self.same(sums, np.add.reduceat(y[::2][:n] ** 2 * scale, range(0, n, 64)) + 3)
            self.same(last, [y[2 * n - 2]])

    def test_refusals(self):
        self.refuses(ValueError, "grid: .* negative", jp.launch, self.kernel, -1)
        self.refuses(ValueError, "grid: it has 4 dimensions", jp.launch, self.kernel, (1, 1, 1, 1))
        self.refuses(TypeError, "grid: it takes integers", jp.launch, self.kernel, 1.5)
        self.refuses(TypeError, "kernel: it comes from", jp.launch, self.source, 1)
        self.refuses(ValueError, "argument 1: it is not contiguous", jp.launch, self.kernel, 1, y[::2])
        self.refuses(ValueError, "tile_sums", jp.launch, self.kernel, 1, y)
