# Programs to copy, and ./quickstart, which runs the first.
noinst_PROGRAMS += examples/textstats examples/softmax examples/block_sort
examples_textstats_LDADD = libjitprim.la
examples_textstats_LDFLAGS = -static
examples_softmax_LDADD = libjitprim.la -lm
examples_block_sort_LDADD = libjitprim.la

TESTS += t/example.sh t/example-quickstart.sh
EXTRA_DIST += t/example.sh t/example-quickstart.sh quickstart build-aux/packages.sh

# t/toolkit.c embeds its kernels, of which the compiler's own dependencies know nothing.
t/toolkit.$(OBJEXT): $(wildcard $(top_srcdir)/t/toolkit/*.h)
EXTRA_DIST += t/toolkit bench/block_kernels.h
