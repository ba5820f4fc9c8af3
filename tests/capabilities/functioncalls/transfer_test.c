/* An address that proves private only as it connects. A tool of our own skips the first look. */
#include "capabilities/functioncalls/transfer.h"

#include "capabilities/gate.h"
#include "capabilities/tools.h"
#include "tests/core/docs/scratch.h"
#include "tests/core/providers/talk.h"

static bool stopped;
static char *answer;

static void arrived(struct call *call, const struct received *received)
{
    call_say(call, "Got %ld.", received->status);
    call_finish(call, NULL);
}

static bool reach(struct call *call, struct error *err)
{
    struct outgoing request = {xstrdup("GET"), xstrdup(json_text(call->arguments, "url"))};
    transfer_start(call, &request, (struct transfer_terms){PATIENCE_MS, 1000, .done = arrived});
    return true;
}

static void stop(void *context)
{
    stopped = true;
}

static void answered(void *context, const char *text, bool refused)
{
    xreplace(&answer, text);
    stopped = true;
}

static void run(void)
{
    stopped = false;
    loop_run(&stopped);
}

Test(http_kind, an_address_that_proves_private_holds_before_anything_is_sent,
     .init = forget_environment)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    static const struct executor executors[] = {{"reach", reach}, {0}};
    static const struct toolset set = {"", executors};
    AUTO_JSON cJSON *declared = scratch_json("{'consequence':'routine'}");
    cr_assert(tools_bind(&set, "\0reach\0", NULL));
    ((struct tool *)tools_find_built_in("reach"))->declaration = declared;
    struct caller caller = {.consent = CONSENT_ASK};
    gate_observe(stop, NULL);
    const char *arguments = sandbox_format(box, "{\"url\":\"%s/models\"}", mock_url(box->mock));

    for (int yes = 0; yes <= 1; yes++) {
        struct call *call = gate_call(&caller, 0, "reach", arguments, answered, NULL);
        run();
        cr_assert(gate_is_held(call) && call->hold.guards == GUARD_PRIVATE);
        cr_assert_eq(mock_requests(box->mock, NULL), 0);
        gate_answer(call, yes, NULL);
        if (yes)
            run();
        expect_contains(answer, yes ? "Got 200." : "said no");
    }
}
