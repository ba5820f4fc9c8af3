#include "capabilities/automation/automations.h"

#include "capabilities/automation/actions/action.h"
#include "capabilities/automation/presence.h"
#include "capabilities/automation/runner.h"
#include "capabilities/automation/triggers/trigger.h"
#include "capabilities/notice.h"
#include "core/base/index.h"
#include "core/base/text.h"
#include "core/docs/refs.h"
#include "core/store/db.h"
#include "core/store/peers.h"

#define REARMS "rearms"

static struct armings {
    struct armed **at;
    size_t count, room;
} armings;
static enum runtime ours;
static unsigned long version_armed;
static int64_t rearms_heard;
static struct timer syncing;

static void publish(void)
{
    /* A HUD with nothing to arm has no need to write. */
    AUTO_JSON cJSON *broken = ours == RUNTIME_SERVER || armings.count ? json_object() : NULL;
    VEC_EACH (armed, armings)
        json_set_text(broken, (*armed)->automation->id, (*armed)->problem);
    presence_publish(ours, broken);
}

void armed_report(struct armed *armed, const char *problem)
{
    if (text_same(armed->problem, problem))
        return;
    xreplace(&armed->problem, problem);
    if (problem)
        notice("automation \"%s\" is not armed: %s", armed->automation->name, problem);
    publish();
}

static enum admission admit(struct doc *automation, struct event event, struct error *err)
{
    enum admission admission = queue_add(automation, event, NULL, err);
    if (admission == NOT_STORED)
        notice("automation \"%s\" missed an event: %s", automation->name, err->text);
    if (admission == QUEUED && ours)
        runner_look();
    return admission;
}

void armed_fire(struct armed *armed, struct event event)
{
    event.by = armed->trigger->name;
    if (automation_is_live(armed->automation, NULL))
        admit(armed->automation, event, &(struct error){0});
}

static void arm(struct doc *automation)
{
    const cJSON *body = doc_saved(automation);
    struct armed *armed = xmalloc(sizeof *armed);
    *armed = (struct armed){automation, trigger_of(body), json_copy(automation_props(body))};
    VEC_PUSH(armings, armed);
    if (armed->trigger->arm)
        armed->trigger->arm(armed);
}

static void disarm(struct armed *armed)
{
    if (armed->trigger->disarm)
        armed->trigger->disarm(armed);
    cJSON_Delete(armed->props);
    free(armed->problem);
    free(armed);
}

static bool belongs_here(struct doc *automation)
{
    return automation_is_live(automation, NULL) &&
           automation_runtime(doc_saved(automation)) == ours && trigger_of(doc_saved(automation));
}

static bool is_as_saved(const struct armed *armed)
{
    const cJSON *body = doc_saved(armed->automation);
    return belongs_here(armed->automation) && armed->trigger == trigger_of(body) &&
           json_equal(armed->props, automation_props(body));
}

/* A trigger that has not changed is left alone, and so keeps its schedule and what it has seen. */
static void match_documents(bool retry)
{
    struct docs all = docs_of(automation_type);
    struct armings before = armings;
    armings = (struct armings){0};
    version_armed = docs_version_of(automation_type);
    AUTO_INDEX struct index kept = {0};
    VEC_EACH (armed, before) {
        if (is_as_saved(*armed) && !(retry && (*armed)->problem)) {
            index_add(&kept, (*armed)->automation->id, 0);
            VEC_PUSH(armings, *armed);
        } else {
            disarm(*armed);
        }
    }
    VEC_EACH (automation, all)
        if (index_find(&kept, (*automation)->id) < 0 && belongs_here(*automation))
            arm(*automation);
    publish();
    if (armings.count || before.count || ours == RUNTIME_SERVER)
        runner_look();
    if (armings.count < before.count)
        queue_forget_deleted();
    VEC_FREE(before);
}

static void catch_up(void *context)
{
    if (ours && version_armed != docs_version_of(automation_type))
        match_documents(false);
}

static void documents_changed(void *context)
{
    if (ours && version_armed != docs_version_of(automation_type))
        timer_start(&syncing, 0, catch_up, NULL);
}

void automations_start(enum runtime runtime)
{
    static bool observing;
    if (!observing)
        docs_observe(documents_changed, NULL);
    observing = true;
    ours = runtime;
    runner_serve(runtime);
    if (runtime == RUNTIME_SERVER)
        queue_forget_deleted();
    match_documents(false);
}

void automations_poked(void)
{
    catch_up(NULL);
    if (!ours || !docs_of(automation_type).count)
        return;
    int64_t rearms = db_state(REARMS);
    if (rearms != rearms_heard)
        match_documents(true);
    rearms_heard = rearms;
    runner_look();
}

size_t automations_rearm(void)
{
    rearms_heard = db_run("INSERT INTO state VALUES('" REARMS "', 1)"
                          " ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value");
    docs_refresh();
    if (ours)
        match_documents(true);
    peers_poke();
    size_t count = 0;
    VEC_EACH (armed, armings)
        count += !(*armed)->problem;
    return count;
}

void automations_stop(void)
{
    VEC_FREE_ALL(armings, disarm);
    timer_stop(&syncing);
    presence_publish(ours, NULL);
    ours = 0;
    runner_stop();
}

