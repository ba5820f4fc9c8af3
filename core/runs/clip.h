#pragma once

#include "core/base/json.h"

/* Parses stored JSON quickly, by keeping only the first few KiB of any string over `longest`. */
cJSON *clip_parse(const char *json, size_t length, size_t longest);
