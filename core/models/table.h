/* The models.dev table, which is fetched only when the user asks. */
#pragma once

#include <stdint.h>

#include "core/base/json.h"

/* What it says of a model at this address, shaped as in models.h; or NULL. The caller owns it. */
cJSON *table_facts(const char *base_url, const char *id);
