/* Whether a reply meets a trial's expectations. */
#pragma once

#include "core/base/pattern.h"
#include "core/chat/conversation.h"

/* What a turn came to. */
struct outcome {
    struct buf text; /* all that the model said */
    size_t answer;   /* where in that its last message starts */
    cJSON *calls;    /* an array of the tools that it called */
    long tokens;     /* that it wrote */
};

/* Of the messages from `first` on. */
struct outcome outcome_of(struct conversation *conversation, size_t first);
void outcome_free(struct outcome *outcome);
#define AUTO_OUTCOME __attribute__((cleanup(outcome_free)))

/* Whether the expectations themselves make sense. `expect` may be NULL. */
bool verdict_check(const cJSON *expect, struct error *err);

/* In rising order of how much each outweighs the others. */
enum verdict { VERDICT_PASS, VERDICT_FAIL, VERDICT_ERROR };
extern const char *const verdict_names[];

/* Looks for one thing that a trial names. On PATTERN_FAILED, that name is put after the message. */
typedef enum pattern_result finder_fn(const char *wanted, const struct outcome *outcome,
                                      struct error *err);

/* Checks all but `judge`, appending to `why` each that does not hold. Only the caller knows the
 * tools. */
enum verdict verdict_of(const cJSON *expect, const struct outcome *outcome, finder_fn *find_call,
                        struct buf *why);

/* The message that asks a model to decide a trial's `judge`, and the reading of its reply. */
struct message *verdict_question(const cJSON *trial, const struct outcome *outcome) ALLOCATES;
enum verdict verdict_from_judge(const char *reply, struct buf *why);
