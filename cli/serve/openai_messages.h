/* Reading the `messages` that OpenAI's clients send. */
#pragma once

#include "core/chat/message.h"

/*
 * Gives the last message, which must be the user's or a tool's result, and adds those before it to
 * `earlier`, even when it fails. What a client says as `system` or `developer` comes first, in the
 * user's voice and labelled, so that it cannot pass for the persona's own instructions.
 */
struct message *openai_read_messages(const cJSON *list, struct messages *earlier,
                                     struct error *err);
