AC_PREREQ([2.69])
AC_INIT([jitprim], [0.1.0])
AC_CONFIG_SRCDIR([include/jitprim.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
LT_INIT

AC_CHECK_HEADER([xxhash.h], [], [AC_MSG_ERROR([xxhash.h is missing: install libxxhash-dev])])
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is missing: install uthash-dev])])
dnl Only the jitprim command links these two.
AC_CHECK_HEADER([jansson.h], [], [AC_MSG_ERROR([jansson.h is missing: install libjansson-dev])])
AC_CHECK_HEADER([gelf.h], [], [AC_MSG_ERROR([gelf.h is missing: install libelf-dev])])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

dnl The library needs no SDK. The GPU emulator under the tests needs comgr.
have_gfxsim=yes
AC_CHECK_HEADERS([amd_comgr.h amd_comgr/amd_comgr.h], [have_comgr=yes; break])
AS_IF([test "$have_comgr" != yes], [have_gfxsim=no])
AM_CONDITIONAL([HAVE_GFXSIM], [test "$have_gfxsim" = yes])

AC_CONFIG_FILES([Makefile jitprim.pc])
AC_OUTPUT
