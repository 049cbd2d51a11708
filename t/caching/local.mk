# The programs behind t/caching/cache.sh, t/caching/cache_trouble.sh and t/caching/memory.sh, and the benchmark of the cache.
check_PROGRAMS += t/caching/allocations t/caching/held_code t/caching/killed_writers t/caching/store
EXTRA_DIST += t/caching/c++ t/caching/common.sh

FAULTS = t/caching/faults.c t/caching/faults.h
t_caching_cached_sum_SOURCES = t/caching/cached_sum.c $(FAULTS)
t_caching_killed_writers_SOURCES = t/caching/killed_writers.c $(FAULTS)
t_caching_killed_writers_LDADD = libjitprim.la
t_caching_held_code_LDADD = libjitprim.la

t_caching_store_SOURCES = t/caching/store.c $(FAULTS)
t_caching_store_LDADD = $(filter cache/% lib/base/%,$(libjitprim_la_OBJECTS))
t_caching_store_DEPENDENCIES = $(t_caching_store_LDADD)

t_caching_allocations_LDADD = $(library_objects)
t_caching_allocations_DEPENDENCIES = $(t_caching_allocations_LDADD)
t_caching_allocations_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign \
	-Wl,--wrap=vasprintf,--wrap=fdopendir

EXTRA_PROGRAMS += bench/cache_hits
CLEANFILES += bench/cache_hits$(EXEEXT)
bench_cache_hits_LDADD = $(library_objects)
bench_cache_hits_DEPENDENCIES = $(bench_cache_hits_LDADD)
