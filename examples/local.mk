# Programs to copy, and ./quickstart, which runs the first.
noinst_PROGRAMS += examples/textstats
examples_textstats_LDADD = libjitprim.la
examples_textstats_LDFLAGS = -static

TESTS += t/example.sh t/example-quickstart.sh
EXTRA_DIST += t/example.sh t/example-quickstart.sh quickstart build-aux/packages.sh
