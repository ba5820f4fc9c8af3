/* The table `edits`: a row for each write, made before the file changes. */
#pragma once

#include <stdint.h>

#include "core/projects/place.h"

/*
 * A row's `notes` are {tag, folders, added, removed}: see place_tidy for the first two.
 * An undo adds `leaving` before it writes.
 */
enum edit_state {
    EDIT_BEGUN, /* after a crash, the file may or may not have changed */
    EDIT_WRITTEN,
    EDIT_UNDONE,
};

/* Lines. */
struct churn {
    size_t added, removed;
};

/* Compares two files as they are seen. `diff` may be NULL. */
struct churn undo_compare(struct buf *diff, const char *before, const char *after);
/* Records a write durably, makes it, and adds it to the run's events. */
bool undo_write(int64_t run, const struct confine *root, const struct place *place,
                const char *before, const char *after, struct churn *churn, struct error *err);
void undo_event(int64_t run, const char *path, const char *change, struct churn churn);
