# make            build/levi                 make test       ONLY='deck/*' picks tests
# make run        open the HUD               make sanitize   the tests under ASan and UBSan
# make install    PREFIX and DESTDIR apply   make races      the tests under ThreadSanitizer
# make uninstall                             make interop    against the real programs
# make clean                                 make fuzz       ONLY='markdown' FUZZ_SECONDS=60
# make deb        a Debian package           make lint       ONLY='tui/%' picks files
# make dist       a source tarball           make bench      ONLY='map/*' picks rows
# make format, make docs                     make pictures   those in docs/images; ONLY='hud'
#
# STATIC=no links every library dynamically. docs/install.md has the other variables.

VERSION = 0.1.0
BUILD ?= build
PREFIX ?= /usr/local
SHARED ?= ../shared
CFLAGS ?= $(RELEASE)

MAKEFLAGS += --no-builtin-rules --no-print-directory
# Use every core, unless `clean` has to finish first or a parent make shares out the jobs.
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif

# Flags

RELEASE = -O2 -ftree-vectorize -g -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong
# With gcc's shared runtimes, UBSan ignores the log file in which tests look for a child's report.
SANITIZE = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all \
           $(if $(findstring clang,$(shell $(CC) --version)),,-static-libasan -static-libubsan)
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wstrict-prototypes \
           -Wmissing-prototypes -Wwrite-strings -Wno-unused-parameter \
           -Wno-missing-field-initializers -Wno-overlength-strings
ifeq ($(shell uname),Darwin)
PLATFORM_COMPILE = -D_DARWIN_C_SOURCE
PLATFORM_LINK = -Wl,-dead_strip,-dead_strip_dylibs -liconv
STATIC = no
else
PLATFORM_COMPILE = -fPIE -fstack-clash-protection -ffunction-sections -fdata-sections
# The kernel maps 64 KiB around each fault, so segments start on such a boundary.
PLATFORM_LINK = -pie -Wl,--as-needed,--gc-sections,-z,relro,-z,now,-z,noexecstack \
                -Wl,-z,max-page-size=65536,-z,pack-relative-relocs
endif

# pkg-config is asked on first use, which is after `packages` has installed what it describes.
once = $(eval $(1) := $$(shell $(2)))$($(1))
unexport HEADERS LIBRARIES TEST_HEADERS TEST_LIBRARIES COMPILE LINK
headers = pkg-config --cflags-only-I $(1) | sed -E 's/(^| )-I/ -isystem /g'
LINKED = ncursesw libcjson sqlite3 yaml-0.1 libutf8proc libpcre2-8 libmd
# These are loaded on first use, so only their headers are needed here.
LOADED = libcurl md4c liboath libqrencode libmicrohttpd
HEADERS = $(call once,HEADERS,$$(call headers,$(LINKED) $(LOADED)))
LIBRARIES = $(call once,LIBRARIES,$(if $(filter no,$(STATIC)),pkg-config --libs, \
            CC='$(CC)' scripts/libraries.sh) $(LINKED))
TEST_HEADERS = $(call once,TEST_HEADERS,$$(call headers,criterion vterm))
TEST_LIBRARIES = $(call once,TEST_LIBRARIES,pkg-config --libs criterion vterm liboath)

COMPILE = -std=c11 -D_DEFAULT_SOURCE -D_XOPEN_SOURCE=700 -DLEVI_VERSION=\"$(VERSION)\" -iquote . \
          $(WARNINGS) $(PLATFORM_COMPILE) $(HEADERS) $(CPPFLAGS) \
          $(if $(filter tests/%,$<),$(TEST_HEADERS) -DLEVI_FOLDER=\"$(BUILD)\")
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(1) -o $@ $(filter %.o %.a,$^) $(LIBRARIES) -pthread -ldl -lm

# Files

