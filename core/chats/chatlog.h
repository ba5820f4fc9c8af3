/*
 * A transcript that another program left on this machine. It is only ever read. Nothing here needs
 * the loop or the store, so all of it suits a worker.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "core/base/json.h"

enum said_kind {
    SAID_USER,
    SAID_ASSISTANT,
    SAID_THOUGHT,
    SAID_CALL,
    SAID_RESULT,
    SAID_CONTEXT, /* what the program put in by itself */
};
extern const char *const said_kinds[];

struct said {
    enum said_kind kind;
    const char *tool; /* of a call; otherwise "" */
    const char *text;
    const char *words; /* to search: the text, without the names of a call's arguments */
};

/* A later source of a title gives way only to one as good. */
enum chatlog_title { TITLE_NONE, TITLE_FIRST_WORDS, TITLE_GENERATED, TITLE_CHOSEN };

struct chatlog {
    const struct chatlog_format *format;
    char *path, *id;
    char *title, *folder; /* one line each; NULL until they are read */
    enum chatlog_title title_from;
    char *excerpt; /* around a search's hit, or NULL */
    int64_t time;  /* of the last change, in milliseconds since 1970 */
    int64_t size;
    bool archived, subagent;
};

struct chatlog chatlog_copy(const struct chatlog *log);
void chatlog_free(struct chatlog *log);
/* The start of a text on one line. */
char *chatlog_line(const char *text) ALLOCATES;

/* One pass over a transcript, which also fills in its title and folder. Only `log` is required. */
struct chatlog_pass {
    struct chatlog *log;
    const cJSON *keys; /* from secrets_known; scrubbed before anything else sees the text */
    const atomic_bool *cancelled;
    /* The message is borrowed. False ends the pass. */
    bool (*visit)(void *context, const struct said *said);
    /* False passes over a line without parsing it. A NUL follows the bytes. */
    bool (*wants)(void *context, const char *line, size_t length);
    void *context;
    int64_t from, most; /* bytes of the file; 0 is no limit. Past 0, the first line is dropped */

    size_t skipped; /* lines that were unknown, half-written or too large */
    bool ended;
};

/* False when the file cannot be read, or is not a regular one. */
bool chatlog_read(struct chatlog_pass *pass, struct error *err);
/* Takes one line, as chatlog_read does with each. */
void chatlog_take(struct chatlog_pass *pass, const char *line, size_t length);

struct chatlog_format {
    const char *name;  /* such as "claude" */
    const char *title; /* such as "Claude Code" */
    /* False when the record is not one that it knows. */
    bool (*take)(struct chatlog_pass *pass, const cJSON *record);
};
extern const struct chatlog_format claude_format, codex_format;
