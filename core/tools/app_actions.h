/* An app's actions have no ids, so a rename is told by what stays the same. */
#pragma once

#include "core/base/json.h"

/*
 * For a body that replaces `before`: {old: new} for each action that went while one
 * with the same executor, and only one, came.
 */
cJSON *app_actions_renamed(const cJSON *before, const cJSON *after) ALLOCATES;
