/* Opening the store's file: creating it, choosing its journal and migrating it. */
#pragma once

#include "core/store/dbfile.h"

/* How long to wait for another process's lock. */
enum { CONNECTION_BUSY_MS = 10000 };

/*
 * With no fault, *db can be written. With one, *db is NULL, or else can only be read, as the
 * store was at this moment. This process must have no other connection to the file.
 */
struct dbfault connection_open(const char *path, sqlite3 **db);
/* One more connection to a store that this process has open. With a fault, *db is NULL. */
struct dbfault connection_join(const char *path, sqlite3 **db);
/* Brings a store to the latest format. */
struct dbfault connection_migrate(sqlite3 *db);
