# Benchmarks. Plain `make` builds none of them, since those for GPUs need the vendor's compiler.
#
#   make bench/cpu     beside qsort and plain loops
#   make bench/cpu-libraries    beside Highway's vqsort and oneTBB
#   make bench/cuda    beside CUB;     NVCCFLAGS=-arch=sm_90 builds for a card that is not here
#   make bench/hip     beside rocPRIM; HIPCCFLAGS=--offload-arch=gfx90a likewise
#   make bench/cuda-sort    has only the rows of rows/sort.cpp; so with any platform and family
#   make bench         builds bench/cpu and runs it; so do bench-cuda and bench-hip for theirs
#   make compare-cuda  runs the whole comparison and draws it, in bench/comparison; COMPARE_FLAGS=--help says more
NVCC = nvcc
NVCCFLAGS = -arch=native
HIPCC = hipcc
HIPCCFLAGS =
# For the plain loops alone: the driver is also linked into benchmarks that are copied to other machines.
LOOP_FLAGS = -march=native -ffp-contract=off

BENCH_FAMILIES = \
	bench/rows/batch_copy.cpp \
	bench/rows/counted.cpp \
	bench/rows/elementwise.cpp \
	bench/rows/find.cpp \
	bench/rows/grouping.cpp \
	bench/rows/histogram.cpp \
	bench/rows/item_sizes.cpp \
	bench/rows/own_kernels.cpp \
	bench/rows/reduce_and_scan.cpp \
	bench/rows/runs.cpp \
	bench/rows/segmented.cpp \
	bench/rows/select.cpp \
	bench/rows/sort.cpp \
	bench/rows/topk.cpp

BENCH_DRIVER = bench/main.cpp bench/tables.cpp bench/trial.cpp
EXTRA_DIST += $(BENCH_DRIVER) $(BENCH_FAMILIES) bench/keys.h bench/operands.h bench/shapes.h bench/tables.h bench/trial.h \
	bench/block_kernels.h bench/rows/libraries.cpp bench/peers bench/compare.py bench/compile-times bench/report build-aux/failed-tests
CLEANFILES += bench/cpu bench/cuda bench/hip bench/cpu-* bench/cuda-* bench/hip-* bench/first_call$(EXEEXT)

# The driver is plain C++, so that only the rows and the runtime wait for a vendor's compiler.
bench_objects = $(patsubst bench/%.cpp,bench/objects/$1/%.o,$2)
BENCH_COMMON = $(call bench_objects,cpu,$(BENCH_DRIVER)) libjitprim.la
BENCH_CPU = $(BENCH_COMMON) bench/objects/cpu/peers/cpu_runtime.o
BENCH_CUDA = $(BENCH_COMMON) bench/objects/cuda/peers/gpu_runtime.o
BENCH_HIP = $(BENCH_COMMON) bench/objects/hip/peers/gpu_runtime.o

BENCH_COMPILE = -std=c++17 -O3 -I$(top_srcdir) -I$(top_srcdir)/include -MMD -MP -MF $@.d -c -o $@ $<
bench/objects/cpu/%.o: bench/%.cpp
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CXX) -Wall -Wextra $(WERROR) $(BENCH_COMPILE)
bench/objects/cpu/rows/%.o: bench/rows/%.cpp
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CXX) -Wall -Wextra $(WERROR) $(LOOP_FLAGS) $(BENCH_COMPILE)
bench/objects/cuda/%.o: bench/%.cpp
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(NVCC) -x cu $(NVCCFLAGS) $(BENCH_COMPILE)
bench/objects/hip/%.o: bench/%.cpp
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(HIPCC) -Wall -Wextra $(WERROR) $(BENCH_COMPILE) $(HIPCCFLAGS)
.PRECIOUS: bench/objects/cpu/%.o bench/objects/cpu/rows/%.o bench/objects/cuda/%.o bench/objects/hip/%.o
-include $(wildcard bench/objects/*/*.d bench/objects/*/*/*.d)

# Linked with the static library, so that a benchmark can be copied to the machine with the card.
# nvcc reorders the linker's options, and hipcc unpacks any argument that ends in .a.
BENCH_LINK = -o $@ $(filter %.o,$^) -L.libs
BENCH_LIBS = -Wl,-Bstatic -ljitprim -Wl,-Bdynamic $(LIBS)
BENCH_LINK_CPU = $(CXX) $(BENCH_LINK) $(BENCH_LIBS)
BENCH_LINK_CUDA = $(NVCC) $(NVCCFLAGS) $(BENCH_LINK) -l:libjitprim.a -lcuda $(LIBS)
BENCH_LINK_HIP = $(HIPCC) $(HIPCCFLAGS) $(BENCH_LINK) $(BENCH_LIBS)

bench/cpu: $(BENCH_CPU) $(call bench_objects,cpu,$(BENCH_FAMILIES))
	$(AM_V_GEN)$(BENCH_LINK_CPU)
bench/cuda: $(BENCH_CUDA) $(call bench_objects,cuda,$(BENCH_FAMILIES))
	$(AM_V_GEN)$(BENCH_LINK_CUDA)
bench/hip: $(BENCH_HIP) $(call bench_objects,hip,$(BENCH_FAMILIES))
	$(AM_V_GEN)$(BENCH_LINK_HIP)
bench/cpu-libraries: $(BENCH_CPU) bench/objects/cpu/rows/libraries.o
	$(AM_V_GEN)$(BENCH_LINK_CPU) -lhwy_contrib -lhwy -ltbb
bench/cpu-%: $(BENCH_CPU) bench/objects/cpu/rows/%.o
	$(AM_V_GEN)$(BENCH_LINK_CPU)
bench/cuda-%: $(BENCH_CUDA) bench/objects/cuda/rows/%.o
	$(AM_V_GEN)$(BENCH_LINK_CUDA)
bench/hip-%: $(BENCH_HIP) bench/objects/hip/rows/%.o
	$(AM_V_GEN)$(BENCH_LINK_HIP)

# Finds the rows' errors in a fraction of nvcc's time, with objects that are of no use.
bench/objects/cuda-syntax/%.o: bench/%.cpp
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(NVCC) -x cu $(NVCCFLAGS) -ptx -fdevice-syntax-only $(filter-out -O3 -c,$(BENCH_COMPILE))
bench-cuda-syntax: $(call bench_objects,cuda-syntax,$(BENCH_FAMILIES))

.PHONY: bench-cuda-syntax clean-bench-objects
CLEAN_LOCAL += clean-bench-objects
clean-bench-objects:
	rm -rf bench/objects bench/comparison

EXTRA_PROGRAMS += bench/first_call
bench_first_call_LDADD = libjitprim.la
bench_first_call_LDFLAGS = -static

.PHONY: bench bench-cuda bench-hip
bench: bench/cpu
	bench/cpu
bench-cuda bench-hip: bench-%: bench/%
	bench/$*
	bench/$* -c

PYTHON = python3
.PHONY: compare-cpu compare-cuda compare-hip
compare-cpu compare-cuda compare-hip: compare-%: bench/%
	$(PYTHON) $(srcdir)/bench/compare.py $(COMPARE_FLAGS) bench/comparison $<
