/* The models.dev table, which is fetched only when the user asks. */
#pragma once

#include "core/base/json.h"

/* What it says of a model at this address, shaped as in models.h; or NULL. The caller owns it. */
cJSON *table_facts(const char *base_url, const char *id);
/* "fetched 3 days ago", or "not fetched". */
char *table_age(void) ALLOCATES;

/* Comes from the loop, once. After a failure the stored table is as it was. */
typedef void table_fn(void *context, size_t models, const struct error *failure);
/* Replaces the stored table from LEVI_MODELS_URL, or else from models.dev. One at a time. */
void table_fetch(table_fn *done, void *context);
bool table_fetching(void);
