/* How much a map holds, for readers that must stop before its schema can be checked. */
#pragma once

#include "core/base/error.h"

/* Refuses more "rules" or "links" than the schema allows. */
bool room_for(const char *list, size_t count, struct error *err);
