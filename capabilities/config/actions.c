#include "capabilities/config/actions.h"

#include <time.h>

#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/store/db.h"
#include "core/store/moment.h"

enum { MOST_CHANGES = 100 };

static const struct action *chosen(const struct action *action, const struct call *call)
{
    while (action->name && !text_same(action->name, json_text(call->arguments, "action")))
        action++;
    if (!action->name)
        die("%s declares an action that it does not have", call->tool->name);
    return action;
}

bool actions_weigh(const struct action *actions, struct call *call, struct error *err)
{
    const struct action *action = chosen(actions, call);
    for (const char *const *need = action->needs; *need; need++)
        if (!json_filled(call->arguments, *need) &&
            !json_is_number(json_get(call->arguments, *need)))
            return fail(err, "%s needs \"%s\"; add it and call %s again", action->name, *need,
                        call->tool->name);
    if (action->propose)
        return proposal_weigh(call, action->propose, err);
    call->consequence = ROUTINE;
    return true;
}

bool actions_run(const struct action *actions, struct call *call, struct error *err)
{
    const struct action *action = chosen(actions, call);
    return (!action->propose || proposal_run(call, action->propose, err)) &&
           (!action->run || action->run(call, err));
}

bool action_since(const cJSON *arguments, int64_t *since, struct error *err)
{
    const char *text = json_filled(arguments, "since");
    return !text || moment_parse(text, false, since, err) || fail_in(err, "since");
}

cJSON *action_new_body(const struct doctype *type, const cJSON *arguments, struct error *err)
{
    const char *name = json_filled(arguments, "name");
    if (doc_find(type, name, NULL)) {
        error_set(err, "there is already a %s \"%s\"; choose another name", type->name, name);
        return NULL;
    }
    cJSON *body = json_object();
    json_set_text(body, "type", type->name);
    json_set_text(body, "name", name);
    return body;
}

bool action_retire(const struct doctype *type, struct proposal *proposal, const cJSON *arguments,
                   struct error *err)
{
    struct doc *doc = proposal_find(type, json_filled(arguments, "name"), err);
    if (!doc)
        return false;
    const char *action = json_text(arguments, "action");
    cJSON *body = json_copy(doc_saved(doc));
    json_set_bool(body, "retired", text_same(action, "retire"));
    buf_format(&proposal->summary, "%s %s \"%s\"", action, type->name, doc->name);
    return proposal_add(proposal, type, body, err);
}

/* Only the fields' names, since a value may hold a key. */
static char *describe_revision(const struct doc *doc, long revision)
{
    AUTO_JSON cJSON *before = doc_revision(doc->id, revision - 1);
    AUTO_JSON cJSON *after = doc_revision(doc->id, revision);
    if (!before)
        return xstrdup("registered");
    AUTO_BUF struct buf fields = {0};
    JSON_EACH (field, json_get(doctype_schema(doc->type), "properties"))
        if (!json_equal(json_get(before, field->string), json_get(after, field->string)))
            buf_join(&fields, ", ", field->string);
    if (text_same(fields.data, "retired"))
        return xstrdup(json_true(after, "retired") ? "retired" : "restored");
    return xformat("edited %s", buf_text(&fields));
}

struct happening {
    int64_t at;
    size_t order;
    const struct doc *doc;
    const cJSON *entry; /* of its history, or of the log */
};

static int by_time(const void *a, const void *b)
{
    const struct happening *x = a, *y = b;
    return x->at != y->at ? (x->at < y->at ? -1 : 1) : x->order < y->order ? -1 : 1;
}

static cJSON *describe(const struct happening *happening)
{
    char when[32] = "";
    struct tm utc;
    if (gmtime_r(&(time_t){(time_t)(happening->at / 1000)}, &utc))
        strftime(when, sizeof when, "%FT%TZ", &utc);
    cJSON *row = json_object();
    json_set_text(row, "time", when);
    json_set_text(row, "name", happening->doc->name);
    long revision = json_long(happening->entry, "revision", 0);
    AUTO_FREE char *change = revision ? describe_revision(happening->doc, revision) : NULL;
    json_set_text(row, "what", json_text_or(happening->entry, "what", change));
    json_set_text(row, "by", json_text(happening->entry, "author"));
    return row;
}

bool action_changes(const struct doctype *type, cJSON *(*log)(const struct doc *doc),
                    struct call *call, struct error *err)
{
    const struct doc *app = call->caller->app;
    AUTO_FREE char *bookmark =
        xformat("changes %s%s %s", type->name, app ? app->id : "", caller_name(call->caller));
    int64_t since = db_state(bookmark);
    if (!action_since(call->arguments, &since, err))
        return false;
    AUTO_JSON cJSON *records = json_array();
    VEC(struct happening) all = {0};
    struct docs docs = docs_of(type);
    VEC_EACH (doc, docs) {
        const cJSON *lists[] = {json_push(records, doc_history(*doc)),
                                log ? json_push(records, log(*doc)) : NULL};
        for (size_t i = 0; i < COUNT(lists); i++) {
            JSON_EACH (entry, lists[i]) {
                int64_t at = (int64_t)json_number(entry, "time", 0);
                if (at >= since)
                    VEC_PUSH(all, (struct happening){at, all.count, *doc, entry});
            }
        }
    }
    VEC_SORT(all, by_time);
    cJSON *changes = json_array_at(call->result, "changes");
    size_t skipped = all.count - MIN(all.count, MOST_CHANGES);
    for (size_t i = skipped; i < all.count; i++)
        json_push(changes, describe(&all.at[i]));
    if (skipped)
        json_set_number(call->result, "earlier_left_out", (double)skipped);
    if (all.count && !json_filled(call->arguments, "since"))
        db_run("INSERT OR REPLACE INTO state VALUES(?, ?)", DB_TEXT(bookmark),
               DB_INT(VEC_LAST(all).at + 1));
    VEC_FREE(all);
    return true;
}
