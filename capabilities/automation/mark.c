/* The `mark` tool. A marker's kind is declared by an approved automation that listens for it. */
#include "capabilities/automation/automations.h"
#include "capabilities/automation/presence.h"
#include "capabilities/call.h"
#include "core/base/text.h"

static cJSON *declared_kinds(void)
{
    cJSON *kinds = json_array();
    struct docs all = docs_of(automation_type);
    VEC_EACH (automation, all) {
        const cJSON *body = doc_saved(*automation);
        const char *kind = json_text(automation_props(body), "kind");
        if ((*automation)->approved && text_same(automation_trigger(body), "marker") &&
            !json_find(kinds, kind))
            json_push(kinds, json_string(kind));
    }
    return kinds;
}

static bool is_declared(const struct call *call, const char *kind, struct error *err)
{
    AUTO_JSON cJSON *kinds = declared_kinds();
    if (json_find(kinds, kind))
        return true;
    if (call->caller->app)
        return fail(err, "\"%s\" is not a declared kind of marker", kind);
    if (!kinds->child)
        return fail(err,
                    "\"%s\" is not a declared kind of marker, and none is; an approved automation "
                    "with a marker trigger declares one",
                    kind);
    AUTO_BUF struct buf known = {0};
    json_join(&known, kinds, ", ");
    return fail(err, "\"%s\" is not a declared kind of marker; the kinds are %s", kind, known.data);
}

static void explain(struct call *call, const struct telling *telling)
{
    json_set_number(call->result, "fired", (double)(telling->listeners - telling->refused));
    if (!telling->listeners)
        call_say(call, "Each automation that listens for it is stopped.");
    if (telling->refused)
        call_say(call, "But %s.", telling->why.text);
    for (enum runtime runtime = RUNTIME_SERVER; runtime <= RUNTIME_CLIENT; runtime++) {
        AUTO_JSON cJSON *present = presence_read(runtime);
        if (telling->runtimes & runtime && !present)
            call_say(call, "It waits, for a day at most, since %s.", presence_lacking(runtime));
    }
}

static bool mark(struct call *call, struct error *err)
{
    const char *kind = json_text(call->arguments, "kind");
    if (!is_declared(call, kind, err))
        return false;
    const struct doc *app = call->caller->app;
    AUTO_JSON cJSON *data = json_object();
    json_set_text(data, "kind", kind);
    json_set_text(data, "note", json_text_or(call->arguments, "note", ""));
    json_set_text(data, "by", app ? app->name : caller_name(call->caller));
    struct telling telling =
        automations_tell_event((struct event){"marker", NULL, data, call->run});
    call_say(call, "Marked \"%s\".", kind);
    if (!app)
        explain(call, &telling);
    return true;
}

const struct toolset mark_tools = {"seeds/tools/mark",
                                   (const struct executor[]){{"mark", mark}, {0}}};
