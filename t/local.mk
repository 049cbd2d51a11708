# The test suite: see t/README.md. t/NAME.t is built from t/NAME.c.
# The harness goes in as objects: an archive would lose those that only register their rows.
LDADD = $(t_harness_libharness_la_OBJECTS) libjitprim.la -lm

check_LTLIBRARIES += t/harness/libharness.la
t_harness_libharness_la_SOURCES = \
	t/harness/algorithms.c \
	t/harness/algorithms.h \
	t/harness/algorithms/elementwise.c \
	t/harness/algorithms/find.c \
	t/harness/algorithms/histogram.c \
	t/harness/algorithms/reduce_and_scan.c \
	t/harness/algorithms/runs.c \
	t/harness/algorithms/segmented.c \
	t/harness/algorithms/select.c \
	t/harness/algorithms/sort.c \
	t/harness/algorithms/topk.c \
	t/harness/bins.c \
	t/harness/bins.h \
	t/harness/buffers.c \
	t/harness/buffers.h \
	t/harness/checks.c \
	t/harness/checks.h \
	t/harness/combining.h \
	t/harness/data.c \
	t/harness/data.h \
	t/harness/harness.h \
	t/harness/intervals.c \
	t/harness/intervals.h \
	t/harness/numbers.c \
	t/harness/numbers.h \
	t/harness/operands.c \
	t/harness/operands.h \
	t/harness/pretend.c \
	t/harness/pretend.h \
	t/harness/process.c \
	t/harness/process.h \
	t/harness/run.c \
	t/harness/run.h \
	t/harness/segments.c \
	t/harness/segments.h \
	t/harness/sizes.c \
	t/harness/sizes.h \
	t/harness/sorting.c \
	t/harness/sorting.h \
	t/harness/tags.c \
	t/harness/tags.h \
	t/harness/vendor.c \
	t/harness/vendor.h \
	t/tap.h

# The slowest come first, so that a parallel run ends evenly.
C_TESTS = \
	t/own_kernels.t \
	t/toolkit.t \
	t/limits.t \
	t/batch_copy.t \
	t/histogram.t \
	t/multi_histogram.t \
	t/modules.t \
	t/topk.t \
	t/merge.t \
	t/merge_sort.t \
	t/radix_sort.t \
	t/radix_plans.t \
	t/segmented_sort.t \
	t/sort_scratch.t \
	t/worker.t \
	t/bounds.t \
	t/find.t \
	t/by_key.t \
	t/runs.t \
	t/segmented.t \
	t/select.t \
	t/sort.t \
	t/scan.t \
	t/reduce.t \
	t/views.t \
	t/look_back.t \
	t/arguments.t \
	t/copy.t \
	t/adjacent_difference.t \
	t/transform.t \
	t/scratch.t \
	t/snippets.t \
	t/expressions.t \
	t/compiler_faults.t \
	t/operators.t \
	t/types.t \
	t/context.t \
	t/config.t \
	t/tune_stand_ins.t \
	t/threads.t \
	t/fork.t \
	t/float_mode.t \
	t/large.t \
	t/warm_calls.t \
	t/streams.t
SHELL_TESTS = \
	t/emulated_own_kernels.sh \
	t/toolkit_header.sh \
	t/command.sh \
	t/record.sh \
	t/tune.sh \
	t/emulated_expressions.sh \
	t/atomic_scopes.sh \
	t/emulated_config.sh \
	t/emulated_histograms_and_batches.sh \
	t/cache_trouble.sh \
	t/emulated_modules.sh \
	t/memory.sh \
	t/emulated_sorts.sh \
	t/emulated_find.sh \
	t/emulated_segments.sh \
	t/emulated_selecting.sh \
	t/emulated_gfx90a_algorithms.sh \
	t/emulated_gfx90a_calls.sh \
	t/emulated_others.sh \
	t/emulated_rocm7.sh \
	t/targets_rocm5.sh \
	t/targets_rocm6.sh \
	t/targets_nvidia.sh \
	t/cache.sh \
	t/install.sh \
	t/machine_libraries.sh \
	t/machine_cards.sh \
	t/vendor_api.sh

check_PROGRAMS += $(C_TESTS) t/kernels.t t/cached_sum t/struct_kernels
t_expressions_t_SOURCES = t/expressions.c t/expressions/generator.c t/expressions/generator.h
t_tune_stand_ins_t_LDADD = tools/stand_in.$(OBJEXT) $(LDADD)
t_cached_sum_LDADD = libjitprim.la
t_struct_kernels_LDADD = libjitprim.la
TESTS += $(SHELL_TESTS) $(C_TESTS)
EXTRA_DIST += $(SHELL_TESTS) t/tap.sh t/harness/vendors.sh t/vendor_api.cpp t/README.md t/machines

# t/toolkit.c embeds its kernels, of which the compiler's own dependencies know nothing.
t/toolkit.$(OBJEXT): $(wildcard $(top_srcdir)/t/toolkit/*.h)
EXTRA_DIST += t/toolkit

.PHONY: test-programs clean-test-cache
test-programs: $(C_TESTS) t/kernels.t t/cached_sum$(EXEEXT)

CLEAN_LOCAL += clean-test-cache
clean-test-cache:
	rm -rf t/cache
