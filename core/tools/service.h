/* A service: an MCP server, and how to reach it. */
#pragma once

#include "core/docs/doctype.h"

void service_complete(cJSON *body);
doc_check_fn service_check;

/* The fields that say which server it is. When they change, it is another one. */
cJSON *service_connection(const cJSON *body) ALLOCATES;
/* The longest that a call or a start may take. */
int64_t service_limit_ms(const cJSON *body);
