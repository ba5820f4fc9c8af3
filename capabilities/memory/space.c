#include "capabilities/memory/space.h"

#include <stdio.h>

#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/store/db.h"

#define OPERATOR "operator"
#define GUEST "guest"
#define OF_APP "app:"

static struct space space_at(const char *id)
{
    const char *slash = strchr(id, '/');
    AUTO_FREE char *app_id = slash ? xstrndup(id, (size_t)(slash - id)) : NULL;
    struct doc *app = slash ? doc_by_id(app_type, app_id, false) : NULL;
    struct doc *persona = doc_by_id(persona_type, slash ? slash + 1 : id, false);
    struct space space = {.persona = doc_exists(persona) ? persona : NULL};
    snprintf(space.id, sizeof space.id, "%s", id);
    if (app && doc_exists(app) && (space.persona || !slash[1]))
        snprintf(space.name, sizeof space.name, OF_APP "%s%s%s", app->name, slash[1] ? "/" : "",
                 space.persona ? persona->name : "");
    else
        snprintf(space.name, sizeof space.name, "%s", space.persona && !slash ? persona->name : id);
    return space;
}

static struct space space_in(const struct doc *app, const struct doc *persona)
{
    AUTO_FREE char *id = xformat("%s/%s", app->id, persona ? persona->id : "");
    return space_at(id);
}

/* Either name may hold a slash, so each app's is tried. */
static bool find_in_app(const char *names, struct space *space, struct error *err)
{
    struct docs apps = docs_of(app_type);
    struct doc *app = doc_find(app_type, names, err), *persona = NULL;
    VEC_EACH (other, apps) {
        const char *rest = text_starts(names, (*other)->name) ? names + strlen((*other)->name) : "";
        if (!app && *rest == '/' && (persona = doc_find(persona_type, rest + 1, err)))
            app = *other;
    }
    if (app)
        *space = space_in(app, persona);
    return app;
}

static const char *own_id(const struct caller *caller)
{
    if (caller->persona)
        return caller->persona->id;
    /* A guest chooses its own name, so that cannot keep one from another. */
    if (caller->guest)
        return GUEST;
    if (caller->conversation)
        return caller->conversation->persona->id;
    struct doc *selected = caller->sees_pages && scope_state(SCOPE_DECK) == SCOPE_LIVE
                               ? selection_get(persona_type)
                               : NULL;
    return selected ? selected->id : OPERATOR;
}

bool space_of(const struct call *call, struct space *space, struct error *err)
{
    const char *of = json_text(call->arguments, "of");
    const struct caller *caller = call->caller;
    *space = caller->app ? space_in(caller->app, caller->persona) : space_at(own_id(caller));
    if (text_blank(of) || text_same(of, space->name))
        return true;
    if (caller_is_agent(caller))
        return fail(err, "you have only your own memory; leave out \"of\"");
    bool known = db_run("SELECT 1 FROM memories WHERE space = ?", DB_TEXT(of));
    struct doc *persona = known ? NULL : doc_find(persona_type, of, err);
    if (!known && !persona && text_starts(of, OF_APP))
        return find_in_app(of + strlen(OF_APP), space, err);
    *space = space_at(persona ? persona->id : of);
    return known || persona || text_same(of, OPERATOR) || text_same(of, GUEST);
}

cJSON *space_others(const struct space *space)
{
    cJSON *others = json_array();
    AUTO_QUERY struct query query =
        db_query("SELECT space, count(*), (SELECT json_extract(body, '$.name') FROM revisions"
                 " WHERE document = substr(space, 1, 16) ORDER BY revision DESC)"
                 " FROM memories GROUP BY space");
    while (db_row(&query)) {
        struct space other = space_at(db_text(&query, 0));
        if (text_same(other.id, space->id))
            continue;
        cJSON *entry = json_push(others, json_object());
        json_set_text(entry, "of", other.name);
        json_set_text(entry, "was", text_same(other.name, other.id) ? db_text(&query, 2) : NULL);
        json_set_number(entry, "versions", (double)db_int(&query, 1));
    }
    return others;
}
