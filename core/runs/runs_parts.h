/* What reading one run and reading a page of them share. */
#pragma once

#include "core/runs/runs.h"

/* In the order of RUN_TRAITS. */
enum { CALLER, STATUS, PERSONA, MODEL, PROJECT, TRAITS };

/* The place of the final NULL, if it is not there. */
int runs_place_among(const char *const *names, const char *name);
enum run_kind runs_kind_of(const char *caller, const char *model, const char *project);
/* Empty for NULL, and "(deleted)" for an id that is no document's. */
char *runs_document_name(const char *id) ALLOCATES;
/* As in struct run_row. `app` is an id, or NULL. */
char *runs_behalf_of(const char *caller, const char *app) ALLOCATES;
