/*
 * The tools that an OpenAI client sends and runs itself. A call of one passes the gate and ends the
 * turn. Its id leads back to that turn, so nothing waits here for the client to return.
 */
#pragma once

#include "capabilities/call.h"

/* Reads the body's `tools`. Free them with capabilities_free. */
bool openai_tools_read(struct tools *tools, const cJSON *body, const struct caller *caller,
                       struct error *err);
/* The `tool_calls` that an ended turn has left to its client, or NULL. The caller owns them. */
cJSON *openai_tools_called(struct conversation *conversation);
/*
 * A client knows only its own calls. This puts back what the turns that made them really did, so
 * that the model does not repeat its other calls, and gets its signed thinking again.
 */
void openai_tools_restore(struct messages *messages, const struct doc *app,
                          const struct doc *persona);
