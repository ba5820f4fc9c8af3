#include "cli/consent.h"

#include "capabilities/gate.h"
#include "capabilities/guards.h"
#include "cli/output.h"
#include "core/base/text.h"

static void describe(const struct call *call)
{
    const struct hold *hold = &call->hold;
    AUTO_FREE char *arguments = hold->complete ? xstrdup("") : json_pretty(call->arguments);
    const struct doc *project = call->caller->view.project;
    output_note("%s%s%s wants to %s:\n%s%s%s", caller_name(call->caller), project ? " in " : "",
                project ? project->name : "", buf_text(&hold->summary), buf_text(&hold->detail),
                hold->detail.length && !hold->complete ? "\n" : "",
                hold->diff.length ? hold->diff.data : arguments);
    if (hold->authority.length)
        output_note("An agent changed authority:\n%s", hold->authority.data);
    for (unsigned guard = GUARD_AUTHORITY; guard <= GUARD_IN_PERSON; guard <<= 1)
        if (hold->guards & guard)
            output_note("Take care: this involves %s.", guard_meaning(guard));
}

static bool take_code(struct call *call, struct buf *reason)
{
    enum { TRIES = 3 };
    struct error err;
    for (int i = 0; i < TRIES; i++) {
        AUTO_BUF struct buf code = {0};
        if (i)
            output_error(STATUS_FAILED, "%s", err.text);
        output_ask("This is grave. Enter alone refuses. Your authenticator's code: ", &code);
        if (!code.length || gate_vouch(call, code.data, &err))
            return code.length;
    }
    buf_put(reason, err.text);
    return false;
}

static void ask_about_oldest(void *context)
{
    if (!gate_holds().count)
        return;
    struct call *call = gate_holds().at[0];
    describe(call);
    bool lasting = gate_may_allow(call) && call->caller->conversation;
    const char *shared = call->tool->executor->allowance;
    AUTO_FREE char *question =
        !lasting
            ? xstrdup("Allow it? [y/N, or type a reason] ")
            : xformat("Allow it? [y/N, a for %s%sthis %s, or type a reason] ", shared ? shared : "",
                      shared ? " in " : "", call->caller->view.project ? "run" : "conversation");
    AUTO_BUF struct buf reason = {0};
    bool yes =
        (call->consequence != GRAVE || take_code(call, &reason)) && output_ask(question, &reason);
    if (lasting && (text_same(reason.data, "a") || text_same(reason.data, "A")))
        gate_allow(call);
    else
        gate_answer(call, yes, reason.data);
}

static void holds_changed(void *context)
{
    static struct timer soon;
    timer_start(&soon, 0, ask_about_oldest, NULL);
}

void consent_by_options(struct caller *caller, const struct arguments *arguments)
{
    caller->consent = arguments->yes ? CONSENT_GIVEN : CONSENT_NOBODY;
    if (arguments->allow)
        guards_parse(arguments->allow, &caller->allow, NULL);
}

void consent_for(struct caller *caller, const struct arguments *arguments)
{
    consent_by_options(caller, arguments);
    if (arguments->yes || !output_can_ask())
        return;
    gate_observe(holds_changed, NULL);
    caller->consent = CONSENT_ASK;
}
