/*
 * A job: one turn that needs no screen, such as a coding run. It has a caller of its own, which
 * sees no pages, reads saved documents, and loses its allowances at the end. Any number may run at
 * once. Callbacks come from the loop or from job_cancel, never from job_start or job_resume.
 */
#pragma once

#include "capabilities/call.h"
#include "core/chat/resume.h"
#include "core/chat/turn.h"

struct job;

struct job_setup {
    struct doc *project;  /* NULL for a turn without the coding tools */
    struct doc *persona;  /* NULL for job_persona's choice */
    int64_t conversation; /* to go on in, which then decides both of those; or 0 */
    const char *origin;   /* for the record, such as "run"; must outlive the job */
    const char *model;    /* in place of the persona's, or NULL */
    enum consent consent;
    unsigned allow;
    struct doc *app;   /* as in struct caller; it may go on only in conversations of its own */
    const cJSON *only; /* the same; must outlive the job */
    const struct tools *lent; /* the same */
    struct seat *seat;        /* the same */
    bool may_move;            /* see TURN_WOULD_MOVE */
    bool aside;               /* never the operator's latest conversation; `app` implies it */
    /*
     * For a client that keeps the conversation itself: what comes before the message, which is
     * sent but not stored. Such a conversation cannot be continued. Must outlive the job.
     * The message may be the results of the calls in the last of these, which is then stored too.
     */
    const struct messages *earlier;
    const cJSON *sampling; /* as in struct conversation; the same */

    /* All optional. */
    void (*dry_run)(void *context, const struct prompt *prompt); /* as in turn_setup */
    void (*progressed)(const struct call *call);                 /* as in struct caller */
    void (*changed)(struct job *job);                            /* must not cancel it */
    /* Asked on TURN_WOULD_MOVE and TURN_NEAR_LIMIT. Without it, only the first ends the job. */
    bool (*may_go_on)(struct job *job, const struct turn_result *result);
    void (*ended)(struct job *job); /* may free it */
    void *context;
};

/* Read only. */
struct job {
    struct caller caller; /* first, so that a call of a job leads back to it */
    struct job_setup setup;
    struct conversation *conversation; /* has the persona and the project */
    struct turn *turn;                 /* NULL once it has ended */
    int64_t run;                       /* its record; 0 before the first request */

    struct turn_result result; /* once it has ended; undo_files tells what it changed */

    /* Private. */
    struct turn_setup turn_setup;
    char *model;
};

/*
 * Takes the message. NULL if the job cannot be set up. A refusal for the provider's sake comes as
 * an end with no `run`: TURN_NO_PROVIDER (none, or no key), TURN_NO_FUEL (a cap), TURN_NO_TOOLS.
 */
struct job *job_start(const struct job_setup *setup, struct message *message, struct error *err);
/*
 * Goes on with an interrupted run, coding or not, as resume.h tells. The run decides the project,
 * the persona and the conversation.
 */
struct job *job_resume(const struct job_setup *setup, int64_t run, struct error *err);
/* Ends it now, if it has not ended. */
void job_cancel(struct job *job);
/* The same, as turn_stop is to turn_cancel. */
void job_stop(struct job *job, const char *why);
/* Cancels it without calling `ended`, and takes it off the list. */
void job_free(struct job *job);

struct jobs {
    struct job *const *at;
    size_t count;
};

/* This process's, running or ended, oldest first. Valid until one starts or is freed. */
struct jobs jobs_all(void);
/* `changed` runs when any job starts, changes, ends or is freed. It must do none of those. */
void jobs_observe(loop_fn *changed, void *context);

/* Who works on a project unless a run names another: its own persona, or the starter `programmer`.
 */
struct doc *job_persona(struct doc *project, struct error *err);
/* The latest conversation in the project (with NULL, in none), and of any `persona` given; or 0. */
int64_t job_latest(const struct doc *project, const struct doc *persona);
