/* Making functioncalls and calling tools, through the real program. */
#pragma once

#include "tests/support/sandbox.h"

/* Imports a trusted functioncall "t" with these YAML lines. ORIGIN stands for the mock's. */
struct program *import_tool(struct sandbox *box, const char *lines);
/* The same for a routine one, which must be accepted. */
#define routine_tool(box, lines) expect_ok(import_tool(box, "consequence: routine\n" lines))

/* JSON with ' in place of ". */
const char *arguments_of(struct sandbox *box, const char *json);
#define call_tool(box, tool, json) levi(box, "call", "--json", tool, arguments_of(box, json))

/* The call must succeed, and the member of its result must be this JSON, written as above. */
#define expect_member(...) HERE(check_member(__VA_ARGS__))
void check_member(struct program *call, const char *key, const char *json);

/* Makes `path` a redirect to `location`. */
void mock_redirect(struct mock *mock, const char *path, int status, const char *location);
