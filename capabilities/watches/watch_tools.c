/* The tools `watches` and `add-watch`. */
#include "capabilities/automation/firings.h"
#include "capabilities/config/actions.h"
#include "capabilities/watches/levers.h"
#include "capabilities/watches/report.h"
#include "capabilities/watches/watches.h"
#include "core/base/text.h"

/* A pull names who pulled it and what it acted on, which may be another app's business. */
static void keep_pulls_of(const struct doc *app, cJSON *pulls)
{
    for (cJSON *pull = json_first(pulls), *next; pull; pull = next) {
        next = pull->next;
        AUTO_FREE char *puller = firings_app_behind(json_long(pull, "run", 0));
        if (!text_same(puller, app->id))
            json_remove(pulls, pull);
    }
}

static bool read_watches(struct call *call, struct error *err)
{
    cJSON_Delete(call->result);
    call->result = watches_report();
    if (call->caller->app)
        keep_pulls_of(call->caller->app, json_get(call->result, "pulls"));
    return json_first(json_get(call->result, "servers")) || call_say(call, WATCHES_UNREAD);
}

static bool propose_watch(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    static const char *const fields[] = {"metric", "op", "threshold"};
    cJSON *body = action_new_body(watch_type, arguments, err);
    if (!body)
        return false;
    for (size_t i = 0; i < COUNT(fields); i++)
        json_set(body, fields[i], json_copy(json_get(arguments, fields[i])));
    AUTO_FREE char *rule = watch_rule(body);
    buf_format(&proposal->summary, "add watch \"%s\", red while %s", json_text(body, "name"), rule);
    return proposal_add(proposal, watch_type, body, err);
}

static bool weigh_watch(struct call *call, struct error *err)
{
    return proposal_weigh(call, propose_watch, err);
}

static bool add_watch(struct call *call, struct error *err)
{
    return proposal_run(call, propose_watch, err);
}

const struct toolset watch_tools = {
    "seeds/tools/watch",
    (const struct executor[]){
        {"watches", read_watches},
        {"add-watch", add_watch, weigh_watch, .saves = true},
        {0},
    },
};
