# The C front end's tests.
check_PROGRAMS += t/c/atomics.t t/c/errors.t t/c/interface.t t/c/run_sources
t_c_run_sources_LDADD = libjitprim.la

TESTS += t/c/agrees_with_cc.sh t/c/atomics.t t/c/errors.t t/c/interface.t
EXTRA_DIST += t/c/agrees_with_cc.sh t/c/programs

check_PROGRAMS += t/c/result_types.t
TESTS += t/c/result_types.t
