# Programs to copy, and ./quickstart, which runs the first.
noinst_PROGRAMS += examples/textstats examples/softmax examples/block_sort
examples_textstats_LDADD = libjitprim.la
examples_textstats_LDFLAGS = -static
examples_softmax_LDADD = libjitprim.la -lm
examples_block_sort_LDADD = libjitprim.la

TESTS += t/example.sh t/example-quickstart.sh
EXTRA_DIST += t/example.sh t/example-quickstart.sh quickstart build-aux/packages.sh
