#include "core/docs/draft.h"

#include "core/base/text.h"
#include "core/docs/diff.h"
#include "core/docs/draft_state.h"
#include "core/docs/patch.h"
#include "core/docs/path.h"
#include "core/docs/refs.h"
#include "core/docs/schema.h"

static VEC(struct doc *) drafted;

static const cJSON *schema_of(const struct doc *doc)
{
    return doctype_schema(doc->type);
}

struct draft *draft_open(struct doc *doc)
{
    if (!doc->draft) {
        cJSON *state = json_object(), *body = json_set(state, "body", json_copy(doc_saved(doc)));
        doc->draft = xmalloc(sizeof *doc->draft);
        *doc->draft = (struct draft){doc->revision, doc->saved, {state}, body};
        VEC_PUSH(drafted, doc);
    }
    return doc->draft;
}

void draft_set_base(struct doc *doc, cJSON *base)
{
    if (doc->draft->base != doc->saved)
        cJSON_Delete(doc->draft->base);
    doc->draft->base = base;
}

bool draft_keeps(const struct doc *doc, const cJSON *body)
{
    return doc->draft && doc->draft->base == body;
}

struct docs drafts_opened(void)
{
    return (struct docs){drafted.at, drafted.count};
}

void draft_announce(struct doc *doc, bool typed)
{
    /* Those who point into a body rely on typing to leave its parts where they are. */
    bool in_place = typed && !doc->draft->rival;
    cJSON_Delete(doc->draft->rival);
    doc->draft->rival = NULL;
    draft_journal(doc);
    doc_touch(doc, in_place);
}

/* Many edits add to the end of a list, which shows without comparing the rest. */
static bool ends_differently(const cJSON *body, const cJSON *base)
{
    JSON_EACH (field, body) {
        const cJSON *old = json_first(json_get(base, field->string)), *new = field->child;
        if (cJSON_IsArray(field) && old && new && !json_equal(old->prev, new->prev))
            return true;
    }
    return false;
}

/* Put back as it began, a draft that conflicted still does not show what is saved now. */
static bool lags(const struct doc *doc)
{
    return doc->draft->base_revision != doc->revision;
}

void draft_renew(struct doc *doc)
{
    struct draft *draft = doc->draft;
    draft->body = json_get(draft->timeline.now, "body");
    draft->trusted = json_get(draft->timeline.now, "trusted");
    draft->authority = AUTHORITY_UNKNOWN;
    /* An agent that puts saved authority back has still changed the operator's. */
    draft->changed =
        draft->body && (lags(doc) || ends_differently(draft->body, draft->base) ||
                        !json_equal(draft->body, draft->base) || draft_unconfirmed(doc, NULL));
    draft_stop_typing(doc);
    draft_announce(doc, false);
}

void draft_adopt(struct doc *doc, const cJSON *body, const cJSON *trusted, bool step)
{
    AUTO_JSON cJSON *state = json_object();
    json_set(state, "body", sketch_borrow(body));
    json_set(state, "trusted", json_equal(body, trusted) ? NULL : sketch_borrow(trusted));
    (step ? timeline_step : timeline_amend)(&doc->draft->timeline, state);
    draft_renew(doc);
}

static bool travel(struct doc *doc, bool (*go)(struct timeline *timeline))
{
    bool moved = doc->draft && go(&doc->draft->timeline);
    if (moved)
        draft_renew(doc);
    return moved;
}

bool draft_undo(struct doc *doc)
{
    return travel(doc, timeline_undo);
}

bool draft_redo(struct doc *doc)
{
    return travel(doc, timeline_redo);
}

const cJSON *draft_body(struct doc *doc)
{
    return doc->draft ? doc->draft->body : doc_saved(doc);
}

static const cJSON *operators_body(const struct draft *draft)
{
    return draft->trusted ? draft->trusted : draft->body;
}

