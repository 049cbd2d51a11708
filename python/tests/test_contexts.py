"""The library's contexts, which all calls share."""

import os
import tempfile

import jitprim as jp
from common import Case, numbers

x = numbers()


def stderr_of(call):
    with tempfile.TemporaryFile() as file, open(os.dup(2), "wb") as saved:
        os.dup2(file.fileno(), 2)
        try:
            call()
        finally:
            os.dup2(saved.fileno(), 2)
        file.seek(0)
        return file.read().decode()


class Choices(Case):
    def test_an_include_directory_that_is_gone_stops_no_new_context(self):
        with tempfile.TemporaryDirectory() as directory:
            jp.add_include_directory(directory)
        with jp._contexts._all_idle():  # as if other threads were in calls
            self.same(jp.copy(x), x)


class Watching(Case):
    def test_debugging_logs_each_launch_until_it_is_turned_off(self):
        jp.copy(x)
        self.addCleanup(jp.set_debug, False)
        jp.set_debug()
        self.assertRegex(stderr_of(lambda: jp.copy(x)), "jp_copy: launch of .*\n.*JP_OK")
        jp.set_debug(False)
        self.assertEqual(stderr_of(lambda: jp.copy(x)), "")

    def test_a_warm_call_counts_as_a_launch_alone(self):
        jp.copy(x)
        before = jp.counters()
        self.assertGreater(before.compiles + before.disk_hits, 0)
        jp.copy(x)
        self.assertEqual(jp.counters(), before._replace(launches=before.launches + 1))

    def test_scratch_is_kept_until_it_is_trimmed(self):
        jp.sort(x)
        self.assertGreater(jp.scratch_size(), 0)
        jp.trim_scratch()
        self.assertEqual(jp.scratch_size(), 0)
