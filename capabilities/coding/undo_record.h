/* The table `edits`: a row for each write, made before the file changes, or for a series of them.
 */
#pragma once

#include <stdint.h>

#include "core/base/id.h"
#include "core/projects/place.h"
#include "core/projects/plain.h"

/*
 * A row's `notes` are {tag, folders, added, removed}: see place_tidy for the first two.
 * An undo adds `leaving` before it writes. Its `before` and `after` have keys masked.
 */
enum edit_state {
    EDIT_BEGUN, /* after a crash, the file may or may not have changed */
    EDIT_WRITTEN,
    EDIT_UNDONE,
};

/* One write. */
struct edit {
    int64_t run;
    const struct confine *root;
    const struct place *place;
    struct churn churn;
    int64_t row;
    char tag[ID_SIZE];
};

/* The root and the place must outlast it. */
struct edit edit_new(int64_t run, const struct confine *root, const struct place *place);
/* On a worker: records the write durably, and puts `bytes` in a spare file. */
bool edit_prepare(struct edit *edit, const char *before, const char *after, const char *bytes,
                  struct error *err);
/* On the loop: puts that in the file's place, and adds it to the run's events. */
bool edit_commit(const struct edit *edit, struct error *err);
/* On a worker, after a commit. */
void edit_settle(const struct edit *edit);
/* On a worker: clears away one that was not committed, however far it got. */
void edit_abandon(struct edit *edit);
/* On the loop, around that: in between, it is not counted among the run's writes. */
void edit_disown(const struct edit *edit);
void edit_forget(const struct edit *edit);

void undo_event(int64_t run, const char *path, const char *change, struct churn churn);
