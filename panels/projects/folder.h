/* Giving a project its folder. */
#pragma once

#include "core/docs/doc.h"

/* Asks where a new project is, and then for its name. */
void folder_register(void);
/* Asks for a folder, and drafts the project as a local one there. */
void folder_change(struct doc *project);
/* Drafts it as a local project at `path`, or with NULL as a sandbox. */
bool folder_set(struct doc *project, const char *path, struct error *err);
