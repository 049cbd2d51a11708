"""The code in docs/python.md."""

import importlib.util
import re
import tomllib
import unittest

import numpy as np

import jitprim as jp
from common import ROOT, Case, numbers


class Manual(Case):
    def run_examples(self, wanted):
        examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
        chosen = [example for example in examples if wanted(example)]
        self.assertTrue(chosen)
        exec("".join(chosen), {"jp": jp})

    def test_numpy(self):
        self.run_examples(lambda example: "torch" not in example)

    def test_the_table_from_numpy(self):
        text = (ROOT / "docs/python.md").read_text().split("## From NumPy and PyTorch")[1].split("##")[0]
        rows = [[re.findall("`(.*?)`", cell) for cell in row.split("|")[1:4]]
                for row in re.findall(r"(?m)^\|.*", text)[2:]]
        self.assertGreater(len(rows), 20)
        x, y = (numbers(60, seed=seed).reshape(6, 10) for seed in (0, 1))
        names = dict(np=np, jp=jp, x=x, y=y, mask=y > 9, v=x.ravel(), w=y.ravel(), i=x.ravel() % 9, n=9, k=3,
                     axis=1, o=np.int32([0, 7, 60]))
        for theirs, _, ours in rows:
            for peer, call in zip(theirs, ours):
                with self.subTest(call):
                    self.same(eval(call, names), eval(peer, names))

    @unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
    def test_pytorch(self):
        self.run_examples(lambda example: "torch" in example)

    def test_the_package_has_the_librarys_version(self):
        for file in "pyproject.toml", "python/pyproject.toml":
            self.assertEqual(tomllib.loads((ROOT / file).read_text())["project"]["version"],
                             jp.library_version())
