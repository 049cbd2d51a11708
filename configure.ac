AC_PREREQ([2.69])
AC_INIT([jitprim], [0.1.0])
AC_CONFIG_SRCDIR([include/jitprim.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AS_CASE(["$prefix$exec_prefix$libdir"], [*[[[:space:]]]*],
        [AC_MSG_ERROR([libtool cannot build for a prefix with a space in it: install elsewhere, and move the directory there])])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
LT_INIT
AC_DEFINE_UNQUOTED([JPI_HOST_CPU], ["$host_cpu"], [The cpu target, where it has no vector levels.])

AC_CHECK_HEADER([xxhash.h], [], [AC_MSG_ERROR([xxhash.h is missing: install libxxhash-dev])])
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is missing: install uthash-dev])])
dnl Only the jitprim command links these two.
AC_CHECK_HEADER([jansson.h], [], [AC_MSG_ERROR([jansson.h is missing: install libjansson-dev])])
AC_CHECK_HEADER([gelf.h], [], [AC_MSG_ERROR([gelf.h is missing: install libelf-dev])])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([fegetmode], [m])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_VAR([LOWDOWN], [the lowdown that makes the man pages, or "no"])
AC_CHECK_PROG([LOWDOWN], [lowdown], [lowdown], [no])
have_man_pages=yes
AS_IF([test "$LOWDOWN" = no && test ! -e "$srcdir/man/jitprim.1"],
      [have_man_pages=no; AC_MSG_WARN([lowdown is missing, so no man pages will be installed])])
AM_CONDITIONAL([HAVE_LOWDOWN], [test "$LOWDOWN" != no])
AM_CONDITIONAL([HAVE_MAN_PAGES], [test "$have_man_pages" = yes])

dnl The library needs no SDK. The GPU emulator under the tests needs comgr.
have_gfxsim=yes
AC_CHECK_HEADERS([amd_comgr.h amd_comgr/amd_comgr.h], [have_comgr=yes; break])
AS_IF([test "$have_comgr" != yes], [have_gfxsim=no])
AM_CONDITIONAL([HAVE_GFXSIM], [test "$have_gfxsim" = yes])

dnl With no compiler that takes the Fortran module's assumed types, only its source is installed.
AC_PROG_FC
AC_LANG_PUSH([Fortran])
AC_COMPILE_IFELSE([      subroutine s(x)
      type(*), contiguous :: x(..)
      end], [have_fortran=yes], [have_fortran=no])
AC_LANG_POP([Fortran])
AM_CONDITIONAL([HAVE_FORTRAN], [test "$have_fortran" = yes])
AC_CONFIG_FILES([fortran/jitprim-fortran.pc])

dnl So that a program built by pkg-config starts, wherever the library is.
AS_IF([test "$prefix" != /usr], [AC_SUBST([RUN_PATH], ['-Wl,-rpath,${libdir}'])])

AC_CONFIG_FILES([Makefile packaging/jitprim.pc packaging/jitprim-config-version.cmake])
AC_OUTPUT
