/*
 * Everything that a hold shows, as it is stored and later compared: {caller, agent, origin,
 * project, tool, arguments, consequence} and the members of struct hold. Long arguments are left
 * out where a diff is shown in their place.
 */
#pragma once

#include "capabilities/call.h"

cJSON *shown_for(const struct call *call) ALLOCATES;

/* Who asks, such as: guide (for app:ci). */
char *shown_asker(const cJSON *shown) ALLOCATES;
bool shown_is_grave(const cJSON *shown);
/* As guards_of. */
unsigned shown_guards(const cJSON *shown);
/* A member that is text, or NULL where that is empty. */
const char *shown_text(const cJSON *shown, const char *key);
