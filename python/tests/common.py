"""What the tests share. A compile takes most of their time, so they use few types."""

import unittest
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
N = 3000


def numbers(n=N, high=50, seed=0):
    return np.random.default_rng(seed).integers(0, high, n, dtype=np.int32)


class Case(unittest.TestCase):
    def same(self, got, wanted, dtype=None):
        if isinstance(wanted, tuple):
            self.assertEqual(len(got), len(wanted))
            for each in zip(got, wanted):
                self.same(*each)
            return
        self.assertEqual(np.shape(got), np.shape(wanted))
        np.testing.assert_array_equal(got, wanted)
        if dtype is not None:
            self.assertEqual(got.dtype, dtype)

    def refuses(self, kind, message, function, /, *arguments, **options):
        with self.subTest(message), self.assertRaisesRegex(kind, message):
            function(*arguments, **options)
