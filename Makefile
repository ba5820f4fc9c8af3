BUILD ?= build
CFLAGS ?= -O2 -g

LINKED = ncursesw libcjson sqlite3 yaml-0.1 libutf8proc
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wstrict-prototypes \
           -Wmissing-prototypes -Wwrite-strings -Wno-unused-parameter \
           -Wno-missing-field-initializers -Wno-overlength-strings
system = $(patsubst -I%,-isystem %,$(filter -I%,$(shell pkg-config --cflags $(1))))
COMPILE := -std=c11 -D_DEFAULT_SOURCE -D_XOPEN_SOURCE=700 -iquote . $(WARNINGS) \
           $(call system,$(LINKED) libcurl)
LIBS := $(shell pkg-config --libs $(LINKED)) -pthread -ldl -lm

SOURCES := $(sort $(shell find $(wildcard cli panels tui capabilities core) -name '*.c'))
ASSETS := $(sort $(shell find $(wildcard seeds themes) -name '*.yaml'))
TESTS := $(sort $(shell find tests -name '*.c' 2>/dev/null))
objects = $(1:%.c=$(BUILD)/%.o)
LIBRARY = $(call objects,$(filter-out cli/main.c,$(SOURCES))) $(BUILD)/assets.o
EMBED = scripts/embed.c core/formats/yaml_read.c \
        $(addprefix core/base/,buf.c error.c file.c json.c mem.c text.c)

$(BUILD)/levi: $(BUILD)/cli/main.o $(BUILD)/liblevi.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/liblevi.a: $(LIBRARY)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embed: $(call objects,$(EMBED))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/assets.c: $(BUILD)/embed $(ASSETS)
	$(BUILD)/embed $(ASSETS) >$@

$(BUILD)/assets.o: $(BUILD)/assets.c
	$(CC) $(COMPILE) $(CFLAGS) -c -o $@ $<

$(BUILD)/run-tests: $(call objects,$(TESTS)) $(BUILD)/liblevi.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell pkg-config --libs criterion vterm)

test: $(BUILD)/run-tests
	$(BUILD)/run-tests

.PHONY: test
.DELETE_ON_ERROR:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
