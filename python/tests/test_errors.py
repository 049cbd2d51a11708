"""Bad arguments give an exception that names them, and nothing is written."""

import inspect
import os
import subprocess
import sys

import numpy as np

import jitprim as jp
from common import N, Case, numbers

x = numbers()
x.flags.writeable = False

# A good value for each parameter that has no default, or that takes an array.
GOOD = dict(items=x, keys=x, values=x, flags=x, a=x, b=x, a_values=x, b_values=x, needles=x, pattern=x,
            inputs=[x, x], f="a", keep="a", first="a", second="a", less=jp.LESS, segments=jp.fixed(2), k=2,
            nth=2, count=2, value=2, bins=2, lower=0, upper=9, edges=[0, 9], indices=x, sizes=x, room=9,
            kind="union")
SPECIAL = ("radix_sort_buffers", "merge_in_place", "multi_histogram_even", "multi_histogram_range",
           "writes", "mapped_output")


def with_parameter(pattern):
    """Each function with a parameter that begins so: the function, its name, and good arguments."""
    for function in (getattr(jp, name) for name in jp.__all__ if name not in SPECIAL):
        parameters = inspect.signature(function).parameters if inspect.isfunction(function) else {}
        if any(name.startswith("out") for name in parameters):
            for name in (name for name in parameters if name.startswith(pattern)):
                yield function, name, {each: GOOD[each] for each in parameters if each in GOOD}


class Lengths(Case):
    def test_no_output_may_be_short(self):
        cases = list(with_parameter("out"))
        self.assertGreater(len(cases), 70)
        for function, name, good in cases:
            self.refuses(jp.ArgumentError, f"^{function.__name__}: {name}: it has 0 items, and needs",
                         function, **good, **{name: np.zeros(0, np.int64)})

    def test_no_companion_may_be_short(self):
        cases = list(with_parameter(("values", "flags", "a_values", "b_values")))
        self.assertGreaterEqual(len(cases), 15)
        for function, name, good in cases:
            self.refuses(jp.ArgumentError, f"^{function.__name__}: {name}: it has {N - 1} items, not {N}",
                         function, **{**good, name: x[1:]})

    def test_no_size_may_be_negative(self):
        for function, name, good in with_parameter(("k", "nth", "count", "bins", "begin_bit", "end_bit")):
            if not name.startswith(("key", "keep", "kind")):
                self.refuses(jp.ArgumentError, f"^{function.__name__}: {name}: -1 is negative", function,
                             **{**good, name: -1})

    def test_the_others(self):
        out, image = np.zeros(N, np.int32), x.reshape(10, -1, 3)
        for message, function, *arguments in [
            ("needs room for 3000", lambda: jp.select(x, "0", out=out[1:])),
            ("inputs: it has 2999", jp.transform_n, [x, x[1:]], "a"),
            ("items: it has 2999", jp.sort, jp.mapped("a", x, x[1:])),
            ("segments: it has 2999", jp.segmented_inclusive_scan, x, jp.head_flags(x[1:])),
            ("segments: it has 1 ", jp.segmented_reduce, x, jp.ranges([0, 1], [2])),
            ("no offsets", jp.segmented_reduce, x, jp.offsets(x[:0])),
            ("7 does not divide", jp.segmented_reduce, x, jp.fixed(7)),
            ("middle: 3001 is past", jp.merge_in_place, out, N + 1),
            (r"keys\[1\]: it has 2999", jp.radix_sort_buffers, (out, out.copy()[1:])),
            ("nth", jp.nth_element, x, N),
            ("k: .* too large", jp.topk, x, 2**64 + 1, jp.LESS),
            ("too wide", jp.reduce, range(2**64)),
            ("fields: it takes a list of pairs", lambda: jp.radix_sort(x, fields=["a"])),
            ("fields: it takes a list of pairs", lambda: jp.radix_sort(x, fields=("-a", "i4"))),
            ("one bin takes 2", jp.histogram_range, x, []),
            ("upper: it takes a list", jp.multi_histogram_even, image, [1, 1], [0, 0], [9]),
            ("image: its rows", jp.multi_histogram_range, image[::-1], [[0, 1]]),
            ("image: its rows", jp.multi_histogram_range, image[..., 1:], [[0, 1]]),
            ("3 channels", jp.multi_histogram_range, image, [[0, 1]] * 4),
            ("12000 bytes, and its destination 11996", jp.batch_memcpy, [x], [out[1:]]),
            ("there are 2, and 1", jp.batch_copy, [x, x], [out]),
            ("sources: it has 0", jp.batch_copy, x[:0], [out], "a"),
            ("not contiguous", jp.batch_memcpy, [x[:1500]], [out[::2]]),
            ("f: it is not contiguous", jp.transform, x, jp.expr("s[a]").bind(x[::-1])),
            ("init: it has 0 items", lambda: jp.reduce(x, init=x[:0])),
            ("init: there are no items", jp.reduce, x[:0], "a + b"),
        ]:
            self.refuses(jp.ArgumentError, message, function, *arguments)
        self.assertFalse(out.any())


