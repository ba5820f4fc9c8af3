/*
 * Model facts in the store's `state` table. A shelf is a named group of rows that is replaced as
 * a whole; each model has a row to itself, so reading one never parses the rest.
 */
#pragma once

#include "core/base/json.h"

/* NULL when there is no such row. The caller owns it. */
cJSON *shelf_get(const char *shelf, const char *row);
void shelf_put(const char *shelf, const char *row, const cJSON *value);
void shelf_clear(const char *shelf);
/* Follows an errand's writes, which the loop could not see as they were made. */
void shelf_committed(void);
/* Grows with every write by this process. */
unsigned long shelf_version(void);
