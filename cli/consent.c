#include "cli/consent.h"

#include "capabilities/gate.h"
#include "capabilities/guards.h"
#include "capabilities/holds/shown.h"
#include "capabilities/holds/waiting.h"
#include "cli/output.h"
#include "core/base/text.h"

char *consent_describe(const cJSON *shown)
{
    bool complete = json_true(shown, "complete");
    AUTO_FREE char *arguments = complete ? xstrdup("") : json_pretty(json_get(shown, "arguments"));
    AUTO_FREE char *asker = shown_asker(shown);
    const char *project = json_text(shown, "project"), *detail = shown_text(shown, "detail");
    const char *diff = shown_text(shown, "diff"), *authority = shown_text(shown, "authority");
    struct buf out = {0};
    buf_format(&out, "%s%s%s wants to %s:\n%s%s%s", asker, project ? " in " : "",
               project ? project : "", json_text_or(shown, "summary", ""), detail ? detail : "",
               detail && !complete ? "\n" : "", diff ? diff : arguments);
    if (authority)
        buf_format(&out, "\nAn agent changed authority:\n%s", authority);
    for (unsigned guard = GUARD_AUTHORITY; guard <= GUARD_IN_PERSON; guard <<= 1)
        if (json_long(shown, "guards", 0) & guard)
            buf_format(&out, "\nTake care: this involves %s.", guard_meaning(guard));
    return buf_take(&out);
}

bool consent_take_code(vouch_fn *vouch, void *context, struct buf *reason)
{
    enum { TRIES = 3 };
    struct error err;
    for (int i = 0; i < TRIES; i++) {
        AUTO_BUF struct buf code = {0};
        if (i)
            output_error(STATUS_FAILED, "%s", err.text);
        output_ask("This is grave. Enter alone refuses. Your authenticator's code: ", &code);
        if (!code.length || vouch(context, code.data, &err))
            return code.length;
    }
    buf_put(reason, err.text);
    return false;
}

static bool vouch_for(void *call, const char *code, struct error *err)
{
    return gate_vouch(call, code, err);
}

static void ask_about_oldest(void *context)
{
    if (!gate_holds().count)
        return;
    struct call *call = gate_holds().at[0];
    AUTO_JSON cJSON *shown = gate_shown(call);
    AUTO_FREE char *description = consent_describe(shown);
    output_note("%s", description);
    bool lasting = gate_may_allow(call) && call->caller->conversation;
    const char *shared = call->tool->executor->allowance;
    AUTO_FREE char *question =
        !lasting
            ? xstrdup("Allow it? [y/N, or type a reason] ")
            : xformat("Allow it? [y/N, a for %s%sthis %s, or type a reason] ", shared ? shared : "",
                      shared ? " in " : "", call->caller->view.project ? "run" : "conversation");
    AUTO_BUF struct buf reason = {0};
    bool yes = (call->consequence != GRAVE || consent_take_code(vouch_for, call, &reason)) &&
               output_ask(question, &reason);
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

bool consent_publish(const struct arguments *arguments, struct error *err)
{
    enum { MOST_SECONDS = 7 * 24 * 60 * 60 };
    char *end = NULL;
    double seconds = arguments->patience ? strtod(arguments->patience, &end) : 0;
    if (end && (*end || !(seconds > 0 && seconds <= MOST_SECONDS)))
        return fail(err, "--patience takes a number of seconds, above 0 and up to %d",
                    MOST_SECONDS);
    holds_publish(end ? (int64_t)(seconds * 1000) : HOLDS_PATIENCE_MS);
    return true;
}
