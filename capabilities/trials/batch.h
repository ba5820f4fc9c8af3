/*
 * Running every trial against every variant, several at once. Turns run as shipped, and their
 * tool calls get canned answers: nothing here reaches the gate, so no tool ever runs.
 */
#pragma once

#include "capabilities/caller.h"
#include "core/chat/turn.h"
#include "core/trials/tally.h"
#include "core/trials/verdict.h"

enum {
    BATCH_CONCURRENCY = 8,
    BATCH_ROUNDS = 5, /* with fewer than four, no difference can be significant */
    BATCH_MOST_ATTEMPTS = 100000,
};

/* One thing to try them on. Its strings are its own. */
struct variant {
    char *label;
    struct doc *persona;
    struct view view;
    char *model; /* in place of the persona's, or NULL */
    char *off_rule;
    long rule_tokens;         /* what that rule costs */
    uint64_t fingerprint;     /* of what it told the model when the batch began */
    unsigned long checked_at; /* the documents' and tools' versions, when that last held */
};

struct attempt {
    struct toolbox toolbox;
    struct batch *batch;
    const cJSON *entry; /* as from trials_of */
    struct variant *variant;
    enum { ATTEMPT_WAITING, ATTEMPT_RUNNING, ATTEMPT_DONE, ATTEMPT_SKIPPED } state;
    enum verdict verdict;
    struct buf why;
    bool judged;                       /* by a model */
    struct conversation *conversation; /* once it has started */
    size_t first_reply;
    int64_t run;        /* its record, once its turn has ended */
    struct usage usage; /* the judge's too */
    int64_t started, first_word_ms, total_ms;

    struct turn *turn;
    struct conversation *hearing; /* the judge's */
    struct {
        struct timer timer;
        char *text;
        bool refused;
        answer_fn *answer;
        void *context;
    } canned;
};

/* Fill in the first part, and zero the rest. It must stay where it is until it is freed. */
struct batch {
    cJSON *trials; /* as from trials_of */
    VEC(struct variant) variants;
    size_t repeat, concurrency;
    const char *caller; /* for the record */
    struct doc *judge;  /* whose saved model judges; NULL for the first variant's persona */
    loop_fn *changed;   /* optional; must not cancel or free the batch */
    void *context;

    struct attempt *attempts;
    struct tally *tallies;
    size_t count, next, running, finished;
    double level; /* that a p must be below, with so many comparisons */
    bool done;
};

void batch_add_variant(struct batch *batch, const char *label, struct doc *persona,
                       struct view view, const char *model);
/* Adds the persona, and then the same without each of its rules in turn. */
void batch_add_ablations(struct batch *batch, struct doc *persona, struct view view);
/* The fewest requests that it takes to pass; each tool call adds one. */
size_t batch_requests(const struct batch *batch);

bool batch_start(struct batch *batch, struct error *err);
/* What had not finished counts for nothing. */
void batch_cancel(struct batch *batch);
void batch_free(struct batch *batch);

struct attempt *batch_attempt(const struct batch *batch, size_t trial, size_t variant,
                              size_t round);
struct tally batch_tally(const struct batch *batch, size_t trial, size_t variant);
/* How a variant compares with the first. */
enum change batch_change(const struct batch *batch, size_t trial, size_t variant);
/* The first round that ended worst, of those that have ended; 0 if none has. */
size_t batch_worst_round(const struct batch *batch, size_t trial, size_t variant);
struct usage batch_usage(const struct batch *batch);
/* The trial that speaks most against a variant, compared with the first. */
size_t batch_worst_trial(const struct batch *batch, size_t variant);
/* Whether a variant would now tell the model something else than it did. */
bool batch_is_stale(const struct batch *batch);
