/* The persona "boss", which has every config tool, and calls made as it. */
#pragma once

#include "tests/panels/config.h"

struct sandbox *office_open(void) ALLOCATES;
/* JSON with ' in place of ". */
const char *office_json(struct sandbox *box, const char *text);
/* The arguments {yaml}. */
const char *office_yaml(struct sandbox *box, const char *yaml);

/* As boss: with --yes; with --allow authority too; and with nobody to ask. */
#define boss_calls(box, tool, json)                                                                \
    levi(box, "call", "--json", "--as", "boss", "--yes", tool, office_json(box, json))
#define boss_may(box, tool, json)                                                                  \
    levi(box, "call", "--json", "--as", "boss", "--yes", "--allow", "authority", tool,             \
         office_json(box, json))
#define boss_alone(box, tool, json)                                                                \
    levi(box, "call", "--json", "--as", "boss", tool, office_json(box, json))
#define boss_reads(box, tool, json) expect_ok(boss_alone(box, tool, json))

/* The same for a whole document. */
#define boss_saves(box, tool, yaml)                                                                \
    levi(box, "call", "--json", "--as", "boss", "--yes", tool, office_yaml(box, yaml))
#define boss_may_save(box, tool, yaml)                                                             \
    levi(box, "call", "--json", "--as", "boss", "--yes", "--allow", "authority", tool,             \
         office_yaml(box, yaml))
/* On a terminal, where it is asked. */
#define boss_asks(box, tool, json)                                                                 \
    levi_on_tty(box, 120, 50, "call", "--json", "--as", "boss", tool, office_json(box, json))

#define NEEDS_AUTHORITY "--yes does not cover an agent's change to authority"
#define NEEDS_PERSON "--yes does not cover a new command or address"

/* The JSON text `answer` has `part`, which is as for office_json. Spaces do not count. */
void office_expect(const char *answer, const char *part);
#define expect_answer(...) HERE(office_expect(__VA_ARGS__))
/* Says yes at the prompt, and expects success. */
void office_agree(struct hud *tty);
