/* MCP sessions over HTTP: each request's visit gets the messages that are about it. */
#pragma once

#include "cli/serve/visit.h"

struct hosted;

/*
 * A `lasting` one is a legacy client's, and has an id; any other ends with its one request. NULL,
 * having answered the visit, when the app has too many.
 */
struct hosted *hosted_open(struct visit *visit, struct doc *toolbank, bool lasting);
/* NULL unless it is this app's, on this toolbank. */
struct hosted *hosted_find(const char *id, const struct doc *app, const struct doc *toolbank);
/* Refuses its calls for this reason, and ends its streams. */
void hosted_close(struct hosted *hosted, const char *reason);

/* Takes a valid message, and answers the visit now or later. */
void hosted_take(struct hosted *hosted, struct visit *visit, cJSON *message);
/* Makes the visit the stream for what is about no request, in place of any earlier one. */
void hosted_listen(struct hosted *hosted, struct visit *visit);
