#include "capabilities/apps/admit.h"

#include "capabilities/config/proposal.h"
#include "core/docs/diff.h"
#include "core/docs/save.h"

static struct doc *find_waiting(const struct call *call, struct error *err)
{
    struct doc *app = proposal_find(app_type, json_text_or(call->arguments, "name", ""), err);
    if (!app || !app->approved)
        return app;
    error_set(err, "app \"%s\" is already approved", app->name);
    return NULL;
}

bool app_admit_weigh(struct call *call, struct error *err)
{
    struct doc *app = find_waiting(call, err);
    if (!app)
        return false;
    AUTO_JSON cJSON *fields = save_inert_fields(app);
    buf_format(&call->hold.summary, "grant app \"%s\" what it asks for", app->name);
    diff_documents(&call->hold.diff, NULL, fields);
    call->hold.revision = app->revision;
    if (caller_is_agent(call->caller))
        call->hold.guards |= GUARD_IN_PERSON;
    return true;
}

bool app_admit_run(struct call *call, struct error *err)
{
    struct doc *app = find_waiting(call, err);
    return app && save_approval(app, call->hold.revision, err) &&
           call_say(call, "Approved app \"%s\".", app->name);
}
