/* Two bodies' differences as single changes, each of which a draft can take back. */
#pragma once

#include "core/docs/draft.h"

/* It borrows from both bodies, so a draft's lasts until the document changes. */
struct change_item {
    enum { CHANGED_VALUE, CHANGED_ITEM, CHANGED_ORDER, CHANGED_LINES } kind;
    char *path;                  /* of the field, or of the list */
    const cJSON *before, *after; /* the two values or items; NULL where there is none */
    size_t index; /* an item's place in the new list, or where the lines start in `after` */
    struct buf old_lines, new_lines;
    const char *id; /* an item's, in a list that has keys */
};

struct changes {
    struct change_item *at;
    size_t count, room;
};

/* `before` may be NULL. */
struct changes changes_between(const struct doctype *type, const cJSON *before, const cJSON *after);
/* Since the revision that the draft grew from, so another's conflicting save is not among them. */
struct changes changes_of(struct doc *doc);
void changes_free(struct changes *changes);
/* The two sides in words. */
void changes_describe(const struct change_item *change, struct buf *before, struct buf *after);
bool changes_by_agent(struct doc *doc, const struct change_item *change);
/* As one undoable edit by the operator. */
bool changes_revert(struct doc *doc, const struct change_item *change, struct error *err);
