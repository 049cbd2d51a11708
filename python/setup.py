"""For pip: the package alone. It loads the library when it is imported, and so links nothing."""

import glob

from setuptools import Extension, setup

setup(ext_modules=[Extension("jitprim._native", sorted(glob.glob("extension/*.c")),
                             include_dirs=["..", "../include"], py_limited_api=True)],
      options={"bdist_wheel": {"py_limited_api": "cp311"}})
