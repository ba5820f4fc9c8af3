/* What an app was granted. One that is deleted, or not yet approved, was granted nothing. */
#pragma once

#include "capabilities/caller.h"

/* As in app_may(app, "personas", "guide") or app_may(app, "db", "maps"). */
bool app_may(struct doc *app, const char *kind, const char *name);
/* The same for changing a collection, which "db:maps:read" does not allow. */
bool app_may_write(struct doc *app, const char *collection);
/* The saved persona of this name, if the app was granted it. Otherwise NULL. */
struct doc *app_persona(struct doc *app, const char *name);
/* The app as a caller in its own right: it has the tools that it was granted, and its holds wait.
 */
struct caller app_caller(struct doc *app);
