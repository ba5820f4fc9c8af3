/* A turn that a request starts and that may outlive it: its place in the pool, and its job. */
#pragma once

#include "capabilities/job.h"
#include "capabilities/pool.h"
#include "cli/serve/visit.h"

/* Embed it first in an allocation of its own. It is the context of its job. */
struct app_turn {
    struct job_setup setup;
    struct visit *visit; /* that waits for it, or NULL. If its client leaves, the turn is closed */
    struct job *job;     /* NULL until it has had a seat */
    struct seat seat;
    loop_fn *release; /* optional: frees what its owner added */

    /* Private. */
    struct message *message;
    int64_t key; /* of its latest visit */
};

/* The HTTP status for a turn that ended so. */
int turns_status(enum turn_outcome outcome);

/* Accepts a NULL persona. */
bool turns_granted(struct doc *app, const struct doc *persona);
/* Who such a turn will call its tools as, for asking the policy beforehand. */
struct caller turns_caller(struct doc *app, struct doc *persona);
/* A stored conversation of this app, with a persona that it is still granted. Otherwise NULL. */
struct conversation *turns_conversation(struct doc *app, int64_t id);
/*
 * Fills in the setup's app, persona and conversation from the request's body, and with `coding`
 * its project. On failure it has answered the visit.
 */
bool turns_choose(struct visit *visit, struct job_setup *setup, bool coding);

/* Queues for a seat in the name of the visit's app. On failure it has answered the visit. */
bool turns_enter(struct visit *visit, struct seat *seat, loop_fn *seated, void *context);

/* The digest of a route whose handler calls turns_open. */
void *turns_read(const cJSON *body);
void turns_drop(void *digest);
/* Takes the turn, and starts it with the body's message once it has a seat; or answers why not. */
void turns_open(struct app_turn *turn, struct visit *visit);
/* Has the visit wait while the turn queues for a seat. If it cannot, that is the visit's answer. */
bool turns_queue(struct app_turn *turn, struct visit *visit, loop_fn *seated);
/* The visit that waits, which the caller must now answer. */
struct visit *turns_take_visit(struct app_turn *turn);
/* For a job that has ended: if that was not well, tells its record and any visit why. */
void turns_explain(struct app_turn *turn);
/* Cancels it, and tells its record why. The job's `ended` is called, and must close it. */
void turns_stop(struct app_turn *turn, const char *why);
/* Stops those that have outlived both their visit and its key. */
void turns_review(void);
/* Cancels what is left of it without answering, and frees it. */
void turns_close(struct app_turn *turn);
