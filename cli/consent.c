#include "cli/consent.h"

#include "capabilities/gate.h"
#include "cli/output.h"

static void ask_about_oldest(void *context)
{
    if (!gate_holds().count)
        return;
    struct call *call = gate_holds().at[0];
    AUTO_FREE char *arguments = json_pretty(call->arguments);
    output_note("%s wants to %s:\n%s", caller_name(call->caller), buf_text(&call->hold.summary),
                call->hold.diff.length ? call->hold.diff.data : arguments);
    if (call->hold.authority.length)
        output_note("An agent changed authority:\n%s", call->hold.authority.data);
    AUTO_BUF struct buf reason = {0};
    bool yes = output_ask("Allow it? [y/N, or type a reason] ", &reason);
    gate_answer(call, yes, reason.data);
}

static void holds_changed(void *context)
{
    static struct timer soon;
    timer_start(&soon, 0, ask_about_oldest, NULL);
}

enum consent consent_for(const struct arguments *arguments)
{
    if (arguments->yes)
        return CONSENT_GIVEN;
    if (!output_can_ask())
        return CONSENT_NOBODY;
    gate_observe(holds_changed, NULL);
    return CONSENT_ASK;
}
