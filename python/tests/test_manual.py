"""The code in docs/python.md."""

import importlib.util
import re
import tomllib
import unittest

import jitprim as jp
from common import ROOT, Case


class Manual(Case):
    def run_examples(self, wanted):
        examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
        chosen = [example for example in examples if wanted(example)]
        self.assertTrue(chosen)
        exec("".join(chosen), {"jp": jp})

    def test_numpy(self):
        self.run_examples(lambda example: "torch" not in example)

    @unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
    def test_pytorch(self):
        self.run_examples(lambda example: "torch" in example)

    def test_the_package_has_the_librarys_version(self):
        for file in "pyproject.toml", "python/pyproject.toml":
            self.assertEqual(tomllib.loads((ROOT / file).read_text())["project"]["version"],
                             jp.library_version())
