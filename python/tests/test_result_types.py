"""The types of operators' results."""

import itertools

import numpy as np

import jitprim as jp
from common import Case

A = np.array
NUMBERS = [np.dtype(name) for name in "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()]


def type_of(f, *dtypes):
    """From the refusal to use such results as indices, or as dates: nothing is compiled."""
    inputs = [np.zeros(0, each) if isinstance(each, np.dtype) else each for each in dtypes]
    try:
        jp.lower_bound(np.zeros(0, "M8[s]"), jp.mapped(f, *inputs))
    except jp.TypeMismatchError as error:
        return np.dtype(str(error).split()[-4])


class Types(Case):
    def test_two_operands_promote_as_in_numpy(self):
        for a, b in itertools.product(NUMBERS, repeat=2):
            self.assertEqual(type_of("a * b", a, b), np.promote_types(a, b), (a, b))
            self.assertEqual(type_of("a == b", a, b), bool)

    def test_numbers_of_pythons_promote_as_in_numpy_2(self):
        for a in NUMBERS:
            for f in "a + 1", jp.expr("a + s").bind(1):
                self.assertEqual(type_of(f, a), np.int64 if a == bool else a)
            for f in "a * 0.5", jp.expr("a * s").bind(0.5):
                self.assertEqual(type_of(f, a), a if a.kind in "fc" else np.float64)
            self.assertEqual(type_of(jp.expr("a * s").bind(np.float64(2)), a), np.promote_types(a, "f8"))

    def test_so_do_numbers_among_the_inputs(self):
        for a in NUMBERS:
            for number, f in (1, "a * 1"), (2.0, "a * 2.0"), (1j, jp.expr("a * s").bind(1j)):
                self.assertEqual(type_of("a * b", a, number), type_of(f, a), (a, number))
                self.assertEqual(type_of("a ? b : c", NUMBERS[0], a, number), type_of(f, a), (a, number))
        self.assertEqual(type_of("a % c", np.dtype("i8"), np.dtype("f4"), 2), "i8")
        self.assertEqual(type_of("c", np.dtype("i8"), np.dtype("f4"), 0.1), "f8")

    def test_a_bound_number_that_does_not_fit_widens(self):
        for state, dtype in [(255, "u1"), (256, "i8"), (3, "u1"), (-1, "i8"), (0.5, "f8"), (1j, "c16")] * 2:
            self.same(jp.transform(A([0], "u1"), jp.expr("a + s").bind(state)), [state], dtype)


class Values(Case):
    def test_no_fraction_is_lost(self):
        self.same(jp.reduce(jp.mapped("a * b", A([1, 2]), A([.5, .25]))), 1.0, np.float64)
        self.same(jp.transform(A([0, 1]), jp.expr("s[a]").bind(A([.5, 1.5], "f2"))), [.5, 1.5], np.float16)
        self.same(jp.transform(A([2], "i2"), "sqrt(a)"), [2**.5], np.float64)
        self.same(jp.transform(A([1], "i2"), jp.function("f", "float f(int a) { return a / 4.f; }")),
                  [.25], "f4")

    def test_c_computes_in_the_results_type(self):
        for a, b in [(A([2**24 + 1], "i4"), A([1], "f4")), (A([-2], "i4"), A([1], "u4")),
                     (A([-2]), A([1], "u8"))]:
            self.same(jp.transform_n([a, b], "a + b"), a + b, (a + b).dtype)
        self.same(jp.transform_n([A([-2], "i4"), A([1], "u4")], "(a + b) * 0.5"), [-0.5])

    def test_a_number_among_the_inputs_keeps_its_value(self):
        self.same(jp.transform_n([A([3]), 2.0], "a / b"), [1.5])
        self.same(jp.transform_n([A([1], "f2"), A([1.]), 0.1], "b * c"), [0.1])

    def test_operands_are_compared_by_value(self):
        for pair in ([A([-1], "i4"), A([1], "u4")], [-1, A([1], "u8")],
                     [A([2**24], "f4"), A([2**24 + 1], "i4")]):
            self.same(jp.transform_n(pair, "a < b"), [True])

    def test_a_reduction_or_a_difference_widens_but_never_narrows(self):
        add = jp.function("add", "int64_t add(int64_t a, int64_t b) { return a + b; }")
        self.same(jp.reduce(A([200, 200], "u1"), add), 400, np.int64)
        self.same(jp.adjacent_difference(A([7, 7, 9], "i2"), "a != b"), [7, 0, 1], np.int16)

    def test_a_member_has_its_own_type(self):
        records = A([(1, (2, 3))], [("tag", "u1"), ("at", [("x", "f4"), ("y", "f4")])])
        self.same(jp.transform(records, "a.at"), records["at"], records.dtype["at"])

    def test_a_type_that_no_array_has_is_refused(self):
        self.refuses(TypeError, "f: it gives a pointer or a 128-bit", jp.transform, A([1]), "(__int128)a")

    def test_pythons_floor_division_is_not_taken_for_a_comment(self):
        for f in "a // 2", "a//s + 1", "a.x // (b.y - 0.5f) > 0":
            self.refuses(ValueError, "f: C takes //.* as a comment", jp.transform, A([1]), f)
        self.assertEqual(type_of("// 2\na / 2 // a half", np.dtype("u1")), "u1")

    def test_a_header_that_comes_late_counts(self):
        half = '#include "half.h"\nHALF(a)'
        self.refuses(jp.CompileError, "half.h", jp.transform, A([1]), half)
        jp.add_header("half.h", "#define HALF(x) (x * 0.5)")
        self.same(jp.transform(A([1]), half), [0.5])
