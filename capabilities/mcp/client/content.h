/* A server's answer to a call, as something that a model can read. */
#pragma once

#include "core/base/json.h"

/*
 * Gives `into` a "message" with the content as text, and "data" with any structured content that
 * the text does not repeat. What cannot be text is described; with `images`, those that models
 * take are attached, as core/chat/message.h says. Like the next, it may run on a worker.
 */
void content_read(const cJSON *result, bool images, cJSON *into);
/* Cuts such an answer to what a model could use, and says so. `keys` is from secrets_known. */
void content_shorten(cJSON *answer, const cJSON *keys);
