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

/* Starts the server in the same way, but only gives its origin. */
typedef const char *origin_fn(struct sandbox *box, const char *model);
origin_fn interop_ollama;

/* These go through an imported provider of that kind. */
void interop_text(origin_fn *serve, const char *kind);
void interop_tool(origin_fn *serve, const char *kind);
void interop_cut(origin_fn *serve, const char *kind);

/* clang-format off */
#define INTEROP_CUT(suite, serve, kind)                                                            \
    Test(suite, kind##_knows_a_cut_reply) { interop_cut(serve, #kind); }
#define INTEROP_DIALECT(suite, serve, kind)                                                        \
    Test(suite, kind##_gives_text) { interop_text(serve, #kind); }                                 \
    Test(suite, kind##_answers_a_tool_call) { interop_tool(serve, #kind); }                        \
    INTEROP_CUT(suite, serve, kind)
#define INTEROP_TESTS(suite, start)                                                                \
    Test(suite, ask_prints_the_reply) { interop_ask(start); }                                      \
    Test(suite, ask_answers_a_tool_call) { interop_ask_with_tool(start); }                         \
    Test(suite, the_composer_shows_the_reply) { interop_hud(start); }                              \
    Test(suite, the_composer_answers_a_tool_call) { interop_hud_with_tool(start); }
/* clang-format on */
