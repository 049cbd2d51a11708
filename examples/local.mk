# Programs to copy, and ./quickstart, which runs the first.
noinst_PROGRAMS += examples/textstats examples/softmax examples/block_sort examples/shipping/shipping \
	examples/breadth_first
examples_textstats_LDADD = libjitprim.la
examples_textstats_LDFLAGS = -static
examples_softmax_LDADD = libjitprim.la -lm
examples_block_sort_LDADD = libjitprim.la
examples_breadth_first_LDADD = libjitprim.la
SHIPPING = examples/shipping/query.c examples/shipping/query.h examples/shipping/tables.c examples/shipping/tables.h
examples_shipping_shipping_SOURCES = examples/shipping/shipping.c $(SHIPPING)
examples_shipping_shipping_LDADD = libjitprim.la

check_PROGRAMS += t/examples/shipping_graph
t_examples_shipping_graph_SOURCES = t/examples/shipping_graph.c $(SHIPPING)
t_examples_shipping_graph_LDADD = libjitprim.la
TESTS += t/examples/shipping.sh t/examples/breadth_first.sh
EXTRA_DIST += t/examples/shipping.sh t/examples/breadth_first.sh

TESTS += t/examples/textstats.sh t/examples/quickstart.sh
EXTRA_DIST += t/examples/textstats.sh t/examples/quickstart.sh quickstart build-aux/packages.sh

# These need other packages, so only their tests build them, against an installation.
EXAMPLE_TESTS = t/examples/fortran.sh t/examples/gpu.sh t/examples/mpi.sh t/examples/query.sh
TESTS += $(EXAMPLE_TESTS)
EXTRA_DIST += $(EXAMPLE_TESTS) t/harness/examples.sh examples/README.md examples/cuda_graph.c examples/hip_sort.c \
	examples/particles.f90 examples/query/query.c examples/query/table.c examples/query/table.h examples/sample_sort.c
