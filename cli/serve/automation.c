/* The tables of triggers and actions, re-arming, and the stream of directives. */
#include "capabilities/apps/app.h"
#include "capabilities/automation/actions/action.h"
#include "capabilities/automation/actions/directives.h"
#include "capabilities/automation/automations.h"
#include "cli/serve/routes.h"
#include "core/base/text.h"

struct listener {
    struct visit *visit;
    int64_t seen;
};

static VEC(struct listener *) listeners;

static void answer_with(struct visit *visit, const char *name, cJSON *list)
{
    cJSON *body = json_object();
    json_set(body, name, list);
    visit_json(visit, 200, body);
}

static void triggers(struct visit *visit)
{
    answer_with(visit, "triggers", json_copy(trigger_rows()));
}

static void actions(struct visit *visit)
{
    answer_with(visit, "actions", json_copy(action_rows()));
}

static void rearm(struct visit *visit)
{
    automations_rearm();
    answer_with(visit, "automations", automation_states());
}

/* They are read from the store as there is room, so a slow reader has no queue here. */
static void catch_up(void *state)
{
    struct listener *listener = state;
    struct visit *visit = listener->visit;
    listener->seen = MIN(listener->seen, directives_latest());
    AUTO_JSON cJSON *fresh = visit_has_room(visit) ? directives_since(listener->seen) : NULL;
    JSON_EACH (directive, fresh) {
        if (!visit_has_room(visit))
            return;
        listener->seen = json_long(directive, "id", 0);
        /* What another app's turn or event led to is that app's. */
        if (!app_may(visit->app, "db", "automations") ||
            !text_same(json_text_or(directive, "app", visit->app->id), visit->app->id))
            continue;
        json_set(directive, "app", NULL);
        AUTO_FREE char *id = xformat("%lld", (long long)listener->seen);
        AUTO_FREE char *data = json_print(directive);
        visit_event(visit, id, "directive", data);
    }
}

static void tell_listeners(void *unused)
{
    VEC_EACH (listener, listeners)
        catch_up(*listener);
}

static void left(void *state)
{
    VEC_DROP(listeners, state);
    free(state);
}

static void stream(struct visit *visit)
{
    const char *last = visit_header(visit, "last-event-id");
    if (last && (!*last || last[strspn(last, "0123456789")])) {
        visit_fail(visit, 400, "Last-Event-ID must be the id of an event of this stream");
        return;
    }
    static bool observing;
    if (!observing)
        directives_observe(tell_listeners, NULL);
    observing = true;
    struct listener *listener = xmalloc(sizeof *listener);
    *listener = (struct listener){visit, last ? strtoll(last, NULL, 10) : directives_latest()};
    VEC_PUSH(listeners, listener);
    visit_defer(visit, left, listener);
    visit_stream(visit, catch_up);
    visit_event(visit, NULL, "ready", "{}");
    catch_up(listener);
}

const struct api_route automation_routes[] = {
    {"GET", "/api/automation/triggers", triggers, "List the types of trigger",
     .permission = "db:automations:read"},
    {"GET", "/api/automation/actions", actions, "List the types of action",
     .permission = "db:automations:read"},
    {"POST", "/api/automation/rearm", rearm, "Arm the saved automations again",
     .permission = "db:automations"},
    {"GET", "/api/automation/stream", stream, "Follow the directives that actions send",
     .permission = "db:automations:read", .streams = true},
    {0},
};
