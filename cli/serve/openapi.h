/* The route table as an OpenAPI 3.1 description. */
#pragma once

#include "core/base/json.h"

/* Reads no store. */
cJSON *openapi_description(void) ALLOCATES;
