# The manual, and man pages made from it. In section 3, docs/NAME.md is the page of every function
# that stands in the first column of one of its tables headed "Function".
MANUAL_3 = batches finding grouping guide histograms kernels pipelines running scans snippets sorting tuning
MANUAL_7 = cache cpu fortran installing python rocprim testing

FUNCTION_PAGES = $(MANUAL_3:%=man/jitprim-%.3)
TOPIC_PAGES = $(MANUAL_7:%=man/jitprim-%.7)
MAN_PAGES = man/jitprim.1 $(FUNCTION_PAGES) $(TOPIC_PAGES)
MAN_TOOLS = build-aux/man-page build-aux/man-page.awk
EXTRA_DIST += docs $(MAN_PAGES) $(MAN_TOOLS)

# A tarball brings the pages, so only a clone needs lowdown.
if HAVE_LOWDOWN
MAKE_MAN_PAGE = $(AM_V_GEN)$(MKDIR_P) man && AWK='$(AWK)' LOWDOWN='$(LOWDOWN)' $(SHELL) $(srcdir)/build-aux/man-page \
	$(@F) $< $(srcdir)/include/jitprim.h '$(PACKAGE_STRING)' $(notdir $(MAN_PAGES)) >$@.tmp && mv $@.tmp $@
MAN_INPUTS = include/jitprim.h configure.ac docs/local.mk $(MAN_TOOLS)
man/jitprim.1: docs/command.md $(MAN_INPUTS)
	$(MAKE_MAN_PAGE)
man/jitprim-%.3: docs/%.md $(MAN_INPUTS)
	$(MAKE_MAN_PAGE)
man/jitprim-%.7: docs/%.md $(MAN_INPUTS)
	$(MAKE_MAN_PAGE)
CLEANFILES += $(MAN_PAGES)
else
man/%:
	@echo "$@ takes lowdown: install it, and configure again" >&2 && false
endif

if HAVE_MAN_PAGES
man1_MANS = man/jitprim.1
man3_MANS = $(FUNCTION_PAGES)
man7_MANS = $(TOPIC_PAGES)

# Each function on a page's NAME line gets a link to it.
install-data-hook:
	cd '$(DESTDIR)$(mandir)/man3' && for page in $(notdir $(FUNCTION_PAGES)); do \
		for name in $$(grep -m 1 ' \\- ' $$page | grep -oE '\bjp_\w+'); do ln -sf $$page $$name.3 || exit; done; \
	done
uninstall-hook:
	test ! -d '$(DESTDIR)$(mandir)/man3' || find '$(DESTDIR)$(mandir)/man3' -name 'jp_*.3' -lname 'jitprim-*.3' -delete
endif

TESTS += t/manual/manual.sh t/manual/man_pages.sh
EXTRA_DIST += t/manual/manual.sh t/manual/man_pages.sh t/manual/common.sh t/manual/fragments.c
