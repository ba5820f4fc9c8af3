/* JSON as editors save their settings: with comments, and commas before a closing bracket. */
#pragma once

#include "core/base/json.h"

/* Messages start with "LINE: ", and never quote the text, which may hold keys. */
cJSON *jsonc_read(const char *text, struct error *err);
