/* The modern era's HTTP headers, which repeat parts of a request for proxies to route by. */
#pragma once

#include "core/base/json.h"

/* Refuses a tool's schema whose x-mcp-header marks break the protocol's rules. */
bool mirror_check(const cJSON *schema, struct error *err);
/* Adds a message's headers. `schema` is that of a called tool's arguments, or NULL. */
void mirror_add(cJSON *headers, const cJSON *message, const cJSON *schema);
