/* The kinds of executor that a functioncall can have. */
#pragma once

#include "capabilities/tool.h"

/* Runs those kinds that do not stand for another tool, which the gate calls itself. */
extern const struct executor functioncall_executor;

/* Refuses a functioncall whose executor cannot bind, with the reason. */
doc_check_fn functioncall_check_binding;
