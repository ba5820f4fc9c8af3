/*
 * A small MCP server, for both transports and both eras. It is the test program itself, started
 * with STUB_MCP set to one of these manners:
 *
 *   modern, legacy   speaks that era alone, and is strict about it
 *   shy, mute        legacy, but exits at `server/discover`, or never answers it
 *   hung             answers nothing
 *   stubborn         modern, but outlives the end of its input and SIGTERM
 *
 * It lists its own tools four to a page, and then those in HOME/tools.json:
 *
 *   echo {text}      env {name}      hang, after one word of progress
 *   die              change, which makes HOME/next.json the tools.json, and says so
 *   reply {first, result, error, bytes}: any line first, then that answer or that much text
 *   reply {later}: answers only a GET that resumes the stream
 *   ask              needs a second round
 */
#pragma once

#include "tests/support/sandbox.h"

const char *stub_program(struct sandbox *box);
/* Each imports the service "stub", trusted, with more lines of YAML. */
void stub_on_stdio(struct sandbox *box, const char *manner, const char *more);
void stub_on_http(struct sandbox *box, const char *manner, const char *more);

/* Lines of "started PID", "ended", and each message or HTTP request that it got. */
const char *stub_log(struct sandbox *box);
int stub_count(struct sandbox *box, const char *part);
/* These wait: for a part of the log, and for every server on stdio to have gone. */
void stub_expect(struct sandbox *box, const char *part);
void stub_expect_gone(struct sandbox *box);
#define stub_expect(...) HERE(stub_expect(__VA_ARGS__))
#define stub_expect_gone(...) HERE(stub_expect_gone(__VA_ARGS__))
