# These use names that the library does not export, so they link its objects.
workerdir = $(pkglibdir)
worker_PROGRAMS = tools/jitprim-worker
tools_jitprim_worker_SOURCES = tools/worker.c
tools_jitprim_worker_LDADD = $(filter lib/backend/% lib/base/% %-message.lo,$(libjitprim_la_OBJECTS))
tools_jitprim_worker_DEPENDENCIES = $(tools_jitprim_worker_LDADD)
