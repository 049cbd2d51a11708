# The AMD GPU emulator that the tests run on: see docs/emulator.md. Never installed.
EXTRA_DIST += t/gfxsim/with-gfx t/gfxsim/hip/rocm5.map t/gfxsim/hip/rocm6.map

.PHONY: gfxsim bench-emulated

if HAVE_GFXSIM
check_LTLIBRARIES += t/gfxsim/libbase.la t/gfxsim/libemulator.la $(GFXSIM_STAND_INS)
check_PROGRAMS += t/gfxsim/probe

t_gfxsim_libbase_la_SOURCES = \
	t/gfxsim/base/chance.c \
	t/gfxsim/base/chance.h \
	t/gfxsim/base/comgr.c \
	t/gfxsim/base/comgr.h \
	t/gfxsim/base/memory.c \
	t/gfxsim/base/memory.h \
	t/gfxsim/base/settings.c \
	t/gfxsim/base/settings.h \
	t/gfxsim/base/stop.c \
	t/gfxsim/base/stop.h \
	t/gfxsim/base/target.c \
	t/gfxsim/base/target.h

t_gfxsim_libemulator_la_SOURCES = \
	t/gfxsim/isa/access.h \
	t/gfxsim/isa/access_decode.c \
	t/gfxsim/isa/address.c \
	t/gfxsim/isa/atomic.c \
	t/gfxsim/isa/control.c \
	t/gfxsim/isa/cross_lane.c \
	t/gfxsim/isa/decode.c \
	t/gfxsim/isa/decode.h \
	t/gfxsim/isa/dpp.c \
	t/gfxsim/isa/float_steps.c \
	t/gfxsim/isa/float_steps.h \
	t/gfxsim/isa/instruction.h \
	t/gfxsim/isa/lane_operations.c \
	t/gfxsim/isa/lane_operations.h \
	t/gfxsim/isa/load_store.c \
	t/gfxsim/isa/numbers.c \
	t/gfxsim/isa/numbers.h \
	t/gfxsim/isa/packed.c \
	t/gfxsim/isa/program.c \
	t/gfxsim/isa/program.h \
	t/gfxsim/isa/scalar.c \
	t/gfxsim/isa/syntax.c \
	t/gfxsim/isa/syntax.h \
	t/gfxsim/isa/vector.c \
	t/gfxsim/isa/vector.h \
	t/gfxsim/isa/vector_decode.c \
	t/gfxsim/isa/wave.c \
	t/gfxsim/isa/wave.h \
	t/gfxsim/isa/scalar.def \
	t/gfxsim/isa/vector_float.def \
	t/gfxsim/isa/vector_integer.def \
	t/gfxsim/isa/vector_later.def \
	t/gfxsim/launch/arguments.c \
	t/gfxsim/launch/block.c \
	t/gfxsim/launch/block.h \
	t/gfxsim/launch/code_object.c \
	t/gfxsim/launch/code_object.h \
	t/gfxsim/launch/counters.c \
	t/gfxsim/launch/kernel.h \
	t/gfxsim/launch/launch.h \
	t/gfxsim/launch/metadata.c \
	t/gfxsim/launch/metadata.h \
	t/gfxsim/launch/schedule.c \
	t/gfxsim/hip/allocation.c \
	t/gfxsim/hip/api.h \
	t/gfxsim/hip/copy.c \
	t/gfxsim/hip/device.c \
	t/gfxsim/hip/errors.c \
	t/gfxsim/hip/event.c \
	t/gfxsim/hip/fat_binary.c \
	t/gfxsim/hip/graph.c \
	t/gfxsim/hip/handles.c \
	t/gfxsim/hip/module.c \
	t/gfxsim/hip/module.h \
	t/gfxsim/hip/properties.c \
	t/gfxsim/hip/queue.c \
	t/gfxsim/hip/queue.h \
	t/gfxsim/hip/runtime.h \
	t/gfxsim/hip/stream.c \
	t/gfxsim/hip/work.c \
	t/gfxsim/hip/work.h
# Its speed sets the tests' running time. A GPU fuses a multiply and an add only when told to.
t_gfxsim_libemulator_la_CFLAGS = $(AM_CFLAGS) -ftree-vectorize -fno-semantic-interposition \
	-fno-math-errno -fno-trapping-math -ffp-contract=off
t_gfxsim_libemulator_la_LIBTOOLFLAGS = --tag=disable-static
t_gfxsim_libemulator_la_LIBADD = t/gfxsim/libbase.la -lelf -lm

t_gfxsim_probe_SOURCES = t/gfxsim/probe.c
t_gfxsim_probe_LDADD = t/gfxsim/libbase.la

# One stand-in for each soname. Without -rpath, libtool would build no shared library. ROCm 7 gives these
# functions the versions that 6 does.
GFXSIM_STAND_INS = t/gfxsim/rocm5/libamdhip64.la t/gfxsim/rocm6/libamdhip64.la t/gfxsim/rocm7/libamdhip64.la

