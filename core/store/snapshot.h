/* A copy of a store, made under a temporary name. For backup.c and restore.c. */
#pragma once

#include "core/store/dbfile.h"

/* All zeros is none. */
struct snapshot {
    char *path;
    sqlite3 *db;
};

/* Copies `source` to a new 0600 file beside `near`, and checks the copy. It has no WAL. */
struct dbfault snapshot_take(struct snapshot *snapshot, sqlite3 *source, const char *near);
/* Closes it and renames it to `path`, durably. */
struct dbfault snapshot_publish(struct snapshot *snapshot, const char *path);
/* Deletes it, unless it was published. */
void snapshot_drop(struct snapshot *snapshot);
#define AUTO_SNAPSHOT __attribute__((cleanup(snapshot_drop)))

/* Copies what is left of a backup, and ends it. */
struct dbfault snapshot_pour(sqlite3_backup *backup, sqlite3 *into);
/* Whether `path` is one of the store's own files, by any name. */
bool snapshot_is_store(const char *path);
