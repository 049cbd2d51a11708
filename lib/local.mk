lib_LTLIBRARIES = libjitprim.la

libjitprim_la_SOURCES = \
	cache/store.c \
	cache/store.h \
	lib/accesses.c \
	lib/algorithms/accumulate.c \
	lib/algorithms/accumulate.h \
	lib/algorithms/adjacent_difference.c \
	lib/algorithms/best.c \
	lib/algorithms/best.h \
	lib/algorithms/bounds.c \
	lib/algorithms/by_key.c \
	lib/algorithms/by_key.h \
	lib/algorithms/columns.c \
	lib/algorithms/columns.h \
	lib/algorithms/copy.c \
	lib/algorithms/find.c \
	lib/algorithms/look_back.c \
	lib/algorithms/look_back.h \
	lib/algorithms/merge.c \
	lib/algorithms/merge_sort.c \
	lib/algorithms/merge_sort.h \
	lib/algorithms/nth_element.c \
	lib/algorithms/ordering.c \
	lib/algorithms/ordering.h \
	lib/algorithms/radix_order.c \
	lib/algorithms/radix_order.h \
	lib/algorithms/radix_sort.c \
	lib/algorithms/radix_sort.h \
	lib/algorithms/reduce.c \
	lib/algorithms/run_lengths.c \
	lib/algorithms/scan.c \
	lib/algorithms/segmented.c \
	lib/algorithms/segmented_topk.c \
	lib/algorithms/select.c \
	lib/algorithms/sort.c \
	lib/algorithms/sort_columns.c \
	lib/algorithms/sort_columns.h \
	lib/algorithms/tiles.c \
	lib/algorithms/tiles.h \
	lib/backend/backend.h \
	lib/backend/comgr.c \
	lib/backend/comgr.h \
	lib/backend/compile_only.c \
	lib/backend/cpu_compiler.c \
	lib/backend/cpu_fibers.c \
	lib/backend/cpu_fibers.h \
	lib/backend/cpu_pool.c \
	lib/backend/cpu_pool.h \
	lib/backend/cpu_runtime.c \
	lib/backend/cuda_compiler.c \
	lib/backend/cuda_runtime.c \
	lib/backend/device.c \
	lib/backend/gpu.c \
	lib/backend/gpu.h \
	lib/backend/hip_compiler.c \
	lib/backend/hip_runtime.c \
	lib/backend/library.c \
	lib/backend/library.h \
	lib/backend/once.h \
	lib/backend/rocm.c \
	lib/backend/rocm.h \
	lib/backend/rtc.c \
	lib/backend/rtc.h \
	lib/backend/vendor_api.h \
	lib/base/buffer.c \
	lib/base/buffer.h \
	lib/base/environment.h \
	lib/base/error.c \
	lib/base/error.h \
	lib/base/hash.h \
	lib/base/log.c \
	lib/base/log.h \
	lib/base/sizes.h \
	lib/call.c \
	lib/call.h \
	lib/context.c \
	lib/context.h \
	lib/descriptors.c \
	lib/descriptors.h \
	lib/jit/code.c \
	lib/jit/code.h \
	lib/jit/compose.c \
	lib/jit/compose_checks.c \
	lib/jit/compose_snippets.c \
	lib/jit/declarations.c \
	lib/jit/declarations.h \
	lib/jit/description.c \
	lib/jit/description.h \
	lib/jit/designators.c \
	lib/jit/diagnose.c \
	lib/jit/generic.c \
	lib/jit/message.c \
	lib/jit/message.h \
	lib/jit/module.c \
	lib/jit/module.h \
	lib/jit/scopes.c \
	lib/jit/settings.c \
	lib/jit/snippet.c \
	lib/jit/snippet.h \
	lib/jit/source.c \
	lib/jit/source.h \
	lib/jit/table.h \
	lib/jit/templates.c \
	lib/jit/templates.h \
	lib/jit/tokens.c \
	lib/jit/tokens.h \
	lib/jit/types.c \
	lib/jit/types.h \
	lib/jit/worker.c \
	lib/jit/worker.h \
	lib/jit/worker_process.c \
	lib/launch.c \
	lib/overlap.c \
	lib/overlap.h \
	lib/read_operators.c \
	lib/read_segments.c \
	lib/read_types.c \
	lib/read_views.c \
	lib/scratch.c \
	lib/scratch.h
nodist_libjitprim_la_SOURCES = lib/embedded_templates.c lib/installed_worker.c
# Threads and exit handlers of ours outlive a dlclose, so the library stays loaded.
libjitprim_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,--version-script=$(srcdir)/lib/jitprim.map -Wl,-z,nodelete
libjitprim_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
# Whatever links the library in this tree finds the worker there too.
EXTRA_libjitprim_la_DEPENDENCIES = lib/jitprim.map tools/jitprim-worker$(EXEEXT)