t_gfxsim_rocm5_libamdhip64_la_SOURCES = t/gfxsim/hip/version.c
t_gfxsim_rocm5_libamdhip64_la_CPPFLAGS = $(AM_CPPFLAGS) -DHIP_VERSION=50200000
t_gfxsim_rocm5_libamdhip64_la_LIBADD = t/gfxsim/libemulator.la
t_gfxsim_rocm5_libamdhip64_la_LDFLAGS = -rpath /nowhere -version-number 5 \
	-Wl,--version-script=$(srcdir)/t/gfxsim/hip/rocm5.map

t_gfxsim_rocm6_libamdhip64_la_SOURCES = t/gfxsim/hip/version.c
t_gfxsim_rocm6_libamdhip64_la_CPPFLAGS = $(AM_CPPFLAGS) -DHIP_VERSION=60300000
t_gfxsim_rocm6_libamdhip64_la_LIBADD = t/gfxsim/libemulator.la
t_gfxsim_rocm6_libamdhip64_la_LDFLAGS = -rpath /nowhere -version-number 6 \
	-Wl,--version-script=$(srcdir)/t/gfxsim/hip/rocm6.map

t_gfxsim_rocm7_libamdhip64_la_SOURCES = t/gfxsim/hip/version.c
t_gfxsim_rocm7_libamdhip64_la_CPPFLAGS = $(AM_CPPFLAGS) -DHIP_VERSION=70200000
t_gfxsim_rocm7_libamdhip64_la_LIBADD = t/gfxsim/libemulator.la
t_gfxsim_rocm7_libamdhip64_la_LDFLAGS = -rpath /nowhere -version-number 7 \
	-Wl,--version-script=$(srcdir)/t/gfxsim/hip/rocm6.map

gfxsim: $(GFXSIM_STAND_INS) t/gfxsim/probe$(EXEEXT)

check_LTLIBRARIES += t/gfxsim/tests/libharness.la
t_gfxsim_tests_libharness_la_SOURCES = t/gfxsim/tests/harness.c t/gfxsim/tests/harness.h

check_PROGRAMS += t/gfxsim/tests/arithmetic t/gfxsim/tests/faults t/gfxsim/tests/machine \
	t/gfxsim/tests/runtime t/gfxsim/tests/counters
t_gfxsim_tests_arithmetic_CFLAGS = $(AM_CFLAGS) -ffp-contract=off
t_gfxsim_tests_arithmetic_LDADD = t/gfxsim/tests/libharness.la -lm
t_gfxsim_tests_counters_LDADD = t/gfxsim/tests/libharness.la
t_gfxsim_tests_faults_LDADD = t/gfxsim/tests/libharness.la
t_gfxsim_tests_machine_LDADD = t/gfxsim/tests/libharness.la
t_gfxsim_tests_runtime_LDADD = t/gfxsim/tests/libharness.la
endif

GFXSIM_TESTS = \
	t/gfxsim/tests/arithmetic.sh \
	t/gfxsim/tests/faults.sh \
	t/gfxsim/tests/machine.sh \
	t/gfxsim/tests/rocprim.sh \
	t/gfxsim/tests/runtime.sh
TESTS += $(GFXSIM_TESTS)
EXTRA_DIST += $(GFXSIM_TESTS) \
	t/gfxsim/tests/arithmetic.def \
	t/gfxsim/tests/arithmetic.hip \
	t/gfxsim/tests/counters.hip \
	t/gfxsim/tests/emulated.sh \
	t/gfxsim/tests/faults.hip \
	t/gfxsim/tests/machine.def \
	t/gfxsim/tests/machine.hip \
	t/gfxsim/tests/rocprim.hip \
	t/gfxsim/tests/runtime.hip \
	t/gfxsim/tests/types.h

# Our kernels' costs beside rocPRIM's, which is given its tuning for gfx90a. Blocks run in order, as on a card.
EXTRA_DIST += bench/emulated.cpp
CLEANFILES += bench/emulated bench/emulated.tsv
EMULATED_FAMILIES = $(patsubst %,bench/rows/%.cpp,elementwise reduce_and_scan runs segmented select sort)
bench/objects/emulated/%.o: bench/%.cpp
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(HIPCC) -Wall -Wextra $(WERROR) --offload-arch=gfx90a \
		-DROCPRIM_TARGET_ARCH=910 $(BENCH_COMPILE)
bench/emulated: $(call bench_objects,cpu,bench/emulated.cpp bench/trial.cpp) libjitprim.la \
		$(call bench_objects,emulated,bench/peers/gpu_runtime.cpp $(EMULATED_FAMILIES))
	$(AM_V_GEN)$(HIPCC) --offload-arch=gfx90a $(BENCH_LINK) $(BENCH_LIBS)
bench-emulated: bench/emulated gfxsim
	GFXSIM_ORDER=forward GFXSIM_COUNTERS=bench/emulated.tsv $(srcdir)/t/gfxsim/with-gfx gfx90a bench/emulated
