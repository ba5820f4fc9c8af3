/*
 * The SQLite connection. Statements do not report failure one by one: inside a transaction the
 * first failure is kept and db_commit returns it, and outside one it goes to db_trouble. It is the
 * loop's; errand.h gives a worker its own.
 */
#pragma once

#include <stdint.h>

#include "core/base/json.h"

#define DB_FILE "levi.db"
/* The key, in the table `state`, of a random number that each restore changes. */
#define DB_LINEAGE "lineage"
/* That number, which is otherwise odd or 0, in a store that has moved; and the key of its folder.
 */
enum { DB_MOVED = 2 };
#define DB_MOVED_TO "moved to"

/*
 * Opens the store, creating or migrating it. One that is damaged, newer or not ours is left as it
 * is. One that cannot be written is opened to be read, and each later write tries again.
 */
bool db_open(struct error *err);
void db_close(void);
/* False, with the reason, if it is known to be open only for reading. */
bool db_writable(struct error *err);

/* Whether it has been restored or moved since it was opened. If so, writes fail until db_reopen. */
bool db_replaced(void);
/* Whether db_open or db_reopen failed only because of world.rehome. It can still be read. */
bool db_is_moved(void);
/* The caller must forget all that it has read. Clears db_trouble. No query may be open. */
bool db_reopen(struct error *err);

struct db_value {
    enum { DB_IS_TEXT, DB_IS_INT, DB_IS_JSON } kind;
    const void *pointer; /* NULL binds NULL */
    int64_t number;
};
#define DB_TEXT(text) ((struct db_value){DB_IS_TEXT, (const char *){text}, 0})
#define DB_JSON(json) ((struct db_value){DB_IS_JSON, (const cJSON *){json}, 0})
#define DB_INT(number) ((struct db_value){DB_IS_INT, NULL, (int64_t)(number)})

struct query {
    struct sqlite3_stmt *statement;
};

/* `sql` must be a literal, since its address is the cache key. Pass a DB_ value for each `?`. */
struct query db_query(const char *sql, ...);
void db_finish(struct query *query);
#define AUTO_QUERY __attribute__((cleanup(db_finish)))

bool db_row(struct query *query);
/* Valid until the next row. NULL for NULL. */
const char *db_text(const struct query *query, int column);
/* Of that text or blob, in bytes. */
size_t db_length(const struct query *query, int column);
int64_t db_int(const struct query *query, int column);
/* The caller owns it. NULL for NULL. */
cJSON *db_json(const struct query *query, int column);

/*
 * Runs a statement, and returns the first column of its first row, or 0. Outside a transaction,
 * this is the only way to write.
 */
int64_t db_run(const char *sql, ...);
/* Runs an INSERT, and returns the new rowid, or 0. Quicker than RETURNING. */
int64_t db_insert(const char *sql, ...);
/*
 * For a process that may record hundreds of turns a second. Its WAL grows longer between the syncs
 * that fold it in, and is folded in when the store is closed.
 */
void db_expect_bursts(void);
/* Empties the cache of pages. */
void db_release(void);
/* The size of a text in a row, found without reading it; or 0. */
size_t db_bytes(const char *table, const char *column, int64_t rowid);
/* A number in the table `state`, or 0. */
int64_t db_state(const char *key);

enum durability {
    DB_QUICK,   /* survives the process being killed */
    DB_DURABLE, /* survives the power failing */
};

/* Transactions nest: the outermost decides, and rolling back an inner one dooms it. */
void db_begin(enum durability durability);
bool db_commit(struct error *err);
/* Commits if `ok`, and otherwise rolls back, keeping the message in `err`. */
bool db_end(bool ok, struct error *err);

/* Has grown if anyone may have written since the last call. */
int64_t db_changes(void);

/* The latest failure that no caller was told about, or NULL. Reading it clears it. */
const char *db_trouble(void);
/* False while a failure is waiting to be reported, either way. */
bool db_well(void);
/* `noted` runs when db_trouble has something new. It must not use the store itself. */
void db_on_trouble(void (*noted)(void));
/* For a failure in the background, which has no caller to tell. */
void db_note_trouble(const char *message);

/* Runs SQLite's own check of every page. */
bool db_verify(struct error *err);
