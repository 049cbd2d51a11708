"""The `jitprim` command that pip installs, which is the wheel's own program."""

import os
import signal
import sys

from ._library import BUNDLE


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # which Python ignores, and the program would inherit
    os.execv(BUNDLE / "jitprim", ["jitprim", *sys.argv[1:]])
