"""NumPy's order and equality, for items that are no plain numbers. A sort compiles slowly, so most of these
compare each of some items with each other instead."""

import datetime

import numpy as np

import jitprim as jp
from common import Case

A = np.array
rng = np.random.default_rng(0)
FLOATS = [-np.inf, -1, -0., 0., 2, np.inf, np.nan]
DAYS = A(["NaT", "1969-12-31", "1970-01-01", "2020-02-29"], "M8[D]")
WORDS = ["", "a", "a\0b", "ab", "abcdefgh", "abcdefghi", "b", "\x7f", "\xe9"]


def records(n):
    x = np.zeros(n, [("name", "S2"), ("when", "M8[D]"), ("at", [("x", "f4"), ("a b", "i1")])])
    x["name"], x["when"] = rng.choice([b"", b"a", b"\xff"], n), rng.choice(DAYS[1:], n)
    x["at"]["x"], x["at"]["a b"] = rng.choice(FLOATS[:-1], n), rng.integers(-2, 2, n)
    return x


class Orders(Case):
    def ranks_as_numpy_does(self, items, needles=None):
        needles = items if needles is None else needles
        ordered = np.sort(items)
        self.same(jp.lower_bound(ordered, needles), np.searchsorted(ordered, needles))

    def test_dates(self):
        x = rng.choice(DAYS, 500)
        self.same(jp.argsort(x), np.argsort(x, kind="stable"))
        self.same(jp.transform_n([x, x[::-1]], jp.EQUAL), x == x[::-1])
        self.same(jp.transform_n([x, x[::-1]], jp.GREATER), x > x[::-1])
        for items in DAYS, DAYS[1:]:
            self.same(jp.reduce(items, jp.MAX), items.max(), DAYS.dtype)
            self.same(jp.reduce(items[::-1].copy(), jp.ARG_MIN), items[::-1].argmin())

    def test_strings(self):
        self.ranks_as_numpy_does(A(WORDS + ["\U0001f600"]))
        self.ranks_as_numpy_does(A([word.encode("latin-1") for word in WORDS]))
        self.same(jp.unique(A(["a", "a", "a\0b", "b"])), ["a", "a\0b", "b"])

    def test_structs(self):
        x = records(500)
        self.same(jp.sort(x), np.sort(x, kind="stable"))
        self.ranks_as_numpy_does(x[["at", "name"]])
        self.same(jp.transform_n([x, np.sort(x)], jp.NOT_EQUAL), x != np.sort(x))

    def test_complex_numbers(self):
        self.ranks_as_numpy_does(A([complex(real, imaginary) for real in FLOATS for imaginary in FLOATS]))

    def test_rows_go_item_by_item(self):
        x = np.unique(rng.integers(-2, 2, (50, 3)), axis=0)
        self.same(jp.lower_bound(jp.rows(x), jp.rows(x)), range(len(x)))

    def test_groups(self):
        x = records(500)
        x["at"]["x"][:2], x[1] = np.nan, x[0]
        x["at"]["x"][1] = -np.nan
        groups, keys = jp.group(x)
        self.same((groups[:2], keys[groups[2:]], len(keys)), ([0, 0], x[2:], len(np.unique(x[2:])) + 1))


class Needles(Case):
    def test_wide_integers_and_floats_are_compared_exactly(self):
        items = A([-2**63, -1, 2**53, 2**53 + 1, 2**63 - 1])
        needles = [-np.inf, -2.0**63, -0.5, 2.0**53, 2.0**53 + 2, 2.0**63, np.nan]
        self.same(jp.binary_search(items, needles), [needle in items.tolist() for needle in needles])
        self.same(jp.upper_bound(items, needles), [0, 1, 2, 3, 4, 5, 5])

    def test_strings_of_other_lengths(self):
        words = np.sort(A(WORDS))
        needles = ["abcdefghij", "ab", "aa"]
        self.same(jp.upper_bound(words, needles), np.searchsorted(words, needles, "right"))
        self.same(jp.upper_bound(words, needles[0]), 6)

    def test_dates_in_other_units(self):
        needles = A(["NaT", "1969-12-31T23", "1970-01-01T00", "2020-02-29T01"], "M8[h]")
        self.same(jp.binary_search(np.sort(DAYS), needles), [True, False, True, False])
        self.same(jp.binary_search(np.sort(DAYS), ["1970-01-01T01", "2020-02-29"]), [False, True])
        for needle, found in ("1970-01-01T01", False), (datetime.date(2020, 2, 29), True):
            self.same(jp.binary_search(np.sort(DAYS), needle), found)

    def test_records_from_tuples(self):
        x = A([(1, b"a"), (2, b"b")], "i4,S1")
        self.same(jp.search(x, [(2, b"b")]), 1)

    def test_what_has_no_common_order_is_refused(self):
        self.refuses(TypeError, "different units", jp.lower_bound, DAYS, DAYS.astype("M8[M]"))
        self.refuses(TypeError, r"datetime64\[D\] and int64 cannot be compared", jp.lower_bound, DAYS, A([1]))
        self.refuses(TypeError, "cannot be compared", jp.search, records(1), records(1)[["name"]])
