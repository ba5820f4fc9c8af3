#pragma once

#include "core/base/json.h"

/* About how many bytes a tree takes, which is also a measure of the work of printing it. */
size_t json_memory(const cJSON *json);