const cJSON *draft_trusted(struct doc *doc)
{
    struct draft *draft = doc->draft;
    if (!draft)
        return doc_saved(doc);
    if (draft->base_revision == doc->revision)
        return operators_body(draft);
    /* What someone else saved binds at once, even while the draft conflicts with it. */
    if (!draft->rival)
        draft->rival = merge(schema_of(doc), draft->base, operators_body(draft), doc_saved(doc),
                             SIDE_THEIRS, NULL);
    return draft->rival;
}

bool draft_changed(const struct doc *doc)
{
    return doc->draft && doc->draft->changed;
}

struct docs drafts_all(void)
{
    static VEC(struct doc *) changed;
    changed.count = 0;
    VEC_EACH (doc, drafted)
        if (draft_changed(*doc))
            VEC_PUSH(changed, *doc);
    return (struct docs){changed.at, changed.count};
}

static bool check_name(const struct doc *doc, const char *name, struct error *err)
{
    const struct doc *other = doc_find(doc->type, name, NULL);
    return !other || other == doc ||
           fail(err, "name: there is already a %s \"%s\"", doc->type->name, name);
}

bool draft_replace(struct doc *doc, cJSON *body, enum author by, struct error *err)
{
    AUTO_JSON cJSON *next = body;
    const cJSON *now = draft_body(doc);
    if (!doctype_accept(doc->type, next, NULL, err))
        return false;
    const char *name = json_text(next, "name");
    if ((!text_same(name, json_text(now, "name")) && !check_name(doc, name, err)) ||
        !refs_check_new(doc->type, next, now, err))
        return false;
    if (json_equal(next, now))
        return true;

    struct draft *draft = draft_open(doc);
    AUTO_JSON cJSON *merged =
        by == BY_OPERATOR && draft->trusted
            ? merge_sketch(schema_of(doc), draft->body, next, draft->trusted, SIDE_OURS_ALONE, NULL)
            : NULL;
    /* Making a document is no step, but it ends what could have been redone. */
    if (!now)
        timeline_forget(&draft->timeline);
    draft_adopt(doc, next, by == BY_AGENT ? operators_body(draft) : merged, now);
    draft->by_hand = by == BY_OPERATOR ? doc->version : draft->by_hand;
    return true;
}

struct doc *draft_create(const struct doctype *type, const char *name, const cJSON *model,
                         struct error *err)
{
    char id[ID_SIZE];
    id_new(id);
    struct doc *doc = doc_by_id(type, id, true);
    cJSON *body = model ? json_copy(model) : json_object();
    json_set_text(body, "type", type->name);
    json_set_text(body, "name", name);
    return draft_replace(doc, body, BY_OPERATOR, err) ? doc : NULL;
}

struct doc *draft_duplicate(struct doc *original, const char *name, struct error *err)
{
    if (!original->approved) {
        error_set(err, "%s \"%s\" is inert; approve it before you copy it", original->type->name,
                  original->name);
        return NULL;
    }
    struct doc *copy = draft_create(original->type, name, draft_body(original), err);
    if (copy && original->draft && original->draft->trusted) {
        AUTO_JSON cJSON *trusted = sketch_of(draft_trusted(original));
        json_set_text(trusted, "name", name);
        draft_adopt(copy, draft_body(copy), trusted, false);
    }
    return copy;
}

bool draft_set(struct doc *doc, const char *path, cJSON *value, enum author by, struct error *err)
{
    cJSON *body = sketch_of(draft_body(doc));
    struct spot place = path_open(schema_of(doc), body, path);
    if (!place.schema || !cJSON_IsObject(place.parent)) {
        cJSON_Delete(value);
        cJSON_Delete(body);
        return fail(err, "%s \"%s\" has no %s", doc->type->name, doc->name, path);
    }
    path_set(&place, value);
    return draft_replace(doc, body, by, err);
}

bool draft_include(struct doc *doc, const char *path, const char *name, bool included,
                   enum author by, struct error *err)
{
    const cJSON *old = path_find(schema_of(doc), draft_body(doc), path).value;
    cJSON *names = old ? json_copy(old) : json_array();
    if (!included)
        json_remove(names, json_find(names, name));
    else if (!json_find(names, name))
        json_push(names, json_string(name));
    return draft_set(doc, path, names, by, err);
}

