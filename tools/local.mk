# These use names that the library does not export, so they link its objects.
workerdir = $(pkglibdir)
worker_PROGRAMS = tools/jitprim-worker
tools_jitprim_worker_SOURCES = tools/worker.c
tools_jitprim_worker_LDADD = $(filter lib/backend/% lib/base/% %-message.lo,$(libjitprim_la_OBJECTS))
tools_jitprim_worker_DEPENDENCIES = $(tools_jitprim_worker_LDADD)

bin_PROGRAMS = tools/jitprim
tools_jitprim_SOURCES = \
	tools/cache.c \
	tools/code_object.c \
	tools/code_object.h \
	tools/command.h \
	tools/info.c \
	tools/inspect.c \
	tools/main.c \
	tools/parallel.c \
	tools/parallel.h \
	tools/read_descriptors.c \
	tools/read_descriptors.h \
	tools/record_file.c \
	tools/record_file.h \
	tools/replay.c \
	tools/replay.h \
	tools/report.c \
	tools/search.c \
	tools/search.h \
	tools/stand_in.c \
	tools/stand_in.h \
	tools/tune.c \
	tools/tuning_store.c \
	tools/tuning_store.h \
	tools/warm.c
tools_jitprim_LDADD = $(library_objects) -ljansson -lelf
tools_jitprim_DEPENDENCIES = $(library_objects) tools/jitprim-worker$(EXEEXT)
