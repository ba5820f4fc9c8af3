/* Reading the record of runs: one, or a page of them under a filter. core/chat/run.h writes it. */
#pragma once

#include "core/base/json.h"
#include "core/chat/message.h"

/* The callers that the record knows by name. The last two are followed by a document's. */
#define RUN_BY_SERVE "serve"
#define RUN_BY_AUTOMATION "automation:"
#define RUN_BY_WATCH "watch:"

enum run_kind { RUN_TURN, RUN_TRIAL, RUN_CODING, RUN_CALL, RUN_SERVED, RUN_FIRING, RUN_KINDS };
enum run_status { RUN_RUNNING, RUN_DONE, RUN_FAILED, RUN_CANCELLED, RUN_INTERRUPTED, RUN_STATUSES };
/* Each ends in NULL. */
extern const char *const run_kind_names[], *const run_status_names[];

struct run_row {
    int64_t id, conversation;
    enum run_kind kind;
    enum run_status status; /* interrupted, if its process ended before it did */
    bool ours;              /* this process is running it */
    int64_t started, ended; /* `ended` is 0 while it runs; if interrupted, its last sign of life */
    struct usage usage;     /* so far, as the caps count it */
    /* Never NULL, but may be empty. The persona's name is the one that it had then. */
    const char *title, *caller, *persona, *provider, *model, *project;
    const char *behalf; /* whom it was for, such as "app shop" or "automation nightly" */
    char *texts;        /* holds those */
};

/* On success, free it with run_row_free. */
bool runs_get(int64_t id, struct run_row *out, struct error *err);
void run_row_free(struct run_row *row);
#define AUTO_RUN_ROW __attribute__((cleanup(run_row_free)))
cJSON *run_row_json(const struct run_row *row) ALLOCATES;

/* NULL or empty lets all through. Names are exact. */
struct runs_filter {
    const char *persona, *model, *status, *kind, *project;
    const char *words; /* each is somewhere in the title, persona, model or behalf, in any case */
    const char *app;   /* the id of the one for which it is a served turn or coding run */
};
/* Refuses an unknown status or kind, and names the known ones. */
bool runs_filter_check(const struct runs_filter *filter, struct error *err);

/* All zeros starts at the newest. */
struct runs_page {
    VEC(struct run_row) rows;   /* newest first */
    int64_t before;             /* only runs with a lower id are still to be read; 0 for all */
    bool complete;              /* there are no more */
    struct runs_groups *groups; /* private: its place in the index, once matches are far apart */
};

/*
 * Adds rows until the page has `wanted`, or is complete. After a millisecond or two of looking it
 * gives up and returns true: call it again. Only a search for words or an app may have to look at
 * every run.
 */
bool runs_read(struct runs_page *page, const struct runs_filter *filter, size_t wanted);
/* Leaves it all zeros. */
void runs_page_free(struct runs_page *page);
#define AUTO_RUNS_PAGE __attribute__((cleanup(runs_page_free)))

/*
 * Adds to `choices` a slice of what there is to filter by: {status, kind, project, model, persona},
 * each an array of names. True if there is more. *reached starts as NULL, and the caller frees it.
 */
bool runs_choices(cJSON *choices, char **reached);

/* Among the runs with this project's id, and unless that is 0, in this conversation. 0 for none. */
int64_t runs_last_to_write(const char *project, int64_t conversation, int64_t before);
bool runs_any_after(const char *project, int64_t conversation, int64_t run);

/* Grows with each purge, which may take text out of any title or timeline. */
int64_t runs_purges(void);

/* Appends how long it took or has taken, such as "340ms", "4.2s" or "3m 07s". */
void run_put_duration(struct buf *out, const struct run_row *row);
void runs_put_ms(struct buf *out, int64_t ms);
/* From a tool's result, how a command failed, such as "exit 2". The caller frees it. NULL unless
 * one did. */
char *runs_failure(const cJSON *result);
/* Sets `unpriced`, and `usd` unless none of it is known. */
void cost_to_json(cJSON *object, struct usage cost);
