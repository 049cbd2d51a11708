# libFuzzer targets, one for each parser, which need clang and its run-time libraries.
#
#   make fuzz                            runs each for FUZZ_SECONDS; make fuzz-snippet runs one
#   fuzz/snippet fuzz/snippet-crash-*    repeats what it found
FUZZ_CC = clang
FUZZ_SECONDS = 600
FUZZERS = entry message record settings snippet tuning

fuzz_objects = $(patsubst %,fuzz/objects/%.o,$1)
fuzz/entry: $(call fuzz_objects,fuzz/entry cache/entry cache/layout lib/base/buffer)
fuzz/message: $(call fuzz_objects,fuzz/message lib/worker/message lib/base/buffer lib/base/log)
fuzz/record: $(call fuzz_objects,fuzz/record tools/replay tools/read_descriptors) $(library_objects)
fuzz/settings: $(call fuzz_objects,fuzz/settings lib/config/settings lib/base/buffer lib/base/error)
fuzz/snippet: $(call fuzz_objects,fuzz/snippet lib/base/buffer lib/base/error lib/c/embedded_headers \
	$(basename $(filter lib/c/%.c,$(libjitprim_la_SOURCES))))
fuzz/tuning: $(call fuzz_objects,fuzz/tuning lib/config/tuning_file lib/config/config lib/base/buffer lib/base/error)

FUZZ_FLAGS = -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
fuzz/objects/%.o: %.c
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(FUZZ_CC) $(DEFS) $(AM_CPPFLAGS) $(FUZZ_FLAGS) -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -MMD -MP -c -o $@ $<
-include $(wildcard fuzz/objects/*/*.d fuzz/objects/*/*/*.d)
$(addprefix fuzz/,$(FUZZERS)):
	$(AM_V_GEN)$(LIBTOOL) --silent --tag=CC --mode=link $(FUZZ_CC) $(FUZZ_FLAGS) -o $@ $^ -ljansson -lm

.PHONY: fuzz clean-fuzz
fuzz: $(addprefix fuzz-,$(FUZZERS))
fuzz-%: fuzz/% fuzz/corpus/%
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=60 -verbosity=0 -print_funcs=0 \
		-print_final_stats=1 -artifact_prefix=fuzz/$*- fuzz/corpus/$*

.PRECIOUS: fuzz/corpus/%
fuzz/corpus/%:
	$(AM_V_GEN)$(MKDIR_P) $@ && cp $(srcdir)/fuzz/seeds/$*/* $@
fuzz/corpus/record:
	$(AM_V_GEN)$(MKDIR_P) $@ && split -l 1 $(srcdir)/t/command/format1.jsonl $@/line
fuzz/corpus/tuning:
	$(AM_V_GEN)$(MKDIR_P) $@ && cp $(srcdir)/t/command/tuning1 $@

EXTRA_DIST += $(patsubst %,fuzz/%.c,$(FUZZERS)) fuzz/fuzz.h fuzz/seeds
CLEAN_LOCAL += clean-fuzz
clean-fuzz:
	rm -rf fuzz/objects fuzz/corpus $(addprefix fuzz/,$(FUZZERS))
