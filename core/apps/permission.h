/* How an app's permissions are written: adapters:TOOL, personas:NAME, db:COLLECTION[:read]. */
#pragma once

#include "core/docs/doctype.h"

/* What follows "KIND:", or NULL for a permission of another kind. */
const char *permission_of(const char *kind, const char *permission);
/* The type that the rest of a db permission names, and whether it may be changed. */
const struct doctype *permission_collection(const char *rest, bool *writes, struct error *err);
/* SYSTEM.* for a tool called SYSTEM.something, which the caller frees. Otherwise NULL. */
char *permission_system(const char *tool);
bool permission_check(const char *permission, struct error *err);
