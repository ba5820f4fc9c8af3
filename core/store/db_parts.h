/* What db.c offers only to the rest of core/store. */
#pragma once

#include "core/store/dbfile.h"

/* This thread's, or NULL. */
sqlite3 *db_connection(void);

/* On the loop: why the store cannot be written now, if it cannot. */
struct dbfault db_hindrance(void);
/*
 * On the loop: whether a write would wait for another connection. False again once it has been
 * seen so for as long as a write waits; a quick write then fails at once.
 */
bool db_is_locked(void);
bool db_in_transaction(void);
/* On the loop: how often the store has been opened. Each time it may be another file. */
int64_t db_openings(void);
/* On a worker: gives it a connection of its own, unless there is that hindrance. */
void db_join(struct dbfault known);
/* Closes that connection, and gives what hindered it. */
struct dbfault db_part(void);
/* Once the store has shown damage, nothing more is written to it. Gives the same fault. */
struct dbfault db_heed(struct dbfault fault);

/* Reads every page of a small store, unless this process has. */
void db_check_once(void);
/* Whether that is still to do, and would take some of a frame. */
bool db_check_is_slow(void);
