lib_LTLIBRARIES = libjitprim.la

libjitprim_la_SOURCES = \
	cache/entry.c \
	cache/entry.h \
	cache/layout.c \
	cache/layout.h \
	cache/lease.c \
	cache/lease.h \
	cache/store.c \
	cache/store.h \
	cache/tally.c \
	cache/tally.h \
	cache/upkeep.c \
	cache/upkeep.h \
	lib/api/arguments.c \
	lib/api/arguments.h \
	lib/api/descriptors.c \
	lib/api/descriptors.h \
	lib/api/entry_points.c \
	lib/api/functions.def \
	lib/api/functions.h \
	lib/backend/backend.h \
	lib/backend/compile_only.c \
	lib/backend/cpu/compiler.c \
	lib/backend/cpu/fibers.c \
	lib/backend/cpu/fibers.h \
	lib/backend/cpu/launch.c \
	lib/backend/cpu/launch.h \
	lib/backend/cpu/levels.c \
	lib/backend/cpu/levels.h \
	lib/backend/cpu/pool.c \
	lib/backend/cpu/pool.h \
	lib/backend/cpu/quota.c \
	lib/backend/cpu/quota.h \
	lib/backend/cpu/runtime.c \
	lib/backend/cuda/compiler.c \
	lib/backend/cuda/runtime.c \
	lib/backend/device.c \
	lib/backend/device_nodes.c \
	lib/backend/device_nodes.h \
	lib/backend/elf_file.c \
	lib/backend/elf_file.h \
	lib/backend/gpu.c \
	lib/backend/gpu.h \
	lib/backend/hip/comgr.c \
	lib/backend/hip/comgr.h \
	lib/backend/hip/compiler.c \
	lib/backend/hip/rocm.c \
	lib/backend/hip/rocm.h \
	lib/backend/hip/runtime.c \
	lib/backend/library.c \
	lib/backend/library.h \
	lib/backend/once.c \
	lib/backend/once.h \
	lib/backend/rtc.c \
	lib/backend/rtc.h \
	lib/backend/vendor_api.h \
	lib/base/buffer.c \
	lib/base/buffer.h \
	lib/base/environment.h \
	lib/base/error.c \
	lib/base/error.h \
	lib/base/float_mode.h \
	lib/base/hash.h \
	lib/base/log.c \
	lib/base/log.h \
	lib/base/sizes.h \
	lib/base/thread.h \
	lib/call/accesses.c \
	lib/call/c_sources.c \
	lib/call/call.c \
	lib/call/call.h \
	lib/call/context.c \
	lib/call/context.h \
	lib/call/counts.c \
	lib/call/inner_call.c \
	lib/call/launch.c \
	lib/call/overlap.c \
	lib/call/overlap.h \
	lib/call/read_operators.c \
	lib/call/read_segments.c \
	lib/call/read_types.c \
	lib/call/read_views.c \
	lib/call/scratch.c \
	lib/call/scratch.h \
	lib/call/zeroed_buffers.c \
	lib/call/zeroed_buffers.h \
	lib/config/config.c \
	lib/config/config.h \
	lib/config/gpu_families.c \
	lib/config/gpu_families.h \
	lib/config/settings.c \
	lib/config/settings.h \
	lib/config/tuning_file.c \
	lib/config/tuning_file.h \
	lib/jit/archive.c \
	lib/jit/archive.h \
	lib/jit/assertions.c \
	lib/jit/assertions.h \
	lib/jit/code.c \
	lib/jit/code.h \
	lib/jit/compose.c \
	lib/jit/compose_operators.c \
	lib/jit/compose_own_kernel.c \
	lib/jit/compose_result_type.c \
	lib/jit/compose_snippets.c \
	lib/jit/compose_types.c \
	lib/jit/composer.h \
	lib/jit/cplusplus_kernel.c \
	lib/jit/description.c \
	lib/jit/description.h \
	lib/jit/diagnose.c \
	lib/jit/headers.c \
	lib/jit/headers.h \
	lib/jit/held_code.c \
	lib/jit/held_code.h \
	lib/jit/kernel_builtins.c \
	lib/jit/module.c \
	lib/jit/module.h \
	lib/jit/parts.c \
	lib/jit/parts.h \
	lib/jit/sort_keys.c \
	lib/jit/sort_keys.h \
	lib/jit/source.c \
	lib/jit/source.h \
	lib/jit/table.h \
	lib/jit/templates.c \
	lib/jit/templates.h \
	lib/jit/types.c \
	lib/jit/types.h \
	lib/jit/votes.c \
	lib/own_kernels/launch.c \
	lib/own_kernels/wave_size.c \
	lib/record/record.c \
	lib/record/record.h \
	lib/record/record_file.c \
	lib/record/record_file.h \
	lib/record/write_call.c \
	lib/worker/message.c \
	lib/worker/message.h \
	lib/worker/worker.c \
	lib/worker/worker.h \
	lib/worker/worker_process.c
