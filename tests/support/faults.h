/* What the tests of the store's faults share. */
#pragma once

#include "tests/support/hud.h"

/* Saves persona `name` with this prompt, which must need no quoting in YAML. */
#define save_prompt(box, name, prompt)                                                             \
    expect_ok(levi_piped(                                                                          \
        box, sandbox_format(box, "{type: persona, name: %s, prompt: %s}", name, prompt), "import", \
        "--replace", "-"))
#define saved_prompt(box, name) levi_ok(box, "compile", "persona", name)
/* Drafts a prompt through `levi call`. */
#define draft_prompt(box, name, prompt)                                                            \
    levi_ok(box, "call", "--persona", name, "set_persona_field",                                   \
            sandbox_format(box, "{\"field\": \"prompt\", \"value\": \"%s\"}", prompt))
#define save_called(box, name) levi(box, "call", "--persona", name, "--yes", "save_persona")

/* The output of a command line that must succeed. */
#define shell_ok(box, ...) expect_ok(sandbox_shell(box, sandbox_format(box, __VA_ARGS__)))
/* A checksum of the store and of whatever its journals hold. */
#define store_bytes(box)                                                                           \
    shell_ok(box, "cd $LEVI_HOME; cat levi.db levi.db-wal levi.db-journal 2>/dev/null | cksum")

/* A HUD on `persona`, and typing at the end of its prompt. */
#define hud_on(box, persona) hud_start(box, 140, 44, "--persona", persona)
#define append_to_prompt(hud, text)                                                                \
    (press(hud, "f2 e ctrl+end"), type(hud, text), press(hud, "esc"))
/* Waits until `count` journal entries hold `text`, which has no apostrophe. */
#define expect_entries(box, text, count)                                                           \
    expect_rows(box,                                                                               \
                sandbox_format(box, "SELECT count(*) FROM journal WHERE instr(data, '%s')", text), \
                #count)
