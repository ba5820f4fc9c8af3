/* What the three parts of draft.h share: draft.c edits, follow.c merges, and recover.c journals. */
#pragma once

#include "core/docs/draft.h"
#include "core/docs/timeline.h"

/* In place of a revision that a restore took away. The journal then holds its body, as `was`. */
enum { REVISION_LOST = -1 };

struct draft {
    long base_revision;
    cJSON *base; /* the saved body that it grew from, or NULL. It may be the very `doc->saved` */
    struct timeline timeline; /* of {body, trusted} */
    cJSON *body;              /* in the timeline; NULL when the document does not exist */
    cJSON *trusted;           /* likewise; NULL when it equals `body` */
    cJSON *rival;             /* the trusted body under a conflicting save; made on demand */
    bool changed;
    enum { AUTHORITY_UNKNOWN, AUTHORITY_SAME, AUTHORITY_DIFFERS } authority; /* of the two bodies */
    unsigned long by_hand;
    char *typing;      /* the path being typed into */
    bool changed_else; /* while typing: whether any other field differs from `base` */
};

struct draft *draft_open(struct doc *doc) ALLOCATES;
/* Every document that has been opened so. Valid until another is. */
struct docs drafts_opened(void);
/* Takes `base`, unless that is the saved body itself. */
void draft_set_base(struct doc *doc, cJSON *base);
/* Sets both bodies, as an undoable step or not, and borrows neither. */
void draft_adopt(struct doc *doc, const cJSON *body, const cJSON *trusted, bool step);
/* Takes up a change to the timeline. */
void draft_renew(struct doc *doc);
/* Tells the journal and the observers of a change. */
void draft_announce(struct doc *doc, bool typed);
/* Has the draft journalled soon. */
void draft_journal(struct doc *doc);
