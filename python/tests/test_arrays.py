"""Layouts, types and structs."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np

import jitprim as jp
from common import N, Case, numbers

x = numbers()


class Layouts(Case):
    def test_strided_reversed_and_repeated_inputs(self):
        for view in x[::3], x[::-1], x[-2::-7], x.reshape(-1, 4)[:, 2], np.broadcast_to(x[5], 9):
            self.same(jp.copy(view), view)

    def test_a_strided_output_leaves_its_gaps(self):
        room = np.full(2 * N, -1, np.int32)
        out = room[::-2]
        self.assertIs(jp.copy(x, out=out), out)
        self.same((room[::-2], room[::2]), (x, np.full(N, -1)))

    def test_a_field_of_packed_records_is_read_and_written(self):
        records = np.zeros(N, "u1,i4")
        records["f1"] = x
        jp.transform(records["f1"], "a + 1", out=records["f1"])
        self.same((records["f0"], records["f1"]), (np.zeros(N), x + 1))

    def test_read_only_input(self):
        self.same(jp.sort(np.frombuffer(x.tobytes(), np.int32)), np.sort(x))

    def test_empty_input(self):
        for empty in x[:0], x[::-3][:0]:
            self.same(jp.sort(empty), [], np.int32)
            self.same(jp.unique(empty), [])
            self.same(jp.topk(empty, 3, jp.GREATER, values=range(0)), ([], []))

    def test_in_place(self):
        items = x.copy()
        self.assertIs(jp.sort(items, out=items), items)
        self.same(items, np.sort(x))
        self.assertTrue(np.shares_memory(jp.unique(items[:-1], out=items), items))
        self.same(items[:50], range(50))

    def test_rows(self):
        points = x.reshape(-1, 4)[::-1, :3]
        self.same(jp.select(jp.rows(points), "a.v[0] < a.v[2]"),
                  points[points[:, 0] < points[:, 2]], np.int32)
        add = "(jp_type_result){{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2]}}"
        self.same(jp.reduce(jp.rows(points), add, init=(1, 2, 3)), points.sum(axis=0) + (1, 2, 3))


class Types(Case):
    def test_every_number(self):
        names = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split()
        columns = [np.array([-1, 0, 100]).astype(name) for name in names]
        doubles = ", ".join(f"(double){operand}" for operand in "abcdefghijkl")
        got = jp.transform_n(columns, "(jp_type_result){{%s}}" % doubles, dtype=("f8", 12))
        self.same(got, np.stack([column.astype("f8") for column in columns], axis=1))

    def test_headers_can_be_added(self):
        jp.add_header("twice.h", "#define TWICE(x) (2 * (x))")
        self.same(jp.transform(x, '#include "twice.h"\nTWICE(a)'), 2 * x)
        self.refuses(ValueError, "another text", jp.add_header, "twice.h", "")
        self.refuses(ValueError, "nonexistent", jp.add_include_directory, "/nonexistent")

    def test_a_dtype_is_made_from_a_headers_struct(self):
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "hit.h").write_text("struct hit { char tag; struct { double x, y; } at; };")
            jp.add_include_directory(directory)
            hit = "struct hit", '#include "hit.h"'
            self.assertEqual(jp.lay_out(*hit), (24, 8))
            self.assertEqual([jp.member_offset(*hit, name) for name in ("tag", "at.y")], [0, 16])
            self.refuses(ValueError, "energy", jp.member_offset, *hit, "energy")
            self.refuses(jp.CompileError, "does not define it", jp.lay_out, "miss", hit[1])
            self.refuses(TypeError, "None is no string", jp.lay_out, "hit", None)

    def test_complex_numbers_are_cs(self):
        z = x[::2] + 1j * x[1::2]
        add = "(jp_type_result){a.real + b.real, a.imag + b.imag}"
        self.same(jp.reduce(z, add, init=2j), z.sum() + 2j, np.complex128)
        self.same(jp.reduce(jp.mapped("a * a", z)), (z * z).sum(), np.complex128)

    def test_nested_padded_packed_and_oddly_named_structs(self):
        packed = np.dtype([("flag", "?"), ("half", "f2"), ("grid", "i4", (2, 3))])
        aligned = np.dtype([("tag", "S3"), ("class", "f8"), ("int", "u1")], align=True)
        gappy = np.dtype({"names": ["late", "2nd try"], "formats": ["i2", "i4"], "offsets": [20, 4],
                          "itemsize": 32})
        whole = np.dtype([("a", "u1"), ("packed", packed, 2), ("aligned", aligned), ("gappy", gappy),
                          ("when", "M8[s]"), ("text", "U2")])
        records = np.zeros(N, whole)
        records["packed"]["grid"][:, 1, 1, 2] = x
        records["packed"]["half"][:, 0] = 0.5
        records["aligned"] = (b"abc", 1e6, 7)
        records["gappy"] = (-3, 90000)
        records["when"], records["text"] = np.datetime64(11, "s"), "aé"
        total = ("a.packed[1].grid[1][2] + a.packed[0].half + a.aligned.tag[2] + a.aligned.class + "
                 "a.aligned.int_ + a.gappy.late + a.gappy._2nd_try + a.when + a.text[1] + s.gappy.late")
        self.same(jp.transform(records, jp.expr(total).bind(records[0]), dtype="f8"),
                  x + 0.5 + ord("c") + 1e6 + 7 - 3 + 90000 + 11 + ord("é") - 3)


class Processes(Case):
    def test_threads_call_at_once(self):
        inputs, outputs = [numbers(50000, 10**9, seed) for seed in range(4)], {}

        def work(index):
            outputs[index] = [jp.sort(inputs[index]) for _ in range(10)]

        threads = [threading.Thread(target=work, args=(index,)) for index in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        for index, items in enumerate(inputs):
            self.same(outputs[index], [np.sort(items)] * 10)

    def test_a_fork_goes_on_with_its_parents_context(self):
        items = numbers(500000, 10**9)
        jp.sort(items)
        child = os.fork()
        if child == 0:
            try:
                os._exit(not (jp.sort(items) == np.sort(items)).all())
            finally:
                os._exit(2)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_calls_go_on_after_the_scratch_is_trimmed(self):
        jp.sort(x)
        jp.trim_scratch()
        self.same(jp.sort(x), np.sort(x))

    def test_a_setting_reaches_every_context(self):
        """The CPU heeds no setting, but records those that it has."""
        script = """if True:
            import jitprim as jp, numpy as np
            x = np.arange(9, dtype=np.int32)
            jp.set_config("transform", "block_size", 128)
            jp.copy(x)
            busy = jp._contexts.borrow("cpu")  # as by another thread
            jp.set_config("transform", "block_size", 0)
            jp.set_config("transform", "items_per_thread", 2)
            jp._contexts.idle["cpu"].append(busy)
            jp.copy(x)"""
        with tempfile.NamedTemporaryFile() as record:
            subprocess.run([sys.executable, "-c", script], check=True,
                           env={**os.environ, "JITPRIM_RECORD": record.name})
            self.assertEqual([json.loads(line)["config"] for line in record],
                             [{"transform": {"block_size": 128}}, {"transform": {"items_per_thread": 2}}])
