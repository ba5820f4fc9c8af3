/*
 * The documents that the HUD's tests work on, and the operator's recurring moves.
 *
 * Persona ada ("Answer in haiku.") has map house and toolbank clock, and persona bob ("Answer in
 * prose.") has only the clock. Map house has the rules force, tests and small, in that order.
 */
#pragma once

#include <signal.h>

#include "tests/support/hud.h"

#define NEW_PROMPT "{\"field\": \"prompt\", \"value\": \"Answer in limericks.\"}"
#define ALLOW_ALL "{\"field\": \"capabilities\", \"value\": {\"mode\": \"all\"}}"
#define NEW_RULE                                                                                   \
    "{\"rules\": [{\"kind\": \"must\", \"text\": \"Sign commits.\", \"why\": \"Trust.\"}]}"
#define LONG_WAIT "{\"seconds\": 300}"

struct sandbox *desk_open(void) ALLOCATES;
/* Saves trusted documents, in place of any with their names. */
void desk_import(struct sandbox *box, const char *yaml);
/* Gives ada a saved policy that denies `tool`. */
void desk_deny(struct sandbox *box, const char *tool);
/* A roomy HUD that edits and talks to ada, with the cursor in the composer. */
#define desk_hud(box) hud_start(box, 140, 44, "--persona", "ada")

/* Types and presses Enter. */
void submit(struct hud *hud, const char *text);
/* Runs a command from the palette. */
void command(struct hud *hud, const char *title);
/* Selects a card by name, and leaves the focus on the deck. */
void pick_persona(struct hud *hud, const char *name);
/* Adds to the end of the selected persona's prompt, and leaves the focus on the deck. */
void add_to_prompt(struct hud *hud, const char *text);
/* Answers a question by its key, once it takes answers. */
void choose(struct hud *hud, const char *key, const char *label);
/* Waits until the focused interlock takes answers. */
#define expect_question(hud) expect_text(hud, "y yes")

/* What a second process sees. */
#define saved(box, type, name) levi_ok(box, "show", type, name)
/* Waits until the document is at `revision`, and has no other revisions than 1 to that. */
void desk_expect_revision(struct sandbox *box, const char *name, int revision);
#define expect_revision(...) HERE(desk_expect_revision(__VA_ARGS__))
/* Presses Ctrl+S, and waits for the document's second revision. */
#define save_once(hud, box, name) (press(hud, "ctrl+s"), expect_revision(box, name, 2))
/* Waits until `text`, which has no apostrophe, would outlive a crash. */
void desk_expect_journalled(struct sandbox *box, const char *text);
#define expect_journalled(...) HERE(desk_expect_journalled(__VA_ARGS__))

/* The last tool result in the request for the mock's reply number `chat`. */
#define tool_result(box, chat) mock_tool_result(mock_chat((box)->mock, chat))
/* That result starts with "Not done:", and has `reason` in it. */
void desk_expect_refusal(struct sandbox *box, int chat, const char *reason);
#define expect_refusal(...) HERE(desk_expect_refusal(__VA_ARGS__))

void desk_expect_order(const char *text, const char *first, const char *second);
#define expect_order(...) HERE(desk_expect_order(__VA_ARGS__))