nodist_libjitprim_la_SOURCES = lib/embedded_templates.c lib/installed_worker.c
# Threads and exit handlers of ours outlive a dlclose, so the library stays loaded.
libjitprim_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,--version-script=lib/jitprim.map -Wl,-z,nodelete
libjitprim_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
# Whatever links the library in this tree finds the worker there too.
EXTRA_libjitprim_la_DEPENDENCIES = lib/jitprim.map tools/jitprim-worker$(EXEEXT)

lib/jitprim.map: build-aux/functions.awk lib/api/exports.awk lib/api/functions.def
	$(AM_V_GEN)$(MKDIR_P) lib && $(AWK) -f $(srcdir)/build-aux/functions.awk -f $(srcdir)/lib/api/exports.awk \
		$(srcdir)/lib/api/functions.def >$@.tmp && mv $@.tmp $@

# Algorithms and templates are found, and not listed. Automake compiles only what is listed, hence this rule.
files_under = $(patsubst $(srcdir)/%,%,$(sort $(wildcard $(srcdir)/$1/$2 $(srcdir)/$1/*/$2)))
TEMPLATES := $(call files_under,lib/src_templates,*.h)
ALGORITHMS := $(call files_under,lib/algorithms,*.[ch])
algorithm_objects = $(patsubst %.c,%.lo,$(filter %.c,$(ALGORITHMS)))
library_objects = $(libjitprim_la_OBJECTS) $(algorithm_objects)
libjitprim_la_LIBADD = $(algorithm_objects)
libjitprim_la_DEPENDENCIES = $(algorithm_objects)

lib/algorithms/%.lo: lib/algorithms/%.c
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(LTCOMPILE) -fno-semantic-interposition -MMD -MP -MT $@ -MF $(@:.lo=.d) -c -o $@ $<
-include $(wildcard $(algorithm_objects:.lo=.d))

.PHONY: clean-algorithms
CLEAN_LOCAL += clean-algorithms
clean-algorithms:
	rm -rf $(foreach folder,$(sort $(dir $(ALGORITHMS))),$(addprefix $(folder),*.lo *.o *.d .libs))

lib/embedded_templates.c: $(TEMPLATES) build-aux/embed-templates
	$(AM_V_GEN)$(MKDIR_P) lib && \
	$(SHELL) $(srcdir)/build-aux/embed-templates $(srcdir)/lib/src_templates $(TEMPLATES) >$@.tmp && mv $@.tmp $@

lib/installed_worker.c: Makefile
	$(AM_V_GEN)$(MKDIR_P) lib && echo 'const char jpi_installed_worker[] = "$(workerdir)/jitprim-worker";' >$@

nodist_include_HEADERS = include/jitprim_device.h
include/jitprim_device.h: $(TEMPLATES) build-aux/join-toolkit
	$(AM_V_GEN)$(MKDIR_P) include && $(SHELL) $(srcdir)/build-aux/join-toolkit $(srcdir)/lib/src_templates >$@.tmp && mv $@.tmp $@

EXTRA_DIST += $(ALGORITHMS) $(TEMPLATES) build-aux/embed-templates build-aux/functions.awk build-aux/join-toolkit \
	lib/api/exports.awk
CLEANFILES += include/jitprim_device.h lib/embedded_templates.c lib/installed_worker.c lib/jitprim.map
