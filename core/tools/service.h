/* A service: an MCP server, and how to reach it. */
#pragma once

#include "core/docs/doctype.h"

void service_complete(cJSON *body);
doc_check_fn service_check;
