"""Runs the tests of the modules named, and prints TAP. usage: tap.py MODULE[.CLASS[.TEST]]..."""

import sys
import traceback
import unittest


class Result(unittest.TestResult):
    count = 0

    def report(self, passed, test, ending=""):
        self.count += 1
        print(f"{'ok' if passed else 'not ok'} {self.count} - {test.id()}{ending}", flush=True)

    def addSuccess(self, test):
        self.report(True, test)

    def addSkip(self, test, reason):
        self.report(True, test, f" # SKIP {reason}")

    def addError(self, test, error):
        super().addError(test, error)
        self.report(False, test)
        for line in "".join(traceback.format_exception(*error)).splitlines():
            print("#", line, flush=True)

    addFailure = addError

    def addSubTest(self, test, subtest, error):
        if error:
            self.addError(subtest, error)


if __name__ == "__main__":
    result = Result()
    unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:]).run(result)
    print(f"1..{result.count}")
    sys.exit(not result.wasSuccessful())
