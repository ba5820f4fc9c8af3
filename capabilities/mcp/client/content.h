/* A server's answer to a call, as something that a model can read. */
#pragma once

#include "core/base/json.h"

/*
 * Gives `into` a "message" with the content as text, and "data" with any structured content that
 * the text does not repeat. What cannot be text is described.
 */
void content_read(const cJSON *result, cJSON *into);
