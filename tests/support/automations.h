/* What the tests of automations share. */
#pragma once

#include "tests/support/served.h"

/* Saves an approved automation. `fields` is the rest of a YAML flow mapping. */
#define try_automation(box, name, fields)                                                          \
    levi_piped(box, sandbox_format(box, "{type: automation, name: %s, %s}", name, fields),         \
               "import", "--trust", "--replace", "-")
#define save_automation(...) expect_ok(try_automation(__VA_ARGS__))

/* A server that the test only needs to be there. */
#define SERVE(box, name)                                                                           \
    AUTO_SERVED __attribute__((unused)) struct served *(name) = served_start(box, NULL)

#define ON_MARKER(kind) "trigger: {type: marker, props: {kind: " kind "}}, "
#define NOTIFY(text) "actions: [{type: notify, props: {text: '" text "'}}]"
#define ASK(message) "actions: [{type: ask, props: {persona: guide, message: '" message "'}}]"
#define CALL(tool) "actions: [{type: tool, props: {tool: " tool "}}]"

/* A functioncall that runs these lines of shell. */
#define save_command(box, name, lines)                                                             \
    expect_ok(                                                                                     \
        levi_piped(box,                                                                            \
                   sandbox_format(box,                                                             \
                                  "{type: functioncall, name: %s, description: x, executor: "      \
                                  "{kind: command, config: {argv: ['%s']}}}",                      \
                                  name, sandbox_script(box, name, lines)),                         \
                   "import", "--trust", "-"))
#define set_marker(box, kind, note)                                                                \
    levi_ok(box, "call", "mark",                                                                   \
            sandbox_format(box, "{\"kind\": \"%s\", \"note\": \"%s\"}", kind, note))

/* Waits until the firings, oldest first, have these statuses: "done cut". */
#define expect_firings(box, statuses)                                                              \
    expect_rows(box,                                                                               \
                "SELECT ifnull(group_concat(status, ' '), '') FROM (SELECT status FROM firings"    \
                " ORDER BY id)",                                                                   \
                statuses)
