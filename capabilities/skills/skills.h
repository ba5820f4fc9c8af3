/* Skills for agents. Listing, finding and overriding them is in core/skills/layers.h. */
#pragma once

#include "capabilities/caller.h"
#include "core/skills/layers.h"

#define SKILL_LOADER "load_skill"

/* Tells core how to find them. Reads nothing yet. */
void skills_connect(void);

/* One for each set of tools: an array of bodies, kept for good. */
const cJSON *skills_built_in(void);

/* What the loading tool does, with arguments that fit it. Adds to `result`, and changes nothing. */
bool skills_load(const struct caller *caller, const cJSON *arguments, cJSON *result,
                 struct error *err);
/* Whether no policy takes that tool from the persona. */
bool skills_may_load(struct doc *persona, struct view view);

/* Appends a sentence for each thing amiss with a skill, or with a persona's skills. */
void skills_warn(const struct doctype *type, const cJSON *body, cJSON *warnings);
/* Appends what a persona (a body) could load, less a project's files, to tell when it changes. */
void skills_fingerprint(struct buf *out, const cJSON *persona, struct view view);
