/* A project: a folder that the coding agent works in. */
#pragma once

#include "core/docs/doc.h"

/* Makes its path absolute, from the home or the working folder. */
void project_complete(cJSON *body);
doc_check_fn project_check;

/*
 * The folder of `view.project`, with no symbolic link in it. A sandbox's is made on first need.
 * The caller frees it. NULL without a project, for an inert one, or if the folder is not there or
 * is one that project_check refuses.
 */
char *project_folder(struct view view, struct error *err);

#define PROJECT_INSTRUCTIONS "AGENTS.md"
enum { PROJECT_INSTRUCTIONS_LIMIT = 64 << 10 };

struct instructions {
    struct buf text; /* UTF-8 with plain line ends; empty when there is no such file */
    char *problem;   /* a sentence, if some or all of the file is left out */
};

/* Reads the AGENTS.md of `view.project`, which may be NULL. */
struct instructions project_instructions(struct view view);
void instructions_free(struct instructions *instructions);
#define AUTO_INSTRUCTIONS __attribute__((cleanup(instructions_free)))
