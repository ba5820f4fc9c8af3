#include "capabilities/guards.h"

#include "capabilities/authenticator/authenticator.h"
#include "capabilities/gate.h"
#include "core/base/text.h"

/* In the order of their bits. */
static const struct {
    const char *word, *meaning;
} guards[] = {
    {"authority", "an agent's change to authority"},
    {"private", "a private address"},
    {"secrets", "reading a secret"},
    {"unconfined", "an unconfined command"},
    {NULL, "a new command or address"},
};

bool guards_parse(const char *words, unsigned *out, struct error *err)
{
    AUTO_FREE char *copy = xstrdup(words);
    char *rest = NULL;
    for (char *word = strtok_r(copy, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
        size_t i = 0;
        while (guards[i].word && !text_same(guards[i].word, word))
            i++;
        if (!guards[i].word)
            return fail(err, "--allow takes authority, private, secrets or unconfined, not \"%s\"",
                        word);
        *out |= 1U << i;
    }
    return true;
}

unsigned guards_of(const struct call *call)
{
    return call->hold.guards | (call->hold.authority.length ? GUARD_AUTHORITY : 0);
}

const char *guard_meaning(unsigned guard)
{
    return guards[__builtin_ctz(guard)].meaning;
}

const char *guard_word(unsigned guard)
{
    return guards[__builtin_ctz(guard)].word;
}

unsigned guard_foremost(unsigned several)
{
    return several & GUARD_IN_PERSON ? GUARD_IN_PERSON : several & -several;
}

const char *guards_standing_answer(const struct call *call)
{
    const struct caller *caller = call->caller;
    if (call->consequence == GRAVE)
        return NULL;
    if (guards_of(call))
        return guards_of(call) & ~caller->allow ? NULL : "--allow";
    if (caller->consent == CONSENT_GIVEN)
        return "--yes";
    return gate_may_allow(call) && json_find(caller->allowances, call->allowance) ? "allowance"
                                                                                  : NULL;
}

bool guards_may_ask(const struct call *call, struct error *err)
{
    const char *summary = buf_text(&call->hold.summary);
    enum consent consent = call->caller->consent;
    if (call->consequence == GRAVE && !authenticator_enrolled(err))
        return fail_in(err, "%s is grave and needs an authenticator", call->tool->name);
    if (consent == CONSENT_ASK)
        return true;
    if (call->consequence == GRAVE)
        return fail(err,
                    "to %s needs the operator's authenticator code, which no option gives; run "
                    "this on a terminal without --yes, or in the HUD",
                    summary);
    unsigned left = guards_of(call) & ~call->caller->allow;
    if (!left)
        return fail(err, "to %s needs the operator's yes, and there is nobody to ask; pass --yes",
                    summary);
    unsigned guard = guard_foremost(left);
    const char *word = guard_word(guard);
    return fail(err,
                "to %s needs the operator's yes, and --yes does not cover %s; run this on a "
                "terminal without it and answer there%s%s",
                summary, guard_meaning(guard), word ? ", or pass --allow " : "", word ? word : "");
}
