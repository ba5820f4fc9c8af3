/* What the tests of memory and of the authenticator share. */
#pragma once

#include "tests/panels/talk.h"

/* Personas ada and bob, both with the five tools. */
struct sandbox *remember_open(void) ALLOCATES;

/* {"key": KEY, "text": TEXT}; without a text when that is NULL. */
const char *remember_arguments(struct sandbox *box, const char *key, const char *text);
#define as_ada(box, ...) levi(box, "call", "--as", "ada", "--yes", "--json", __VA_ARGS__)
#define acquire(box, key, text)                                                                    \
    expect_ok(as_ada(box, "acquire", remember_arguments(box, key, text)))
#define on_key(box, tool, key) as_ada(box, tool, remember_arguments(box, key, NULL))
/* One field of each record that ada recalls, with commas between. */
const char *remember_recalled(struct sandbox *box, const char *arguments, const char *field);
#define recalled(...) HERE(remember_recalled(__VA_ARGS__))

/* Whether any file in LEVI_HOME has these bytes, in either case. */
bool remember_has_trace(struct sandbox *box, const char *bytes);
#define expect_no_trace(box, bytes)                                                                \
    cr_assert(!remember_has_trace(box, bytes), "LEVI_HOME still has \"%s\"", bytes)
/* The store is intact, and all that should be JSON in it is. */
void remember_expect_sound(struct sandbox *box);
#define expect_sound(box) HERE(remember_expect_sound(box))

/* The secret on the screen of `levi enrol`, once it asks for a code. */
const char *remember_shown_secret(struct sandbox *box, struct hud *tty);
/* The code for `steps` half-minutes from now. */
const char *remember_code(struct sandbox *box, const char *secret, int steps);
/* Enrols, and gives the secret. The code of step 1 is then the next that works. */
const char *remember_enrol(struct sandbox *box);
