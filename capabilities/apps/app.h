/* What an app was granted. One that is deleted, or not yet approved, was granted nothing. */
#pragma once

#include "capabilities/caller.h"

struct tool;

/* Whether it is saved and approved. Accepts NULL, as do the next four. */
bool app_stands(const struct doc *app);
/*
 * As in app_may(app, "personas", "guide"), app_may(app, "adapters", "text.count"), or, for
 * reading, app_may(app, "db", "maps"). A collection may be named in the singular.
 */
bool app_may(struct doc *app, const char *kind, const char *name);
/* The same for changing a collection, which "db:maps:read" does not allow. */
bool app_may_write(struct doc *app, const char *collection);
/* The saved persona of this name, if the app was granted it. Otherwise NULL. */
struct doc *app_persona(struct doc *app, const char *name);
/* Its permissions, as they are written. */
const cJSON *app_permissions(struct doc *app);
/* Whether a tool may tell its caller of this document. With no app, it always may. */
bool app_sees(struct doc *app, const struct doctype *type, const char *name);
/* Whether they let an app read every collection that a built-in tool declares in `tells_of`. */
bool app_covers(const cJSON *permissions, const struct tool *tool, struct error *err);
/* The app as a caller in its own right: it has the tools it was granted, and its holds wait. */
struct caller app_caller(struct doc *app);
