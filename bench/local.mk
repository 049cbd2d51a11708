# Benchmarks. Plain `make` builds none of them, since those for GPUs need the vendor's compiler.
#
#   make bench/cpu     beside qsort and plain loops
#   make bench/cuda    beside CUB;     NVCCFLAGS=-arch=sm_90 builds for a card that is not here
#   make bench/hip     beside rocPRIM; HIPCCFLAGS=--offload-arch=gfx90a likewise
#   make bench         builds bench/cpu and runs it; so do bench-cuda and bench-hip for theirs
NVCC = nvcc
NVCCFLAGS = -arch=native
HIPCC = hipcc
HIPCCFLAGS =

BENCH_DRIVER = bench/main.cpp bench/rows.cpp bench/tables.cpp bench/trial.cpp
BENCH_INCLUDES = bench/operands.h bench/tables.h bench/trial.h bench/peers/runtime.h
BENCH_CPU = bench/peers/cpu_runtime.cpp bench/peers/loops.h
BENCH_GPU = bench/peers/gpu_runtime.cpp bench/peers/gpu.h bench/peers/cub.h bench/peers/rocprim.h
EXTRA_DIST += $(BENCH_DRIVER) $(BENCH_INCLUDES) $(BENCH_CPU) $(BENCH_GPU) bench/peers/one_call.cpp \
	bench/compile-times bench/report build-aux/failed-tests
CLEANFILES += bench/cpu bench/cuda bench/hip bench/first_call$(EXEEXT)

# Linked with the static library, so that a benchmark can be copied to the machine with the card.
BENCH_SHARED = $(BENCH_DRIVER) $(BENCH_INCLUDES) include/jitprim.h libjitprim.la
BENCH_BUILD = -std=c++17 -O3 -I$(top_srcdir) -I$(top_srcdir)/include -o $@ $(filter %.cpp,$^) -L.libs
# nvcc reorders the linker's options, and hipcc unpacks any argument that ends in .a.
BENCH_LIBS = -Wl,-Bstatic -ljitprim -Wl,-Bdynamic $(LIBS)
BENCH_NVCC_LIBS = -l:libjitprim.a -lcuda $(LIBS)

bench/cpu: $(BENCH_SHARED) $(BENCH_CPU)
	$(AM_V_GEN)$(MKDIR_P) bench && $(CXX) -Wall -Wextra $(WERROR) $(BENCH_BUILD) $(BENCH_LIBS)
bench/cuda: $(BENCH_SHARED) $(BENCH_GPU)
	$(AM_V_GEN)$(MKDIR_P) bench && $(NVCC) -x cu $(NVCCFLAGS) $(BENCH_BUILD) $(BENCH_NVCC_LIBS)
bench/hip: $(BENCH_SHARED) $(BENCH_GPU)
	$(AM_V_GEN)$(MKDIR_P) bench && $(HIPCC) -Wall -Wextra $(WERROR) $(HIPCCFLAGS) $(BENCH_BUILD) $(BENCH_LIBS)

EXTRA_PROGRAMS += bench/first_call
bench_first_call_LDADD = libjitprim.la
bench_first_call_LDFLAGS = -static

.PHONY: bench bench-cuda bench-hip
bench: bench/cpu
	bench/cpu
bench-cuda bench-hip: bench-%: bench/%
	bench/$*
	bench/$* -c
