ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/include -I$(top_srcdir)
AM_CFLAGS = -std=gnu11 -Wall -Wextra $(WERROR)

include_HEADERS = include/jitprim.h

# Each directory's local.mk adds to these.
check_LTLIBRARIES =
check_PROGRAMS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
CLEANFILES =
CLEAN_LOCAL =
EXTRA_DIST = LICENSE README.md CHANGELOG.md build-aux/lint .clang-format .clang-tidy .flake8

TEST_EXTENSIONS = .t .sh
T_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(T_LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)' CC='$(CC)' \
	JITPRIM_TUNING=off JITPRIM_COMPILE_JOBS=1; test -n "$$JITPRIM_TEST_MATRIX" || export JITPRIM_TEST_QUICK=1;

include lib/local.mk
include lib/c/local.mk
include tools/local.mk
include docs/local.mk
include packaging/local.mk
include fortran/local.mk
include examples/local.mk
include bench/local.mk
include python/local.mk
include t/local.mk
include t/c/local.mk
include t/caching/local.mk
include t/command/local.mk
include t/gfxsim/local.mk
include fuzz/local.mk

# It reads the logs of all the others.
TESTS += t/every_test_runs.sh
EXTRA_DIST += t/every_test_runs.sh
t/every_test_runs.log: $(filter-out t/every_test_runs.log,$(addsuffix .log,$(basename $(TESTS))))

clean-local: $(CLEAN_LOCAL)
