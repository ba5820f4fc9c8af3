/* Reading the `messages` that OpenAI's clients send. */
#pragma once

#include "core/chat/message.h"

/*
 * Fills the empty `messages`, even when it fails. The last is the user's, or the results of calls.
 * What a client says as `system` or `developer` comes first, in the user's voice and labelled, so
 * that it cannot pass for the persona's own instructions.
 */
bool openai_read_messages(const cJSON *list, struct messages *messages, struct error *err);
