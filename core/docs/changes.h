/* A draft's differences from what is saved, as single changes that can each be taken back. */
#pragma once

#include "core/docs/draft.h"

/* It borrows from the draft, so it lasts until the document changes. */
struct change_item {
    enum { CHANGED_VALUE, CHANGED_ITEM, CHANGED_ORDER, CHANGED_LINES } kind;
    char *path;                  /* of the field, or of the list */
    const cJSON *before, *after; /* the two values or items; NULL where there is none */
    size_t index;                /* where an item stood; or where the lines start in `after` */
    struct buf old_lines, new_lines;
};

struct changes {
    struct change_item *at;
    size_t count, room;
};

struct changes changes_of(struct doc *doc);
void changes_free(struct changes *changes);
/* The two sides in words. */
void changes_describe(const struct change_item *change, struct buf *before, struct buf *after);
/* As one undoable edit by the operator. */
bool changes_revert(struct doc *doc, const struct change_item *change, struct error *err);