static bool differs_at(const struct doc *doc, const cJSON *a, const cJSON *b, const char *path)
{
    return !json_equal(path_find(schema_of(doc), a, path).value,
                       path_find(schema_of(doc), b, path).value);
}

static bool start_typing(struct doc *doc, const char *path, cJSON *value, struct error *err)
{
    unsigned long before = doc->version;
    if (!draft_set(doc, path, value, BY_OPERATOR, err))
        return false;
    if (doc->version == before)
        return true;
    struct draft *draft = doc->draft;
    AUTO_JSON cJSON *rest = sketch_of(draft->body);
    struct spot place = path_open(schema_of(doc), rest, path);
    path_set(&place, json_copy(path_find(schema_of(doc), draft->base, path).value));
    draft->changed_else = lags(doc) || !json_equal(rest, draft->base);
    draft->typing = xstrdup(path);
    timeline_unseal(&draft->timeline);
    return true;
}

bool draft_type(struct doc *doc, const char *path, cJSON *value, struct error *err)
{
    struct draft *draft = doc->draft;
    if (!draft || !text_same(draft->typing, path))
        return start_typing(doc, path, value, err);

    struct spot place = path_find(schema_of(doc), draft->body, path);
    bool needed = json_find(json_get(place.parent_schema, "required"), place.name);
    /* Only the check of the whole document can refuse these. */
    if (!place.parent || (needed && schema_omits(place.parent_schema, place.name, value)))
        return start_typing(doc, path, value, err);
    if ((!schema_omits(place.parent_schema, place.name, value) &&
         !schema_check(place.schema, value, place.name, NULL, err)) ||
        (text_same(path, "name") && !check_name(doc, cJSON_GetStringValue(value), err))) {
        cJSON_Delete(value);
        return false;
    }
    struct spot trusted = path_find(schema_of(doc), draft->trusted, path);
    if (trusted.parent)
        path_set(&trusted, json_copy(value));
    path_set(&place, value);
    draft->authority = AUTHORITY_UNKNOWN;
    draft->changed = draft->changed_else || differs_at(doc, draft->body, draft->base, path) ||
                     draft_unconfirmed(doc, NULL);
    draft_announce(doc, true);
    draft->by_hand = doc->version;
    return true;
}

unsigned long draft_edited_by_hand(const struct doc *doc)
{
    return doc->draft ? doc->draft->by_hand : 0;
}

void draft_stop_typing(struct doc *doc)
{
    if (doc->draft)
        xreplace(&doc->draft->typing, NULL);
}

bool draft_differs(struct doc *doc, const char *path)
{
    return draft_changed(doc) && differs_at(doc, doc->draft->body, doc->draft->base, path);
}

bool draft_by_agent(struct doc *doc, const char *path)
{
    return doc->draft && doc->draft->trusted &&
           differs_at(doc, doc->draft->body, doc->draft->trusted, path);
}

bool draft_unconfirmed(struct doc *doc, struct buf *diff)
{
    struct draft *draft = doc->draft;
    if (!draft || !draft->trusted || draft->authority == AUTHORITY_SAME)
        return false;
    if (!diff && draft->authority == AUTHORITY_DIFFERS)
        return true;
    AUTO_JSON cJSON *before = schema_project(schema_of(doc), draft->trusted, "x-authority");
    AUTO_JSON cJSON *after = schema_project(schema_of(doc), draft->body, "x-authority");
    draft->authority = json_equal(before, after) ? AUTHORITY_SAME : AUTHORITY_DIFFERS;
    if (diff && draft->authority == AUTHORITY_DIFFERS)
        diff_documents(diff, before, after);
    return draft->authority == AUTHORITY_DIFFERS;
}

void draft_confirm(struct doc *doc)
{
    if (doc->draft && doc->draft->trusted)
        draft_adopt(doc, doc->draft->body, NULL, true);
}
