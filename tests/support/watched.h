/* Watches in a sandbox, as `levi watches --json` shows them. */
#pragma once

#include "tests/support/sandbox.h"

/* Imports it, trusted, with more lines of YAML. */
void watched_add(struct sandbox *box, const char *name, const char *metric, const char *op,
                 double threshold, const char *more);

/* These wait. The first gives what is behind the metric, as JSON text. */
const char *expect_metric(struct sandbox *box, const char *metric, double least, double most);
void expect_colour(struct sandbox *box, const char *watch, const char *colour);
/* Waits until the stub has been started this often and has listed its tools, and kills it. */
void watched_kill_stub(struct sandbox *box, int start);
#define expect_metric(...) HERE(expect_metric(__VA_ARGS__))
#define expect_colour(...) HERE(expect_colour(__VA_ARGS__))
#define watched_kill_stub(...) HERE(watched_kill_stub(__VA_ARGS__))
