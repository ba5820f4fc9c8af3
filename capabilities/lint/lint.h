/* What is likely to be wrong with a map or a persona. None of it needs a model. */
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
/* Any document: a map as above, and otherwise the names in it that mean nothing here. */
struct findings lint_document(struct doc *doc, struct view view);
void findings_free(struct findings *findings);
#define AUTO_FINDINGS __attribute__((cleanup(findings_free)))

/* Appends {severity, check, type, name, rule?, message} for each to an array. */
void findings_to_json(const struct findings *findings, cJSON *array);
