/* A functioncall: a contract, and the binding that runs it. */
#pragma once

#include "core/docs/doctype.h"

void functioncall_complete(cJSON *body);
doc_check_fn functioncall_check;
