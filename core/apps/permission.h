/* How an app's permissions are written: adapters:TOOL, personas:NAME, db:COLLECTION[:read]. */
#pragma once

#include "core/docs/doctype.h"

/* What follows "KIND:", or NULL for a permission of another kind. */
const char *permission_of(const char *kind, const char *permission);
/* The type that the rest of a db permission names, and whether it may be changed. */
const struct doctype *permission_collection(const char *rest, bool *writes, struct error *err);
/* Whether `pattern` is SYSTEM.*, and `tool` is called SYSTEM.something. */
bool permission_covers(const char *pattern, const char *tool);
bool permission_check(const char *permission, struct error *err);
