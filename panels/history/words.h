/* Differences word by word. Brackets mark them as well as colour: [-gone-] and {+new+}. */
#pragma once

#include "tui/canvas/styled.h"

void words_put(struct styled *out, const char *before, const char *after);
/* The changed stretches of two documents, each under its field. Either may be NULL. */
void words_put_documents(struct styled *out, const cJSON *before, const cJSON *after);
