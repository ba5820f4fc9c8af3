/* The tools that list, fire and re-arm automations. */
#include "capabilities/automation/actions/action.h"
#include "capabilities/automation/automations.h"
#include "core/base/text.h"
#include "core/formats/yaml.h"

enum { USUAL_HISTORY = 20 };

/* Calls that answer when their firings end. */
static VEC(struct call *) waits;

static bool triggers(struct call *call, struct error *err)
{
    return json_set(call->result, "triggers", json_copy(trigger_rows()));
}

static bool actions(struct call *call, struct error *err)
{
    return json_set(call->result, "actions", json_copy(action_rows()));
}

static bool list(struct call *call, struct error *err)
{
    return json_set(call->result, "automations", automation_states());
}

static bool rearm(struct call *call, struct error *err)
{
    automations_rearm();
    return list(call, err);
}

static struct doc *named(const struct call *call, struct error *err)
{
    struct doc *doc = doc_find(automation_type, json_text(call->arguments, "name"), err);
    return doc && (doc->revision || fail(err, "automation \"%s\" is not saved yet", doc->name))
               ? doc
               : NULL;
}

static bool history(struct call *call, struct error *err)
{
    struct doc *doc = NULL;
    if (json_text(call->arguments, "name") && !(doc = named(call, err)))
        return false;
    size_t most = (size_t)json_long(call->arguments, "limit", USUAL_HISTORY);
    return json_set(call->result, "firings", firings_shown_to(call->caller->app, doc, most));
}

static bool weigh_firing(struct call *call, struct error *err)
{
    struct doc *doc = named(call, err);
    if (!doc)
        return false;
    buf_format(&call->hold.summary, "fire automation \"%s\"", doc->name);
    yaml_write(&call->hold.detail, json_get(doc_saved(doc), "actions"));
    call->hold.revision = doc->revision;
    return true;
}

static bool is_under_way(const cJSON *firing)
{
    const char *status = json_text(firing, "status");
    return text_same(status, "waiting") || text_same(status, "running");
}

static void answer_if_ended(void *context)
{
    struct call *call = context;
    const cJSON *firing = json_get(call->result, "firing");
    firing = json_set(call->result, "firing", firing_read(json_long(firing, "id", 0)));
    if (is_under_way(firing))
        return;
    bool done = text_same(json_text(firing, "status"), "done");
    call_finish(call, done ? NULL : json_text_or(firing, "why", "the firing did not finish"));
}

static void firings_changed(void *unused)
{
    VEC_EACH (call, waits)
        timer_start(&(*call)->timer, 0, answer_if_ended, *call);
}

static void stop_waiting(void *call)
{
    VEC_DROP(waits, call);
}

/* One that is armed is not waited for, since it may be queued behind the very firing that asks. */
static bool fire(struct call *call, struct error *err)
{
    struct doc *doc = named(call, err);
    int64_t id = doc ? automation_fire(doc, json_copy(json_get(call->arguments, "event")),
                                       call->run, call->caller->consent, err)
                     : 0;
    if (!id)
        return false;
    const cJSON *firing = json_set(call->result, "firing", firing_read(id));
    if (text_same(json_text(firing, "status"), "cut"))
        return fail(err, "%s", json_text_or(firing, "why", "it was cut off"));
    AUTO_JSON cJSON *state = automation_state(doc);
    if (!json_true(firing, "ours") || text_same(json_text(state, "state"), "armed"))
        return call_say(call, "It is queued; automation.history tells how it ends.");
    static bool observing;
    if (!observing)
        firings_observe(firings_changed, NULL);
    observing = call->acted = true;
    VEC_PUSH(waits, call);
    call_defer(call, stop_waiting, call);
    firings_changed(NULL);
    return true;
}

const struct toolset automation_tools = {
    "seeds/tools/automation",
    (const struct executor[]){
        {"automation.triggers", triggers},
        {"automation.actions", actions},
        {"automation.list", list},
        {"automation.fire", fire, weigh_firing},
        {"automation.rearm", rearm},
        {"automation.history", history},
        {0},
    },
};
