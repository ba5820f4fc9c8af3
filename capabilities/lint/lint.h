/* What is likely to be wrong with a document or a skill. None of it needs a model. */
#pragma once

#include "core/docs/doc.h"

struct finding {
    const char *check; /* a stable word, such as "no-reason" */
    bool error;
    const struct doc *doc;
    char *rule; /* its id; NULL for the document as a whole */
    char *message;
};

/* Errors first, then in the order of the rules. */
struct findings {
    struct finding *at;
    size_t count, room;
};

/* With what it contradicts, and the policies that it meets, in the personas that use it. */
struct findings lint_map(struct doc *map, struct view view);
/* The same in slices of a few milliseconds. After any change to a document it can only be
 * abandoned. */
struct linting *lint_begin(struct doc *map, struct view view) ALLOCATES;
/* True once there is no more to do. */
bool lint_advance(struct linting *job);
/* Frees it, and gives what it has found. */
struct findings lint_end(struct linting *job);
/* Only frees it. Accepts NULL. */
void lint_abandon(struct linting *job);
/* Any document: a map as above, and otherwise its unknown names and unusable skills. */
struct findings lint_document(struct doc *doc, struct view view);
void findings_free(struct findings *findings);
#define AUTO_FINDINGS __attribute__((cleanup(findings_free)))

/* {severity, check, type, name, rule?, message} */
cJSON *finding_json(const struct finding *finding, const char *type, const char *name) ALLOCATES;
/* Appends that for each to an array. */
void findings_to_json(const struct findings *findings, cJSON *array);

/* The same for the working folder's skills, or those called `name`. Returns how many it saw. */
size_t lint_project_skills(const char *name, cJSON *all);
