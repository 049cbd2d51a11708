# The test suite: see t/README.md. t/AREA/NAME.t is built from t/AREA/NAME.c.
# The harness goes in as objects: an archive would lose those that only register their rows.
LDADD = $(t_harness_libharness_la_OBJECTS) libjitprim.la -lm

check_LTLIBRARIES += t/harness/libharness.la
t_harness_libharness_la_SOURCES = \
	t/harness/algorithms.c \
	t/harness/algorithms.h \
	t/harness/algorithms/elementwise.c \
	t/harness/algorithms/find.c \
	t/harness/algorithms/grouping.c \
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
	t/harness/counts.c \
	t/harness/counts.h \
	t/harness/combining.h \
	t/harness/data.c \
	t/harness/data.h \
	t/harness/harness.h \
	t/harness/intervals.c \
	t/harness/intervals.h \
	t/harness/labels.c \
	t/harness/labels.h \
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
	t/own_kernels/own_kernels.t \
	t/own_kernels/toolkit.t \
	t/call/counted.t \
	t/call/limits.t \
	t/call/borrowed.t \
	t/call/zip_operators.t \
	t/algorithms/batch_copy.t \
	t/algorithms/histogram.t \
	t/algorithms/multi_histogram.t \
	t/jit/modules.t \
	t/algorithms/topk.t \
	t/algorithms/merge.t \
	t/algorithms/counted_sort.t \
	t/algorithms/cpu_sort.t \
	t/algorithms/merge_sort.t \
	t/algorithms/radix_sort.t \
	t/algorithms/radix_plans.t \
	t/algorithms/sample_sort.t \
	t/algorithms/segmented_sort.t \
	t/algorithms/sort_scratch.t \
	t/algorithms/sort_by_keys.t \
	t/c/sort_keys.t \
	t/jit/worker.t \
	t/jit/parts.t \
	t/algorithms/bounds.t \
	t/algorithms/find.t \
	t/algorithms/reduce_by_index.t \
	t/algorithms/expand.t \
	t/algorithms/set_operation.t \
	t/algorithms/hashing.t \
	t/algorithms/by_key.t \
	t/algorithms/runs.t \
	t/algorithms/segmented.t \
	t/algorithms/columns.t \
	t/algorithms/select.t \
	t/algorithms/sort.t \
	t/algorithms/scan.t \
	t/algorithms/reduce.t \
	t/call/views.t \
	t/algorithms/look_back.t \
	t/call/arguments.t \
	t/algorithms/copy.t \
	t/algorithms/adjacent_difference.t \
	t/algorithms/transform.t \
	t/call/scratch.t \
	t/c/snippets.t \
	t/c/expressions.t \
	t/c/compiler_faults.t \
	t/call/operators.t \
	t/call/types.t \
	t/call/context.t \
	t/call/config.t \
	t/command/tune_stand_ins.t \
	t/call/threads.t \
	t/backend/fork.t \
	t/backend/float_mode.t \
	t/algorithms/large.t \
	t/call/warm_calls.t \
	t/call/streams.t
SHELL_TESTS = \
	t/emulated/own_kernels.sh \
	t/own_kernels/toolkit_header.sh \
	t/command/command.sh \
	t/command/record.sh \
	t/command/tune.sh \
	t/emulated/expressions.sh \
	t/jit/atomic_scopes.sh \
	t/emulated/config.sh \
	t/emulated/histograms_and_batches.sh \
	t/caching/cache_trouble.sh \
	t/emulated/modules.sh \
	t/caching/memory.sh \
	t/emulated/sorts.sh \
	t/emulated/counted.sh \
	t/emulated/find.sh \
	t/emulated/grouping.sh \
	t/emulated/segments.sh \
	t/emulated/selecting.sh \
	t/emulated/gfx90a_algorithms.sh \
	t/emulated/gfx90a_calls.sh \
	t/emulated/others.sh \
	t/emulated/rocm7.sh \
	t/jit/targets_rocm5.sh \
	t/jit/targets_rocm6.sh \
	t/jit/targets_nvidia.sh \
	t/caching/cache.sh \
	t/install/install.sh \
	t/backend/machine_libraries.sh \
	t/backend/machine_cards.sh \
	t/backend/cpu_levels.sh \
	t/backend/cpu_quota.sh \
	t/backend/cpu_clang.sh \
	t/backend/vendor_api.sh

check_PROGRAMS += $(C_TESTS) t/jit/kernels.t t/backend/float_bits t/caching/cached_sum t/jit/struct_kernels
t_backend_float_bits_LDADD = libjitprim.la
t_c_expressions_t_SOURCES = t/c/expressions.c t/c/expressions/generator.c t/c/expressions/generator.h
t_command_tune_stand_ins_t_LDADD = tools/stand_in.$(OBJEXT) $(LDADD)
t_caching_cached_sum_LDADD = libjitprim.la
t_jit_struct_kernels_LDADD = libjitprim.la
TESTS += $(SHELL_TESTS) $(C_TESTS)
EXTRA_DIST += $(SHELL_TESTS) t/tap.sh t/harness/vendors.sh t/backend/vendor_api.cpp t/README.md t/backend/machines

# t/own_kernels/toolkit.c embeds its kernels, of which the compiler's own dependencies know nothing.
t/own_kernels/toolkit.$(OBJEXT): $(wildcard $(top_srcdir)/t/own_kernels/toolkit_kernels/*.h)
EXTRA_DIST += t/own_kernels/toolkit_kernels

.PHONY: test-programs clean-test-cache
test-programs: $(C_TESTS) t/jit/kernels.t t/caching/cached_sum$(EXEEXT)

CLEAN_LOCAL += clean-test-cache
clean-test-cache:
	rm -rf t/cache
