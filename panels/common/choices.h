/* Everything that a name of some kind could be, in groups, for checklists and pickers. */
#pragma once

#include "capabilities/tool.h"

/* A kind of name beside those of x-ref: one of a service's own tools, as its server calls it. */
#define KIND_SERVED "served tool"
/* And what an app may be granted. */
#define KIND_PERMISSION "permission"

struct choice {
    const char *name, *detail;
    const char *alias;    /* a tool's other name */
    const char *wildcard; /* the name that means this one among others, or NULL */
    bool heading;         /* it only titles the choices that follow */
    bool unknown;
    int score;    /* against a filter */
    size_t order; /* among all of them */
};

/* All zeros is empty. It borrows from documents and tools, so it lasts until choices_version moves.
 */
struct choices {
    VEC(struct choice) all;
    cJSON *texts;
};

/* `doc` is the one whose field takes the names. Page tools come last, unless `pages_first`. */
void choices_fill(struct choices *choices, const char *kind, struct doc *doc, bool pages_first);
/* Adds each name in the list that no choice has. */
void choices_add_strangers(struct choices *choices, const char *kind, const cJSON *names);
void choices_free(struct choices *choices);
unsigned long choices_version(void);
