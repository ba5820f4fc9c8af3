/* What `levi` must do against every real server. A server is a file that ends in INTEROP_TESTS. */
#pragma once

#include "tests/support/hud.h"

/*
 * Starts the server on a free loopback port with the model "say" or "tool", and sets the one
 * variable that leads `levi` to it. It runs until the sandbox closes.
 */
typedef void server_fn(struct sandbox *box, const char *model);

/* INTEROP_SERVERS, INTEROP_MODELS or INTEROP_SENTENCE, from scripts/interop.sh. */
const char *interop_setting(const char *variable);

void interop_ask(server_fn *start);
void interop_ask_with_tool(server_fn *start);
void interop_hud(server_fn *start);
void interop_hud_with_tool(server_fn *start);

/* clang-format off */
#define INTEROP_TESTS(suite, start)                                                                \
    Test(suite, ask_prints_the_reply) { interop_ask(start); }                                      \
    Test(suite, ask_answers_a_tool_call) { interop_ask_with_tool(start); }                         \
    Test(suite, the_composer_shows_the_reply) { interop_hud(start); }                              \
    Test(suite, the_composer_answers_a_tool_call) { interop_hud_with_tool(start); }
/* clang-format on */
