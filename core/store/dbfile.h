/* What the store and its backups share as SQLite files: telling them apart, and their faults. */
#pragma once

#include <sqlite3.h>
#include <stdint.h>

#include "core/base/error.h"

/* "levi", in the header of every store. */
enum { DBFILE_APPLICATION = 0x6c657669 };

/* All zeros is none. */
struct dbfault {
    enum {
        DBFAULT_NONE,
        /* Of what the file holds. */
        DBFAULT_DAMAGED,
        DBFAULT_NEWER,
        DBFAULT_FOREIGN,
        DBFAULT_MOVED,
        /* Of its circumstances, which may pass. */
        DBFAULT_NO_ROOM,
        DBFAULT_READ_ONLY,
        DBFAULT_BUSY,
        DBFAULT_OTHER,
    } kind;
    char reason[256]; /* "is damaged" for the first four; "the disk is full" for the rest */
};

static inline bool dbfault_is_lasting(struct dbfault fault)
{
    return fault.kind != DBFAULT_NONE && fault.kind < DBFAULT_NO_ROOM;
}

struct dbfault dbfault_other(const char *format, ...) PRINTF(1, 2);
struct dbfault dbfault_of_errno(int number);
/* For what the last call on `db` returned. */
struct dbfault dbfault_of(sqlite3 *db, int status);
struct dbfault dbfault_of_format(int64_t format);
/* Says what is wrong with the store at `path`, and what to do. Yields false if anything is. */
bool dbfault_explain(struct dbfault fault, const char *path, struct error *err);

struct dbheader {
    bool empty, ours, wal;
    int64_t format; /* the WAL may hold a later one */
};

/* Closing `fd` will drop every lock that this process has on the file, SQLite's too. */
struct dbfault dbfile_header(int fd, const char *path, struct dbheader *header);
/* The size of the file beside `path` that ends in `suffix`, or -1. */
int64_t dbfile_size(const char *path, const char *suffix);

/* Even on failure, the caller closes *db. Neither creates the file. */
struct dbfault dbfile_open(const char *path, sqlite3 **db);
/* For reading without writing a byte anywhere, and so without locks. */
struct dbfault dbfile_peek(const char *path, sqlite3 **db);
void dbfile_close(sqlite3 **db);
#define AUTO_DBFILE __attribute__((cleanup(dbfile_close)))

struct dbfault dbfile_run(sqlite3 *db, const char *sql);
/* The first column of the first row, or 0. */
struct dbfault dbfile_number(sqlite3 *db, const char *sql, int64_t *number);

/* Whether it is a store that we can read. Format 0 is a file that holds nothing yet. */
struct dbfault dbfile_judge(sqlite3 *db, int64_t *format);
/* Reads every page. Being `thorough` also compares each index with its table. */
struct dbfault dbfile_verify(sqlite3 *db, bool thorough);
