/* A local chat's messages in memory, for a reader. */
#pragma once

#include "core/chats/scan.h"

struct loaded_message {
    enum said_kind kind;
    char *tool, *text; /* a long text is cut to what lies around its hit, and says so */
    bool hit;
    size_t hit_at;
};

struct loaded {
    struct scan *scan; /* the query, the keys, and the flag that cancels */
    struct chatlog log;
    VEC(struct loaded_message) messages;
    size_t bytes, hits, skipped;
    bool partial;     /* too large to hold: this is its start, or the stretch with the first hit */
    struct error err; /* empty unless it could not be read */
};

/* Call it from the loop; it reads no file. */
struct loaded *loaded_new(const struct chatlog *log, const char *query) ALLOCATES;
/* Suits a worker. */
void loaded_read(struct loaded *loaded);
void loaded_free(struct loaded *loaded);