TEMPLATES = \
	lib/src_templates/block/column.h \
	lib/src_templates/block/least.h \
	lib/src_templates/block/merge_sort.h \
	lib/src_templates/block/move.h \
	lib/src_templates/block/radix_rank.h \
	lib/src_templates/block/reduce.h \
	lib/src_templates/block/scan.h \
	lib/src_templates/block/select.h \
	lib/src_templates/device/adjacent_difference.h \
	lib/src_templates/device/best.h \
	lib/src_templates/device/bounds.h \
	lib/src_templates/device/by_index.h \
	lib/src_templates/device/by_key.h \
	lib/src_templates/device/carrying_interface.h \
	lib/src_templates/device/copy.h \
	lib/src_templates/device/digit_look_back.h \
	lib/src_templates/device/earliest.h \
	lib/src_templates/device/find.h \
	lib/src_templates/device/heads.h \
	lib/src_templates/device/kernel.h \
	lib/src_templates/device/look_back.h \
	lib/src_templates/device/merge.h \
	lib/src_templates/device/merge_in_place.h \
	lib/src_templates/device/merge_sort.h \
	lib/src_templates/device/merge_tiles.h \
	lib/src_templates/device/narrowing.h \
	lib/src_templates/device/nth_element.h \
	lib/src_templates/device/pages_interface.h \
	lib/src_templates/device/partial_sort.h \
	lib/src_templates/device/radix_sort.h \
	lib/src_templates/device/reduce.h \
	lib/src_templates/device/run_lengths.h \
	lib/src_templates/device/scan.h \
	lib/src_templates/device/search.h \
	lib/src_templates/device/segmented_sort.h \
	lib/src_templates/device/segmented_topk.h \
	lib/src_templates/device/segments.h \
	lib/src_templates/device/select.h \
	lib/src_templates/device/short_topk.h \
	lib/src_templates/device/sort.h \
	lib/src_templates/device/sort_columns.h \
	lib/src_templates/device/ticket.h \
	lib/src_templates/device/tile_prefix.h \
	lib/src_templates/platform/amd.h \
	lib/src_templates/platform/cpu.h \
	lib/src_templates/platform/cpu_interface.h \
	lib/src_templates/platform/launch_interface.h \
	lib/src_templates/platform/nvidia.h \
	lib/src_templates/platform/platform.h \
	lib/src_templates/platform/types.h \
	lib/src_templates/snippet/c_library.h \
	lib/src_templates/snippet/c_macros.h \
	lib/src_templates/snippet/calling.h \
	lib/src_templates/thread/accumulation.h \
	lib/src_templates/thread/adaptors.h \
	lib/src_templates/thread/bulky.h \
	lib/src_templates/thread/compare_at.h \
	lib/src_templates/thread/merge.h \
	lib/src_templates/thread/number_interface.h \
	lib/src_templates/thread/numbers.h \
	lib/src_templates/thread/operators.h \
	lib/src_templates/thread/ordering.h \
	lib/src_templates/thread/packed.h \
	lib/src_templates/thread/piece.h \
	lib/src_templates/thread/radix_key.h \
	lib/src_templates/thread/radix_order.h \
	lib/src_templates/thread/ranking.h \
	lib/src_templates/thread/sampling.h \
	lib/src_templates/thread/segments.h \
	lib/src_templates/thread/sort.h \
	lib/src_templates/thread/views.h \
	lib/src_templates/thread/words.h \
	lib/src_templates/wave/deal.h \
	lib/src_templates/wave/item_set.h \
	lib/src_templates/wave/marks.h \
	lib/src_templates/wave/reduce.h \
	lib/src_templates/wave/rows.h \
	lib/src_templates/wave/scan.h \
	lib/src_templates/wave/shuffle.h

lib/embedded_templates.c: $(TEMPLATES) build-aux/embed-templates
	$(AM_V_GEN)$(MKDIR_P) lib && \
	$(SHELL) $(srcdir)/build-aux/embed-templates $(srcdir)/lib/src_templates $(TEMPLATES) >$@.tmp && mv $@.tmp $@

lib/installed_worker.c: Makefile
	$(AM_V_GEN)$(MKDIR_P) lib && echo 'const char jpi_installed_worker[] = "$(workerdir)/jitprim-worker";' >$@

EXTRA_DIST += $(TEMPLATES) build-aux/embed-templates lib/jitprim.map
CLEANFILES += lib/embedded_templates.c lib/installed_worker.c
