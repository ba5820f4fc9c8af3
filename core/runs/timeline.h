/* What happened in one run, in order, and in the words that the tab and the command line share. */
#pragma once

#include "core/runs/runs.h"

enum timeline_kind {
    TIMELINE_REQUEST,
    TIMELINE_REPLY,
    TIMELINE_CALL,
    TIMELINE_HOLD,
    TIMELINE_ANSWER, /* to a hold, and who gave it */
    TIMELINE_OUTPUT, /* a batch of a command's; it may start or end within a line */
    TIMELINE_FILE,
    TIMELINE_RESULT,
    TIMELINE_VERDICT, /* of a trial */
    TIMELINE_RESUME,  /* after an interruption */
    TIMELINE_FIRED,   /* what set off an automation */
    TIMELINE_STEP,    /* one of its actions begins */
    TIMELINE_NOTE,    /* anything else worth a line: {text, bad, detail} */
    TIMELINE_KINDS,
};
extern const char *const timeline_kind_names[];

struct timeline_entry {
    int64_t id, time; /* the id is its event's */
    enum timeline_kind kind;
    bool bad;      /* a failure, a refusal or a no */
    char *summary; /* one short line, to follow the kind's name. Not yet made harmless */
    cJSON *facts;  /* the event, less its long text; for a file: path, change, added, removed */
    bool is_long;  /* its event, or its reply, is slow to read */
};

/* Start with {.run = id}. Entries never change, and are only added. */
struct run_timeline {
    int64_t run;
    VEC(struct timeline_entry) entries;
    int64_t after; /* the last event read */
    bool has_long_hold;
};

/* Adds a slice of what is new. True if there may be more already: call it again. */
bool timeline_read(struct run_timeline *timeline);
void timeline_free(struct run_timeline *timeline);
#define AUTO_TIMELINE __attribute__((cleanup(timeline_free)))

/*
 * Reads an entry's whole text: a system prompt, a reply, arguments, what a hold showed, output or
 * a result. Empty if it has none. Sets *is_diff, unless that is NULL, if it ends in a diff.
 */
char *timeline_detail(const struct timeline_entry *entry, bool *is_diff) ALLOCATES;
/* Whether reading and laying out that text, or a file's diff, is work for an errand. */
bool timeline_is_long(const struct run_timeline *timeline, const struct timeline_entry *entry);
/* Adds a note to a run's timeline. */
void timeline_note(int64_t run, bool bad, const char *format, ...) PRINTF(3, 4);

/* The whole text of a run's latest reply or note. The caller frees it. NULL without one. */
char *timeline_last(int64_t run, enum timeline_kind kind);

/* Its id, time, kind and summary. */
cJSON *timeline_entry_outline(const struct timeline_entry *entry) ALLOCATES;
/* The same, with its facts and its detail. */
cJSON *timeline_entry_json(const struct timeline_entry *entry) ALLOCATES;
