/* A project: a folder that the coding agent works in. */
#pragma once

#include "core/docs/doc.h"

void project_complete(cJSON *body);
doc_check_fn project_check;

/*
 * The folder of `view.project`, with no symbolic link in it. A sandbox's is made on first need.
 * The caller frees it. NULL without a project, for an inert one, or if the folder is not there.
 */
char *project_folder(struct view view, struct error *err);
