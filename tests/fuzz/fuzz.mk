# Every other C file here is a libFuzzer target, with NAME.dict and seeds/NAME. See docs/fuzzing.md.

FUZZ_SECONDS ?= 600
FUZZERS = $(filter $(subst *,%,$(or $(ONLY),*)), \
          $(filter-out fuzz,$(basename $(notdir $(wildcard tests/fuzz/*.c)))))
# Leaks, slow inputs and greedy ones are findings too.
FUZZ_OPTIONS = $(if $(filter 0,$(FUZZ_SECONDS)),-runs=0,-max_total_time=$(FUZZ_SECONDS)) \
               -max_len=8192 -len_control=10 -timeout=10 -rss_limit_mb=1024 \
               -malloc_limit_mb=64 -print_final_stats=1

fuzz: packages
	$(if $(FUZZERS),,$(error no fuzz target matches '$(ONLY)'))
	@scripts/packages.sh fuzz
	@$(MAKE) -k $(FUZZERS:%=fuzz-%) BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS='$(filter-out -static-%,$(SANITIZE)) -fsanitize=fuzzer-no-link'

$(FUZZERS:%=$(BUILD)/%/fuzzer): $(BUILD)/%/fuzzer: $(BUILD)/tests/fuzz/%.o \
                                $(BUILD)/tests/fuzz/fuzz.o $(BUILD)/liblevi.a
	@mkdir -p $(@D)/corpus
	$(call step,link $@) $(call LINK,-fsanitize=fuzzer)

$(FUZZERS:%=fuzz-%): fuzz-%: $(BUILD)/%/fuzzer
	$(call step,fuzz $* for $(FUZZ_SECONDS) s) \
	    env -i PATH="$$PATH" UBSAN_OPTIONS=print_stacktrace=1 $< $(FUZZ_OPTIONS) \
	    -dict=tests/fuzz/$*.dict -artifact_prefix=$(<D)/ $(<D)/corpus tests/fuzz/seeds/$* \
	    2>$(<D)/log || { tail -n 60 $(<D)/log; exit 1; }
	@awk '$$2 == "DONE" { print "$*:", substr($$1, 2), "runs,", $$4, "edges" }' $(<D)/log

# The targets need no test framework.
$(BUILD)/tests/fuzz/%.o: TEST_HEADERS =

.PHONY: fuzz $(FUZZERS:%=fuzz-%)
