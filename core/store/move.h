/* Moving the store to another folder, which can then be LEVI_HOME. The old one is only marked. */
#pragma once

#include "core/base/json.h"

/* Whether the store may move there: a full path, outside our own folders, that is new or empty. */
bool move_check(const char *folder, struct error *err);
/* The paths of all else that must go along: settings, skills, sandboxes, the authenticator. */
cJSON *move_belongings(void) ALLOCATES;
/*
 * Writes a checked copy there, and marks this store as moved, with no write in between. `sql` is
 * run on the copy alone. From then on, every write to this store fails and says where it went.
 */
bool move_store(const char *folder, const char *sql, struct error *err);
