# Programs to copy, and ./quickstart, which runs the first.
noinst_PROGRAMS += examples/textstats examples/softmax examples/block_sort
examples_textstats_LDADD = libjitprim.la
examples_textstats_LDFLAGS = -static
examples_softmax_LDADD = libjitprim.la -lm
examples_block_sort_LDADD = libjitprim.la

TESTS += t/examples/textstats.sh t/examples/quickstart.sh
EXTRA_DIST += t/examples/textstats.sh t/examples/quickstart.sh quickstart build-aux/packages.sh

# These need other packages, so only their tests build them, against an installation.
EXAMPLE_TESTS = t/examples/fortran.sh t/examples/gpu.sh t/examples/mpi.sh t/examples/query.sh
TESTS += $(EXAMPLE_TESTS)
EXTRA_DIST += $(EXAMPLE_TESTS) t/harness/examples.sh examples/README.md examples/cuda_graph.c examples/hip_sort.c \
	examples/particles.f90 examples/query/query.c examples/query/table.c examples/query/table.h examples/sample_sort.c
