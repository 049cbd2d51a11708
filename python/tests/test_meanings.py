"""Calls that C could misread with no error. Each gives NumPy's answer, or a refusal that names the cause."""

import datetime

import numpy as np

import jitprim as jp
from common import Case

A = np.array
days = A(["2019-01-01", "2019-03-01"], "M8[D]")
seconds = days.astype("M8[s]")


def records(dtype="i4,i4,i4", align=False):
    """Fields a, b and c."""
    x = np.zeros(4, np.dtype(list(zip("abc", dtype.split(","))), align=align))
    x["a"], x["b"], x["c"] = [3, 1, 4, 2], [5, 6, 7, 8], [30, 10, 40, 20]
    return x


class Dates(Case):
    def test_one_unit_is_copied(self):
        self.same(jp.copy(days), days, days.dtype)

    def test_no_unit_is_taken_for_another(self):
        message = r"datetime64\[D\].*datetime64\[s\]"
        self.refuses(jp.TypeMismatchError, message, jp.copy, days, dtype="M8[s]")
        self.refuses(jp.TypeMismatchError, message, jp.copy, days, out=seconds.copy())
        self.refuses(jp.TypeMismatchError, message, jp.merge, seconds, days, "a.v < b.v")
        self.refuses(jp.TypeMismatchError, message, jp.reduce, seconds, "a", init=days[0])
        self.refuses(jp.TypeMismatchError, r"\[D\].*\[2D\]", jp.copy, days.view("m8[D]"), dtype="m8[2D]")
        self.refuses(jp.TypeMismatchError, r"M8\[D\].*M8\[s\]", jp.copy, days.view([("t", "M8[D]", (1,))]),
                     dtype=[("t", "M8[s]", (1,))])

    def test_an_operator_gets_no_two_units(self):
        late = jp.expr("a.v > s.v")
        for function, *arguments in [
            (jp.lower_bound, days, seconds, "a.v < b.v"),
            (jp.search, days, seconds, "a.v == b.v"),
            (jp.search_n, days, 1, seconds[0], "a.v == b.v"),
            (jp.transform_n, [days, seconds - seconds], "(jp_type_result){a.v + b.v}"),
            (jp.copy, jp.mapped("a", days, seconds)),
            (jp.select, days, late.bind(seconds[0])),
            (jp.select, days.view([("v", "M8[D]")]), jp.expr("a.v > s[0].v").bind(seconds)),
        ]:
            self.refuses(jp.TypeMismatchError, "different units; convert", function, *arguments)
        self.same(jp.select(days, late.bind(days[0])), days[1:])

    def test_a_value_is_not_cut_short(self):
        same = "a.v == b.v"
        for value in "2019-03-01", "2019-03", datetime.datetime(2019, 3, 1):
            self.same(jp.search_n(days, 1, value, same), 1)
        for value in "2019-03-01T12", datetime.datetime(2019, 3, 1, 12):
            self.refuses(jp.ArgumentError, "does not hold", jp.search_n, days, 1, value, same)
        self.refuses(jp.ArgumentError, "does not hold", jp.reduce, days.astype("M8[ns]"), "a",
                     init="9999-01-01")
        self.same(jp.search_n(A(["2019", "NaT"], "M8[D]"), 1, "NaT", same), 1)
        for words, value in (A([b"abc"]), b"abcd"), (A(["abc"]), "abcd"):
            self.refuses(jp.ArgumentError, "does not hold", jp.reduce, words, "a", init=value)


class SomeFields(Case):
    def test_an_initializer_skips_the_gaps(self):
        x = records("i4,i8,i4")
        got = jp.transform(x[["a", "c"]], "(jp_type_result){a.a * 10, a.c * 10}")
        self.same((got["a"], got["c"]), (x["a"] * 10, x["c"] * 10))
        self.same(jp.transform(x[["c"]], "(jp_type_result){a.c + 1}")["c"], x["c"] + 1)

    def test_fields_out_of_order_are_filled_only_by_name(self):
        x = records()
        swapped = x[["c", "a"]]
        self.refuses(jp.TypeMismatchError, "f: C fills fields in the order of memory", jp.transform, swapped,
                     "(jp_type_result){a.c, a.a}")
        self.refuses(jp.TypeMismatchError, "does not convert", jp.copy, swapped, out=records()[["a", "c"]])
        self.same(jp.transform(swapped, "(jp_type_result){.c = a.c, .a = -a.a}").tolist(),
                  [(c, -a) for a, _, c in x])

    def test_an_output_leaves_the_other_fields(self):
        # In the second, b lies where C would pad.
        for x in records(), records("u1,u1,i4", align=True):
            view = x[["a", "c"]]
            self.assertIs(jp.sort(view, "a.a < b.a", out=view), view)
            self.same(x.tolist(), [(1, 5, 10), (2, 6, 20), (3, 7, 30), (4, 8, 40)])

    def test_so_does_one_that_is_written_in_part_or_in_a_batch(self):
        x, source = records(), np.zeros_like(records())[["a", "c"]]
        jp.select_flagged(source, [0, 1, 0, 0], out=x[["a", "c"]][::-1])
        jp.batch_copy([source[:1]], [x[["a", "c"]][:1]])
        self.same(x.tolist(), [(0, 5, 0), (1, 6, 10), (4, 7, 40), (0, 8, 0)])

    def test_two_outputs_share_records_but_no_field(self):
        x = records()
        view, order = x[["a", "c"]], "a.a < b.a"
        self.refuses(jp.ArgumentError, "overlaps out_", jp.sort_pairs, view.copy(), x["c"], order,
                     out_keys=view, out_values=x["c"])
        jp.sort_pairs(view.copy(), x["b"], order, out_keys=view, out_values=x["b"])
        self.same(x, np.sort(records(), order="a"))

    def test_a_row_moves_whole(self):
        table = records().view("i4").reshape(-1, 3)
        self.same(jp.sort(jp.rows(table, records()[["a", "c"]].dtype), "a.a < b.a"), table[[1, 3, 0, 2]])

    def test_a_changed_name_never_stands_for_another_field(self):
        names = "a b", "a_b", "c-d", "c d", "int", "int_", "a_b_0", "e f"
        x = A([tuple(range(8))], [(name, "u1") for name in names])
        got = jp.transform(x, "(jp_type_result){{a.a_b_0_0, a.a_b, a.c_d_2, a.c_d_3, a.int__4, a.int_, "
                              "a.a_b_0, a.e_f}}", dtype=("u1", 8))
        self.same(got, [range(8)])


