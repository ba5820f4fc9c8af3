/*
 * The files of a project that git would show, in a stable order: a folder's files by name, then its
 * folders. It enters no symbolic link, no `.git`, and none of levi's own folders.
 */
#pragma once

#include <stdatomic.h>

#include "core/projects/confine.h"
#include "core/projects/glob.h"

/* All zeros, then walk_plan. It must outlast its walk. */
struct walk_plan {
    struct confine root;
    struct place start; /* a file or a folder; it counts even if it is ignored */
    struct globs globs;
    size_t depth; /* how many levels to show; 0 for all */
    atomic_bool stop;
};

bool walk_plan(struct walk_plan *plan, const char *folder, const char *path, const char *glob,
               struct error *err);
void walk_plan_free(struct walk_plan *plan);

enum entry_kind { ENTRY_FILE, ENTRY_LINK, ENTRY_FOLDER /* only at the plan's depth */ };

struct walk_entry {
    char *path;       /* from the project's root, as the system spells it */
    const char *name; /* the end of `path` */
    enum entry_kind kind;
};

/* Some entries of one folder. All zeros is empty. */
struct walk_batch {
    VEC(struct walk_entry) entries;
    int folder; /* open, unless there are no entries */
};
void batch_clear(struct walk_batch *batch);

/* These read the disk, so they are for a worker, and for one thread at a time. */
struct walk *walk_open(const struct walk_plan *plan) ALLOCATES;
/* Fills an empty batch. False at the end, or once the plan says to stop. */
bool walk_next(struct walk *walk, struct walk_batch *batch);
/* How many folders could not be read, since this was last asked. */
size_t walk_take_unreadable(struct walk *walk);
/* Accepts NULL. */
void walk_close(struct walk *walk);
