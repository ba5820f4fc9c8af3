/*
 * The one gate. Every call passes the same steps: is it live, is it allowed, do the arguments
 * fit, what is its consequence; then it runs, and is recorded.
 */
#pragma once

#include "capabilities/call.h"

/* In the refusal of a call whose arguments do not fit. */
#define GATE_BAD_ARGUMENTS "fix the arguments"

/*
 * `arguments` is JSON text, and blank means {}. With `run` 0 the call is recorded as a run of its
 * own. The answer comes once, from the loop: a JSON object, or text that starts with NOT_DONE or
 * FAILED. The caller must outlive the call.
 */
struct call *gate_call(struct caller *caller, int64_t run, const char *tool, const char *arguments,
                       answer_fn *answer, void *context);
/* The same for a tool that no name finds and no policy lists, such as an automation's action. */
struct call *gate_call_unlisted(struct caller *caller, int64_t run, const struct tool *tool,
                                const char *arguments, answer_fn *answer, void *context);
/* Refuses it at once. */
void gate_cancel(struct call *call);

struct holds {
    struct call *const *at;
    size_t count;
};

/* The calls that wait for the operator, oldest first. */
struct holds gate_holds(void);
bool gate_is_held(const struct call *call);
/* What a hold shows, as in holds/shown.h, less any known key. */
cJSON *gate_shown(const struct call *call) ALLOCATES;
/* From now on `changed` runs when one joins or leaves them. It must not answer one itself. */
void gate_observe(loop_fn *changed, void *context);
/* Whether it may be allowed for the conversation: never a save, a grave or a guarded call. */
bool gate_may_allow(const struct call *call);
/*
 * A yes that also covers its caller's later calls of that tool, until the tool is changed. In a
 * project it ends with the run.
 */
void gate_allow(struct call *call);
/* Takes the authenticator's code for a grave call, to which a yes is otherwise a no. */
bool gate_vouch(struct call *call, const char *code, struct error *err);
/* Takes it off the list, for an answer that is on record already. Answer or finish it next. */
void gate_release(struct call *call);
/* On yes, every step is checked again. The reason, which may be NULL, goes to the caller. */
void gate_answer(struct call *call, bool yes, const char *reason);
