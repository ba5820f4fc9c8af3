#include "capabilities/memory/space.h"

#include <stdio.h>

#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/store/db.h"

#define OPERATOR "operator"
#define GUEST "guest"

static struct space space_at(const char *id)
{
    struct doc *persona = doc_by_id(persona_type, id, false);
    struct space space = {.persona = doc_exists(persona) ? persona : NULL};
    snprintf(space.id, sizeof space.id, "%s", id);
    return space;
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
    *space = space_at(own_id(call->caller));
    if (text_blank(of) || text_same(of, space_name(space)))
        return true;
    if (caller_is_agent(call->caller))
        return fail(err, "you have only your own memory; leave out \"of\"");
    bool known = db_run("SELECT 1 FROM memories WHERE space = ?", DB_TEXT(of));
    struct doc *persona = known ? NULL : doc_find(persona_type, of, err);
    *space = space_at(persona ? persona->id : of);
    return known || persona || text_same(of, OPERATOR) || text_same(of, GUEST);
}

const char *space_name(const struct space *space)
{
    return space->persona ? space->persona->name : space->id;
}

cJSON *space_others(const struct space *space)
{
    cJSON *others = json_array();
    AUTO_QUERY struct query query =
        db_query("SELECT space, count(*), (SELECT json_extract(body, '$.name') FROM revisions"
                 " WHERE document = space ORDER BY revision DESC) FROM memories GROUP BY space");
    while (db_row(&query)) {
        struct space other = space_at(db_text(&query, 0));
        if (text_same(other.id, space->id))
            continue;
        cJSON *entry = json_push(others, json_object());
        json_set_text(entry, "of", space_name(&other));
        json_set_text(entry, "was", other.persona ? NULL : db_text(&query, 2));
        json_set_number(entry, "versions", (double)db_int(&query, 1));
    }
    return others;
}
