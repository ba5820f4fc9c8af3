/* A list of words on one line. Quotes and backslashes group as in a shell; nothing is expanded. */
#pragma once

#include "core/base/json.h"

/* An array of strings, or NULL when a quote is left open. */
cJSON *words_split(const char *text, struct error *err);
/* Appends text that splits into the same words. */
void words_join(struct buf *out, const cJSON *words);
