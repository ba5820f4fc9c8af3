/* The Chat Completions dialect, whose parts `echo` borrows. */
#pragma once

#include "core/providers/dialect.h"

cJSON *completions_body(const struct endpoint *endpoint, const struct request *request) ALLOCATES;
void completions_path(struct buf *path, const char *model);
bool completions_models(const cJSON *list, cJSON *models);
void completions_event(struct reading *reading, const cJSON *event);
