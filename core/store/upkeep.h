/* The store's chores, which a process that others wait on does off its loop. */
#pragma once

#include <sqlite3.h>

/* Has the WAL folded into the main file whenever it has grown by about this many pages. */
void upkeep_fold_every(sqlite3 *db, int pages);
/* The same for an errand's connection, which does it itself. */
void upkeep_fold_after(sqlite3 *db, int pages);
/* For when a save is likely: makes the check for damage that would otherwise delay it. */
void upkeep_check_ahead(void);
