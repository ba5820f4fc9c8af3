/* The Chat Completions dialect, whose parts Responses and `echo` borrow. */
#pragma once

#include "core/providers/dialect.h"

cJSON *completions_body(const struct endpoint *endpoint, const struct request *request) ALLOCATES;
bool completions_models(const cJSON *list, cJSON *models);
void completions_event(struct reading *reading, const cJSON *event);
