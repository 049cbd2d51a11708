# What pkg-config and CMake find, and the ABI's baseline.
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = packaging/jitprim.pc
cmakedir = $(libdir)/cmake/jitprim
cmake_DATA = packaging/jitprim-config.cmake packaging/jitprim-config-version.cmake

# Only make knows the directories in full.
packaging/jitprim-config.cmake: packaging/jitprim-config.cmake.in Makefile
	$(AM_V_GEN)relative=$$(realpath --canonicalize-missing --no-symlinks --relative-to='$(libdir)' '$(includedir)') && \
	sed -e "s|[@]includedir_from_libdir@|$$relative|" -e 's|[@]LIBS@|$(LIBS)|' $< >$@.tmp && mv $@.tmp $@
CLEANFILES += packaging/jitprim-config.cmake

# These need abigail-tools, and a library built with -g.
.PHONY: check-abi update-abi
check-abi update-abi: libjitprim.la
	$(srcdir)/packaging/abi $(@:-abi=) $(srcdir)/packaging/jitprim.abi .libs/libjitprim.so

TESTS += t/install/abi.sh t/install/header.sh
EXTRA_DIST += packaging/abi packaging/jitprim.abi packaging/jitprim-config.cmake.in t/install/abi.sh \
	t/install/header.sh t/install/as_user.sh t/install/macros.c
