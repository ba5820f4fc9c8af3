/* Moving the store to another folder, which can then be LEVI_HOME. The old one is only marked. */
#pragma once

#include "core/base/json.h"

/* Whether the store may move there: a full path, outside our own folders, that is new or empty. */
bool move_check(const char *folder, struct error *err);
/* The paths of all else that must go along: settings, skills, sandboxes, the authenticator. */
cJSON *move_belongings(void) ALLOCATES;

typedef void moved_fn(void *context, const char *problem);
/*
 * Writes a checked copy there, off the loop, and marks this store as moved, with no write in
 * between. `sql` is run on the copy alone. From then on, every write to this store fails and says
 * where it went. `done` comes from the loop, with NULL on success.
 */
void move_store(const char *folder, const char *sql, moved_fn *done, void *context);
