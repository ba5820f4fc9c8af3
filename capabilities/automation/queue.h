/* The writing of firings: each event is claimed, queued, taken and ended in the store. */
#pragma once

#include "capabilities/automation/firings.h"

enum { QUEUE_LIMIT = 100, EVENT_LIMIT = 256 << 10 };

struct event {
    const char *by;        /* a trigger's type, or "hand" */
    const char *key;       /* the same in every process that sees it; NULL if only one does */
    const cJSON *data;     /* may be NULL */
    int64_t cause;         /* the run that led to it, or 0 */
    int64_t since;         /* a claim on the key from before this time was for another event */
    bool guessed;          /* `cause` may have had nothing to do with it */
    bool paced;            /* it comes on a schedule, so it is no storm */
    bool here;             /* no other process may run it */
    const struct doc *app; /* that sent it, if no run did */
};

enum admission { QUEUED, SEEN_BEFORE, CUT_OFF, NOT_STORED };

/* The last two explain themselves. *firing, if given, is set for the others. */
enum admission queue_add(struct doc *automation, struct event event, int64_t *firing,
                         struct error *err);

/* Makes it this process's, with a new run, unless another was first or is running one. */
int64_t queue_take(int64_t firing, struct doc *automation, const char *caller, cJSON **event);
/* Ends its run too. `why` may be NULL. */
void queue_end(int64_t firing, const char *status, const char *why);

/* The run of its firing that goes on, or ended in the last `ms`, if that called a tool; or 0. */
int64_t queue_suspect(const struct doc *automation, int64_t ms);
/* After the clock is set back: lets the keys of what now lies ahead be claimed again. */
void queue_forget_future(const struct doc *automation, int64_t now);
/* Deletes the history of automations that no longer exist. */
void queue_forget_deleted(void);

/* Tells observers and other processes, once, from the loop. */
void queue_changed(void);
/* The same now, if there is anything to tell, for a process that may be about to end. */
void queue_flush(void);
