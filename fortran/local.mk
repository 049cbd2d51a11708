# The Fortran module: see docs/fortran.md. A compiled module serves one compiler, so its source is installed too.
nodist_include_HEADERS += fortran/jitprim.f90
fortran/jitprim.f90: build-aux/functions.awk fortran/module.awk lib/api/functions.def fortran/jitprim.f90.in
	$(AM_V_GEN)$(MKDIR_P) fortran && $(AWK) -f $(srcdir)/build-aux/functions.awk -f $(srcdir)/fortran/module.awk \
		$(srcdir)/lib/api/functions.def $(srcdir)/fortran/jitprim.f90.in >$@.tmp && mv $@.tmp $@
EXTRA_DIST += fortran/module.awk fortran/jitprim.f90.in
CLEANFILES += fortran/jitprim.f90

ARFLAGS = cr

if HAVE_FORTRAN
lib_LIBRARIES = libjitprim_fortran.a
nodist_libjitprim_fortran_a_SOURCES = fortran/jitprim.f90
AM_FCFLAGS = -fPIC

# Not includedir: pkg-config drops -I/usr/include, where Fortran compilers do not look.
fortrandir = $(libdir)/jitprim/fortran
fortran_DATA = jitprim.mod
pkgconfig_DATA += fortran/jitprim-fortran.pc

# Compiling the object writes this too.
jitprim.mod: fortran/jitprim.$(OBJEXT)
	@test -f $@ || { rm -f $< && $(MAKE) $(AM_MAKEFLAGS) $<; }
CLEANFILES += jitprim.mod
endif

TESTS += t/bindings/fortran.sh
EXTRA_DIST += t/bindings/fortran.sh t/bindings/fortran.f90
