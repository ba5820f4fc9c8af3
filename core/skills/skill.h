/* A skill: instructions and files that a model loads when it needs them. */
#pragma once

#include "core/docs/doctype.h"

enum {
    SKILL_FILES = 1000,
    SKILL_BYTES = 12 << 20, /* its body and its files, as stored */
    SKILL_PATH_BYTES = 1024,
};

/* Refuses only what puts something at risk. */
doc_check_fn skill_check;
/* Appends to an array a sentence for each rule of the Agent Skills format that it bends. */
void skill_warn(const cJSON *body, cJSON *warnings);

/* Whether a bundled file may have this path, which then cannot lead out of the skill. */
bool skill_path_fits(const char *path, struct error *err);
/* It says nothing of its own, and so is only a switch for its name. */
bool skill_is_bare(const cJSON *body);
/* Its author does not want a model to take it up unasked. */
bool skill_is_on_request(const cJSON *body);
