/* The capabilities that a caller sends, as tools that the gate can check and journal. */
#pragma once

#include "capabilities/caller.h"
#include "capabilities/tools.h"

/*
 * Replaces *tools with a list that fits seeds/bodies/chat.yaml. On failure it is untouched.
 * None may have the name of a tool that `caller` has. They are routine: what they do happens in the
 * caller, which answers for it.
 */
bool capabilities_read(struct tools *tools, const cJSON *list, const struct caller *caller,
                       const struct executor *executor, struct error *err);
void capabilities_free(struct tools *tools);