find = $(sort $(shell find $(wildcard $(1)) /dev/null -name '$(2)'))
objects = $(1:%.c=$(BUILD)/%.o)
LAYERS = cli panels tui capabilities core
CODE := $(call find,$(LAYERS) scripts tests,*.[ch])
ASSETS := $(call find,seeds themes,*.yaml)
SCRIPTS = $(wildcard scripts/*.sh packaging/*.sh packaging/*/*.bash) .ci/run
C_FILES = $(filter %.c,$(CODE))
SOURCES = $(filter-out cli/main.c scripts/% tests/%,$(C_FILES))
TESTS = $(filter-out tests/interop/% tests/fuzz/% tests/bench/%,$(filter tests/%,$(C_FILES)))
INTEROP = $(filter tests/interop/%,$(C_FILES)) $(filter-out %_test.c,$(filter tests/support/%,$(TESTS)))
EMBED = scripts/embed.c $(addprefix core/formats/,json_size.c yaml_json.c yaml_read.c) \
        $(addprefix core/base/,buf.c error.c file.c json.c json_text.c mem.c text.c)

# Building

all: $(BUILD)/levi

wanted = $(if $(filter $(1),$(MAKECMDGOALS)),$(2))
packages:
	@CC='$(CC)' scripts/packages.sh build $(call wanted,lint format,lint) \
	    $(call wanted,test sanitize races lint interop %/run-tests,test) $(call wanted,deb,deb) \
	    $(call wanted,interop bench pictures,python) $(call wanted,pictures,pictures) \
	    $(call wanted,interop,interop deb)

# These two change only when their text does, so that a new flag or a removed file is noticed.
record = mkdir -p $(@D) && echo $(1) >$@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }
$(BUILD)/flags: packages
	@$(call record,$(CC) $(COMPILE) $(CFLAGS) $(PLATFORM_LINK) $(LDFLAGS) $(LIBRARIES))
$(BUILD)/files: packages
	@$(call record,$(C_FILES) $(ASSETS))