static bool listens(struct doc *automation, const struct trigger *trigger, const cJSON *data)
{
    const cJSON *body = doc_saved(automation);
    return trigger && trigger->matches && text_same(automation_trigger(body), trigger->name) &&
           automation_is_live(automation, NULL) && (!trigger->local || ours == RUNTIME_CLIENT) &&
           trigger->matches(automation_props(body), data);
}

struct telling automations_tell_event(struct event event)
{
    struct telling telling = {0};
    const struct trigger *trigger = trigger_find(event.by);
    /* Before its HUD has settled, not even the names are read. */
    if (!trigger || (trigger->local && !ours))
        return telling;
    event.here = trigger->local;
    struct docs all = docs_of(automation_type);
    VEC_EACH (automation, all) {
        if (!listens(*automation, trigger, event.data))
            continue;
        /* One transaction for them all, since each of hundreds may listen. */
        if (!telling.listeners++)
            db_begin(DB_QUICK);
        if (admit(*automation, event, &telling.why) >= CUT_OFF)
            telling.refused++;
        else
            telling.runtimes |= automation_runtime(doc_saved(*automation));
    }
    if (telling.listeners && !db_commit(&telling.why)) {
        notice("the automations missed a %s event: %s", event.by, telling.why.text);
        telling.refused = telling.listeners;
        telling.runtimes = 0;
    }
    queue_flush();
    return telling;
}

size_t automations_tell(const char *trigger, const char *key, cJSON *data)
{
    size_t count = automations_tell_event((struct event){trigger, key, data}).listeners;
    cJSON_Delete(data);
    return count;
}

int64_t automation_fire(struct doc *automation, cJSON *data, int64_t cause, enum consent consent,
                        struct error *err)
{
    AUTO_JSON cJSON *taken = data;
    if (!automation_is_live(automation, err))
        return 0;
    enum runtime runtime = automation_runtime(doc_saved(automation));
    AUTO_JSON cJSON *elsewhere = presence_read(runtime);
    /* A server's firing is left to any server, so that it outlasts a restart. */
    bool here = runtime == ours ? ours == RUNTIME_CLIENT : !elsewhere;
    int64_t firing = 0;
    if (queue_add(automation, (struct event){"hand", NULL, taken, cause, .here = here}, &firing,
                  err) != QUEUED)
        return 0;
    if (!ours)
        runner_consent(consent);
    if (ours || here)
        runner_look();
    queue_flush();
    return firing;
}

static char *trigger_in_words(const cJSON *body)
{
    struct buf words = {0};
    buf_put(&words, automation_trigger(body));
    JSON_EACH (prop, automation_props(body)) {
        AUTO_FREE char *printed = json_print(prop);
        buf_join(&words, " ", cJSON_IsString(prop) ? prop->valuestring : printed);
    }
    return buf_take(&words);
}

/* Of one that is live. `broken` is its runtime's presence_read. */
static void describe_arming(cJSON *state, struct doc *automation, const cJSON *broken)
{
    const cJSON *body = doc_saved(automation);
    const char *problem = json_text(broken, automation->id);
    json_set_text(state, "state", !broken ? "unarmed" : problem ? "broken" : "armed");
    json_set_text(state, "why", broken ? problem : presence_lacking(automation_runtime(body)));
    const struct trigger *trigger = trigger_of(body);
    if (broken && trigger && trigger->due)
        json_set_number(state, "next",
                        (double)trigger->due(automation, automation_props(body), loop_wall()));
}

static cJSON *describe(struct doc *automation, const cJSON *broken)
{
    const cJSON *body = doc_wording(automation, automation->revision ? VIEW_SAVED : VIEW_DRAFTS);
    AUTO_FREE char *when = trigger_in_words(body);
    cJSON *state = json_object();
    json_set_text(state, "name", automation->name);
    json_set_text(state, "runtime", json_text(body, "runtime"));
    json_set_text(state, "trigger", automation_trigger(body));
    json_set_text(state, "when", when);
    struct error why;
    if (automation_is_live(automation, &why)) {
        describe_arming(state, automation, broken);
    } else {
        json_set_text(state, "state",
                      !automation->revision  ? "unsaved"
                      : automation->approved ? "stopped"
                                             : "inert");
        json_set_text(state, "why", why.text);
    }
    json_set_number(state, "waiting", (double)firings_waiting(automation).count);
    return state;
}

cJSON *automation_state(struct doc *automation)
{
    AUTO_JSON cJSON *broken = presence_read(automation_runtime(doc_saved(automation)));
    return describe(automation, broken);
}

cJSON *automation_states(void)
{
    AUTO_JSON cJSON *in_server = presence_read(RUNTIME_SERVER);
    AUTO_JSON cJSON *in_hud = presence_read(RUNTIME_CLIENT);
    cJSON *states = json_array();
    struct docs docs = docs_of(automation_type);
    VEC_EACH (doc, docs)
        if ((*doc)->revision)
            json_push(states, describe(*doc, automation_runtime(doc_saved(*doc)) == RUNTIME_SERVER
                                                 ? in_server
                                                 : in_hud));
    return states;
}

static bool check(const cJSON *body, const cJSON **where, struct error *err)
{
    const struct trigger *trigger = trigger_of(body);
    *where = json_get(body, "trigger");
    if (trigger && trigger->check && !trigger->check(automation_props(body), err))
        return false;
    return actions_check(json_get(body, "actions"), where, err);
}

static bool action_exists(const char *type)
{
    return action_row(type);
}

void automations_connect(void)
{
    refs_resolve_with("action", action_exists);
    doctype_add_check(automation_type, check);
}
