"""For pip: builds the library with autotools, and puts it into the package with its two programs."""

import glob
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

BUILT = [".libs/libjitprim.so.0", "tools/jitprim-worker", "tools/jitprim"]
FOR_THE_COMMAND = ["libjansson.so.4", "libelf.so.1"]


def build_library(source: Path) -> None:
    # The run path is how the command finds its own copies of what it links.
    environment = {"CFLAGS": "-O2", **os.environ, "LD_RUN_PATH": "$ORIGIN"}
    commands = [["autoreconf", "--install"]] if not (source / "configure").exists() else []
    commands += [["./configure", "--disable-static", "--disable-dependency-tracking", "LOWDOWN=no"],
                 ["make", f"-j{len(os.sched_getaffinity(0))}", "libjitprim.la", "tools/jitprim"]]
    for command in commands:
        subprocess.run(command, cwd=source, env=environment, check=True)


def linked_file(soname: str) -> Path:
    return Path(subprocess.check_output(["cc", f"-print-file-name={soname}"], text=True).strip())


class BuildWithLibrary(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        bundle = Path(self.get_ext_fullpath("jitprim._native")).parent / "bundle"
        bundle.mkdir(exist_ok=True)
        # In a copy, so that the caller's own build is left alone, and its path may hold spaces.
        with tempfile.TemporaryDirectory() as work:
            built_or_private = shutil.ignore_patterns(".*", "build", "venv", "*.o", "*.l[oa]")
            source = Path(shutil.copytree(".", Path(work, "source"), symlinks=True, ignore=built_or_private))
            build_library(source)
            for file in [*(source / name for name in BUILT), *map(linked_file, FOR_THE_COMMAND)]:
                shutil.copy(file, bundle)


setup(ext_modules=[Extension("jitprim._native", sorted(glob.glob("python/extension/*.c")),
                             include_dirs=[".", "include"], py_limited_api=True)],
      cmdclass={"build_ext": BuildWithLibrary},
      options={"build": {"build_base": "build/python"}, "bdist_wheel": {"py_limited_api": "cp311"}})