# A line for each step, or with V=1 the whole command.
step = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '  $(1)';))

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(call step,compile $<) $(CC) $(COMPILE) $(CURL_PARTS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/core/net/libcurl.o: CURL_PARTS = $(shell ldd "$$($(CC) -print-file-name=libcurl.so)" 2>&1 | \
                                          grep -q libgnutls && echo -DLIBCURL_BRINGS_GNUTLS)

$(BUILD)/embed: $(call objects,$(EMBED))
	$(call step,link $@) $(LINK)

$(BUILD)/assets.c: $(BUILD)/embed $(BUILD)/files $(ASSETS)
	$(call step,embed seeds and themes) $(BUILD)/embed $(ASSETS) >$@

$(BUILD)/assets.o: $(BUILD)/assets.c core/base/assets.h
	$(call step,compile $<) $(CC) $(COMPILE) $(CFLAGS) -c -o $@ $<

$(BUILD)/liblevi.a: $(call objects,$(SOURCES)) $(BUILD)/assets.o $(BUILD)/files
	$(call step,archive $@) rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

# Only this link drops what nothing refers to, which would be every one of Criterion's tests.
# What the HUD runs at its start is linked together, so that the other pages stay unmapped.
STARTING = $(addprefix cli/,lean.c o% verbs.c) $(wildcard capabilities/*.c panels/*.c) \
           $(addprefix core/,base/% chat/% docs/% loop/% maps/% models/% store/% runs/follow.c \
           apps/permission.c providers/address.c providers/endpoint.c skills/layers.c \
           providers/secrets.c skills/local.c) \
           $(addprefix capabilities/,apps/checks.c coding/coding.c config/config_tools.c holds/% \
           mcp/live.c pages/catalogue_tools.c skills/load.c skills/skills.c trials/batch.c) \
           $(addprefix capabilities/automation/,actions/directives.c automations.c presence.c \
           queue.c runner.c) $(addprefix panels/,automation/hosting.c catalogue/tester.c common/% \
           composer/% deck/% projects/coding.c trials/trials.c) \
           $(addprefix tui/,canvas/% input/% shell/% terminal/% text/% widgets/%)
NOT_YET = core/docs/schema% tui/widgets/vi_% $(addprefix %/,admission.c archive.c backup.c bundle.c \
          changes.c checklist.c choices.c connect.c conversations.c diff.c field.c form.c \
          form_view.c inspector.c interlock_words.c merge.c move.c patch.c pattern.c picker.c \
          request_text.c restore.c sandboxes.c save.c saving.c sending.c snapshot.c spend.c \
          summary.c sweep.c) $(addprefix core/chat/,attach.c body.c calls.c conversation_write.c \
          cut.c health.c prompt.c reach.c resume.c run.c turn%) core/loop/channel.c \
          $(addprefix tui/shell/,choice.c help.c palette.c prompt.c)
EARLY = $(filter-out $(NOT_YET),$(filter $(STARTING),$(SOURCES)))
ORDERED = $(filter-out $(EARLY),$(SOURCES)) cli/main.c $(EARLY)
$(BUILD)/levi: $(call objects,$(ORDERED)) $(BUILD)/assets.o $(BUILD)/files Makefile
	$(call step,link $@) $(call LINK,$(PLATFORM_LINK))

run: $(BUILD)/levi
	@$(BUILD)/levi

help:
	@sed -n '/^#/!q; s/^# \{0,1\}//p' Makefile

clean:
	rm -rf $(BUILD)

# Testing

$(BUILD)/run-tests: $(call objects,$(TESTS)) $(BUILD)/liblevi.a
	$(call step,link $@) $(LINK) $(TEST_LIBRARIES)

$(BUILD)/run-interop: $(call objects,$(INTEROP)) $(BUILD)/liblevi.a
	$(call step,link $@) $(LINK) $(TEST_LIBRARIES)

PICK = $(if $(ONLY),--filter '$(ONLY)')

# Criterion fails a test that leaks only if the sanitizer aborts.
test: $(BUILD)/run-tests $(BUILD)/levi
	@ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=print_stacktrace=1 $(BUILD)/run-tests $(PICK)

sanitize: packages
	@$(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)'

# An exit does not wait for workers, which is no leak.
races: export TSAN_OPTIONS = report_thread_leaks=0:suppressions=$(CURDIR)/tests/support/races.txt
races: packages
	@$(MAKE) BUILD=$(BUILD)/races CFLAGS='-O1 -g -fsanitize=thread'
	@LEVI_TESTED=$(BUILD)/races $(MAKE) test

interop: $(BUILD)/run-interop $(BUILD)/levi
	@scripts/interop.sh '$(SHARED)' $(BUILD)/models $(BUILD)/run-interop $(PICK)

$(BUILD)/passes.so: tests/bench/passes.c
	@mkdir -p $(@D)
	$(call step,link $@) $(CC) -O2 -shared -fPIC -o $@ $<

bench: $(BUILD)/levi $(BUILD)/passes.so
	@python3 -B -m tests.bench $(BUILD)/levi '$(or $(ONLY),*)'

docs: $(BUILD)/levi
	@for topic in keys tools fields; do $(BUILD)/levi help $$topic >docs/$$topic.md || exit; done

pictures: $(BUILD)/levi
	@python3 -B -m scripts.pictures $(BUILD)/levi docs/images '$(or $(ONLY),*)'

# Checking

LINTED = $(filter $(or $(ONLY),%),$(CODE))

lint: $(LINTED:%=$(BUILD)/lint/%.ok) | packages
	$(call step,check includes) scripts/check-includes.sh
	$(call step,check scripts) shellcheck $(SCRIPTS)
	$(call step,check the Python) mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy \
	    tests/bench scripts/pictures

$(BUILD)/lint/%.h.ok: %.h .clang-format | packages
	$(call step,lint $<) clang-format --dry-run --Werror $<
	@mkdir -p $(@D) && touch $@

# gcc finds some faults only while it optimises. Without carets, clang-tidy prints only findings.
$(BUILD)/lint/%.c.ok: %.c .clang-format .clang-tidy $(BUILD)/flags
	@mkdir -p $(@D)
	$(call step,lint $<) clang-format --dry-run --Werror $< && \
	    gcc $(COMPILE) $(RELEASE) -g0 -Werror -MMD -MP -MT $@ -MF $(@:.ok=.d) -S -o /dev/null $< && \
	    clang $(COMPILE) -Werror -fsyntax-only $< && \
	    clang-tidy --quiet $< -- $(COMPILE) -fno-caret-diagnostics
	@touch $@

format: packages
	$(call step,format) clang-format -i $(LINTED)

include $(wildcard packaging/*.mk tests/fuzz/*.mk)

.PHONY: help docs pictures all packages run clean test sanitize races interop bench lint format
.DELETE_ON_ERROR:
-include $(wildcard $(C_FILES:%.c=$(BUILD)/%.d) $(C_FILES:%=$(BUILD)/lint/%.d))
