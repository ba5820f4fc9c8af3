#include "capabilities/holds/shown.h"

#include "core/base/text.h"
#include "core/store/db.h"

/* A run that a document set off is recorded under its type and name, as in automation:nightly. */
static void add_origin(cJSON *shown, const struct call *call)
{
    AUTO_QUERY struct query query =
        db_query("SELECT caller FROM runs WHERE id = ? AND instr(caller, ':')", DB_INT(call->run));
    const char *origin = db_row(&query) ? db_text(&query, 0) : NULL;
    AUTO_FREE char *app = call->caller->app ? xformat("app:%s", call->caller->app->name) : NULL;
    origin = app ? app : origin;
    if (!text_same(origin, caller_name(call->caller)))
        json_set_text(shown, "origin", origin);
}

cJSON *shown_for(const struct call *call)
{
    const struct caller *caller = call->caller;
    cJSON *shown = json_object();
    json_set_text(shown, "caller", caller_name(caller));
    json_set_bool(shown, "agent", caller->persona || caller->guest);
    add_origin(shown, call);
    json_set_text(shown, "tool", call->tool->name);
    if (!call->hold.diff.length || !call_is_long(call))
        json_set(shown, "arguments", json_copy(call->arguments));
    json_set_text(shown, "project", caller->view.project ? caller->view.project->name : NULL);
    json_set_text(shown, "summary", buf_text(&call->hold.summary));
    json_set_text(shown, "diff", buf_text(&call->hold.diff));
    json_set_text(shown, "authority", buf_text(&call->hold.authority));
    json_set_text(shown, "detail", buf_text(&call->hold.detail));
    json_set_bool(shown, "complete", call->hold.complete);
    json_set_text(shown, "consequence", consequence_names[call->consequence]);
    json_set_number(shown, "guards", call->hold.guards);
    json_set_number(shown, "revision", (double)call->hold.revision);
    return shown;
}

char *shown_asker(const cJSON *shown)
{
    const char *caller = json_text_or(shown, "caller", ""), *origin = json_text(shown, "origin");
    if (origin && json_true(shown, "agent"))
        return xformat("%s (for %s)", caller, origin);
    return xstrdup(origin ? origin : caller);
}

bool shown_is_grave(const cJSON *shown)
{
    return text_same(json_text(shown, "consequence"), consequence_names[GRAVE]);
}

unsigned shown_guards(const cJSON *shown)
{
    return (unsigned)json_long(shown, "guards", 0) |
           (shown_text(shown, "authority") ? GUARD_AUTHORITY : 0);
}

const char *shown_text(const cJSON *shown, const char *key)
{
    const char *text = json_text(shown, key);
    return text && *text ? text : NULL;
}