class Numbers(Case):
    def test_integers_in_a_list_stay_integers(self):
        self.assertEqual(jp.copy([2**63 + 1, 3]).tolist(), [2**63 + 1, 3])
        self.assertEqual(jp.copy([np.uint64(2**62 + 1), -3]).tolist(), [2**62 + 1, -3])
        self.refuses(jp.TypeMismatchError, "neither int64 nor uint64", jp.copy, [2**63, -1])

    def test_what_is_looked_for_takes_the_items_type(self):
        f = A([.2, .2, 2**24], "f4")
        self.same((jp.search(f, [.2, .2]), jp.search_n(f, 2, .2)), (0, 0))
        self.same(jp.binary_search(f, [.2, .3, 2**24 + 1]), [True, False, True])
        self.same(jp.search(f, range(2**24 + 1, 2**24 + 2)), 2)
        self.same(jp.merge(f, [.2]), A([.2, .2, .2, 2**24], "f4"), np.float32)

    def test_or_a_wider_one(self):
        self.same(jp.binary_search(A([.2, np.inf], "f4"), [.2, 1e300]), [True, False])
        small = A([0, 44], "u1")
        self.same((jp.search(small, [300]), jp.search_n(small, 1, 300)), (2, 2))

    def test_edges_stay_as_numpy_takes_them_and_must_rise(self):
        f = A([.7], "f4")
        self.same(jp.histogram_range(f, [0, .7, 1]), np.histogram(f, [0, .7, 1])[0])
        for edges in [0, 2, 1], A([0, np.nan, 1]), range(3, 0, -1), [2**63 + 1, 2**63, 2**63 + 2]:
            self.refuses(jp.ArgumentError, "edges: they must rise", jp.histogram_range, f, edges)

    def test_no_sign_is_lost(self):
        u = A([1, 2], "u8")
        above = jp.expr("a > s")
        for message, function, *arguments in [
            ("keep: .* bound -1 as unsigned, beside uint64", jp.select, u, above.bind(-1)),
            ("bound -1 as unsigned, beside uint32", jp.find_if, u.astype("u4"), above.bind(np.int8(-1))),
            ("bound -1 as unsigned", jp.select, records("u8,i8,i8"), jp.expr("a.a > s").bind(-1)),
            ("bound -1 as unsigned", jp.reduce, jp.mapped(above.bind(-1), u)),
            ("int64 as unsigned", jp.select, [-1], above.bind(2**63)),
            ("int64 as unsigned", jp.select, [-1], jp.expr("a && s <= a").bind(u[0])),
            ("needles: .* as unsigned", jp.lower_bound, u, [-1], "a < b"),
            ("value: .* as unsigned", jp.search_n, u, 1, -1, "a == b"),
        ]:
            self.refuses(jp.TypeMismatchError, message, function, *arguments)

    def test_where_none_is_lost_the_call_runs(self):
        self.same(jp.find_if(records("u8,i8,i8"), jp.expr("a.b > s").bind(-1)), 0)
        self.same(jp.find_if(A([1], "u4"), jp.expr("a > s").bind(-1)), 0)
        self.same(jp.lower_bound(A([1, 2], "u8"), [-1, 2]), [0, 1])
        self.same(jp.transform(range(3), jp.expr("a * s >> 62").bind(2**63 + 1)), [0, 2, 0])


class Overlap(Case):
    def test_an_output_of_open_length(self):
        x = np.arange(2000, dtype=np.int32)
        for items, out in [(x[1:1001], x[::2]), (x[1::2], x[:1000]), (x[:1000], x[1500::-1]),
                           (x[3::3][:500], x[::4])]:
            self.refuses(jp.ArgumentError, "out: it overlaps items", jp.select, items, "1", out=out)
        self.refuses(jp.ArgumentError, "out: it overlaps f", jp.transform, range(1000),
                     jp.expr("s[a]").bind(x[1:]), out=x[::2])
        self.same(x, range(2000))

    def test_interleaved_arrays_and_spare_room_are_none(self):
        x = np.arange(20, dtype=np.int32)
        self.same(jp.select(x[1::2], "1", out=x[::2]), range(1, 20, 2))
        self.same(jp.select(x[15::2], "1", out=x[1::2]), [15, 17, 19])


class Messages(Case):
    def test_types_are_named_as_in_numpy(self):
        self.refuses(jp.TypeMismatchError, r"not datetime64\[D\];", jp.reduce, days)
        self.refuses(jp.TypeMismatchError, r"not \[\('a', '<i4'\), ", jp.reduce, records())
        self.refuses(jp.TypeMismatchError, "int16 does not convert to the output's int8", jp.copy,
                     A([1], "i2"), dtype="i1")
        self.refuses(jp.CompileError, r"(?s)^(?!.*dtype_).*\[\('a', '<i4'\), .*\bf32\b", jp.transform,
                     records(), "a.f32")