class Arguments(Case):
    def test_layouts(self):
        out = np.zeros(N + 9, np.int32)
        self.refuses(ValueError, r"items: .* \(2, 1500\).*reshape", jp.unique, x.reshape(2, -1))
        self.refuses(ValueError, "row contiguous", jp.copy, jp.rows(x.reshape(2, -1).T))
        self.refuses(ValueError, "out: it is read-only", jp.sort, x, out=x)
        self.refuses(ValueError, "out: it overlaps items", jp.select, out[9:], "1", out=out[:N])
        self.refuses(ValueError, "overlaps destinations", jp.batch_memcpy, [x, x], [out[:N], out[:N]])
        self.refuses(ValueError, "items overlap", jp.copy, x,
                     out=np.lib.stride_tricks.as_strided(out, [N], [0]))
        self.assertFalse(out.any())

    def test_types(self):
        union = np.dtype({"names": ["a", "b"], "formats": ["i4", "f4"], "offsets": [0, 0]})
        for message, items in [
            ("byte order", x.astype(x.dtype.newbyteorder())),
            ("byte order", np.zeros(3, [("v", x.dtype.newbyteorder(), 2)])),
            ("byte order", jp.rows(x.astype(x.dtype.newbyteorder()).reshape(-1, 2), "i4,i4")),
            ("object has no counterpart", x.astype(object)),
            ("object has no counterpart", np.zeros(3, "i4,O")),
            ("neither int64 nor uint64", [2**70]),
            ("no counterpart", x.astype(np.longdouble)),
            ("overlap", x.view(union)),
            ("mask", np.ma.masked_less(x, 9)),
            ("it is a set", {1, 2}),
            ("only numbers", [x, x]),
            ("a row has 12 bytes", jp.rows(x.reshape(-1, 3), "i4,i4")),
        ]:
            self.refuses(jp.TypeMismatchError, message, jp.copy, items)
        self.refuses(TypeError, "without losing range", jp.copy, x, dtype="i1")
        self.refuses(TypeError, "dtype: 'word' is no dtype", jp.copy, x, dtype="word")
        self.refuses(TypeError, "NumPy has no bfloat16", jp.copy, x, dtype="bfloat16")
        self.refuses(TypeError, "int8 is no integer type that holds", jp.reduce, x, jp.ARG_MIN, dtype="i1")

    def test_values_that_would_change(self):
        for init in 1.5, 2**31, float("nan"):
            self.refuses(ValueError, "init: int32 does not hold", jp.reduce, x, jp.MAX, init=init)
        self.refuses(ValueError, "init: float16 does not hold", jp.reduce, x.astype("f2"), init=1e6)
        for items in x.view("i4,i4"), jp.rows(x.reshape(-1, 2)):
            self.refuses(ValueError, "init: int32 does not hold 1.5", jp.reduce, items, "a", init=(0, 1.5))
        self.refuses(TypeError, "init: '1' is no number", jp.reduce, x, init="1")
        self.refuses(TypeError, "k: 1.0 is no integer", jp.topk, x, 1.0, jp.LESS)

    def test_operators(self):
        self.refuses(jp.CompileError, "(?s)line 1.*nonsense", jp.transform, x, "a + nonsense")
        self.refuses(TypeError, "f: a function is no operator", jp.transform, x, lambda a: a)
        self.refuses(ValueError, "NUL", jp.transform, x, "a\0 + 1")
        self.refuses(TypeError, "a list has no type", jp.transform, x, jp.expr("s[a]").bind([1]))

    def test_settings(self):
        self.refuses(ValueError, "no family 'sort'", jp.set_config, "sort", "block_size", 64)
        self.refuses(ValueError, "multiple of 64", jp.set_config, "transform", "block_size", 100)
        self.refuses(ValueError, "too large", jp.set_config, "transform", "block_size", 2**64 + 64)
        self.refuses(ValueError, "go by name", jp.set_config, jp.copy, "block_size", 64)
        self.same(jp.copy(x), x)

    def test_a_missing_or_wrong_library(self):
        for path in "/no/such/library.so", "libm.so.6":
            ran = subprocess.run([sys.executable, "-c", "import jitprim"], capture_output=True, text=True,
                                 env={**os.environ, "JITPRIM_LIBRARY": path})
            self.assertRegex(ran.stderr, f"ImportError: .*{path}.*set JITPRIM_LIBRARY")
