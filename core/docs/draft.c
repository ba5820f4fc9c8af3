#include "core/docs/draft.h"

#include <stdio.h>

#include "core/base/text.h"
#include "core/docs/diff.h"
#include "core/docs/path.h"
#include "core/docs/refs.h"
#include "core/docs/schema.h"
#include "core/store/journal.h"

#define KEY_PREFIX "draft/"
/* The oldest steps are forgotten beyond this many bytes. */
enum { HISTORY_BYTES = 64 << 20 };

/* States, each printed as {body, trusted}: a fraction of the memory of their trees. */
struct history {
    VEC(char *) states;
    size_t bytes;
};

struct draft {
    long base_revision;
    cJSON *base;    /* the saved body that it grew from; NULL for a new document */
    cJSON *body;    /* NULL when the document does not exist */
    cJSON *trusted; /* NULL when it equals `body` */
    cJSON *rival;   /* the trusted body under a conflicting save; made on demand */
    bool changed;
    unsigned long by_hand;
    char *typing;      /* the path being typed into */
    bool changed_else; /* while typing: whether any other field differs from `base` */
    struct history undo, redo;
};

static VEC(struct doc *) drafted;

static const cJSON *schema_of(const struct doc *doc)
{
    return doctype_schema(doc->type);
}

static char *key_of(const struct doc *doc)
{
    return xformat(KEY_PREFIX "%s", doc->id);
}

static struct draft *open_draft(struct doc *doc)
{
    if (!doc->draft) {
        const cJSON *saved = doc_saved(doc);
        doc->draft = xmalloc(sizeof *doc->draft);
        *doc->draft = (struct draft){doc->revision, json_copy(saved), json_copy(saved)};
        VEC_PUSH(drafted, doc);
    }
    return doc->draft;
}

/* Lends the bodies to the result, so that printing them needs no copy. */
static cJSON *state_of(const struct draft *draft)
{
    cJSON *state = json_object();
    cJSON_AddItemReferenceToObject(state, "body", draft->body);
    cJSON_AddItemReferenceToObject(state, "trusted", draft->trusted);
    return state;
}

static cJSON *journal_entry(void *context)
{
    const struct doc *doc = context;
    if (!draft_changed(doc))
        return NULL;
    cJSON *entry = state_of(doc->draft);
    json_set_text(entry, "type", doc->type->name);
    json_set_text(entry, "id", doc->id);
    json_set_number(entry, "base", (double)doc->draft->base_revision);
    json_set_number(entry, "time", (double)loop_wall());
    return entry;
}

static void announce(struct doc *doc, bool typed)
{
    cJSON_Delete(doc->draft->rival);
    doc->draft->rival = NULL;
    AUTO_FREE char *key = key_of(doc);
    journal_touch(key, journal_entry, doc);
    doc_touch(doc, typed);
}

/* Takes both bodies. An agent that puts saved authority back has still changed the operator's. */
static void adopt(struct doc *doc, cJSON *body, cJSON *trusted)
{
    struct draft *draft = doc->draft;
    if (json_equal(body, trusted)) {
        cJSON_Delete(trusted);
        trusted = NULL;
    }
    cJSON_Delete(draft->body);
    cJSON_Delete(draft->trusted);
    draft->body = body;
    draft->trusted = trusted;
    draft->changed = body && (!json_equal(body, draft->base) || draft_unconfirmed(doc, NULL));
    draft_stop_typing(doc);
    announce(doc, false);
}

static void adopt_state(struct doc *doc, cJSON *state)
{
    cJSON *body = cJSON_DetachItemFromObjectCaseSensitive(state, "body");
    adopt(doc, body, cJSON_DetachItemFromObjectCaseSensitive(state, "trusted"));
}

static void history_clear(struct history *history)
{
    VEC_EACH (state, history->states)
        free(*state);
    VEC_FREE(history->states);
    history->bytes = 0;
}

static void history_push(struct history *history, const struct draft *draft)
{
    AUTO_JSON cJSON *state = state_of(draft);
    VEC_PUSH(history->states, json_print(state));
    history->bytes += strlen(VEC_LAST(history->states));
    while (history->bytes > HISTORY_BYTES && history->states.count > 1) {
        history->bytes -= strlen(history->states.at[0]);
        free(history->states.at[0]);
        VEC_REMOVE(history->states, 0);
    }
}

static void begin_step(struct draft *draft)
{
    if (draft->body)
        history_push(&draft->undo, draft);
    history_clear(&draft->redo);
}

static bool travel(struct doc *doc, struct history *from, struct history *to)
{
    if (!from->states.count)
        return false;
    history_push(to, doc->draft);
    AUTO_FREE char *text = from->states.at[--from->states.count];
    from->bytes -= MIN(from->bytes, strlen(text));
    AUTO_JSON cJSON *state = json_parse(text, NULL);
    adopt_state(doc, state);
    return true;
}

bool draft_undo(struct doc *doc)
{
    return doc->draft && travel(doc, &doc->draft->undo, &doc->draft->redo);
}

bool draft_redo(struct doc *doc)
{
    return doc->draft && travel(doc, &doc->draft->redo, &doc->draft->undo);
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

    struct draft *draft = open_draft(doc);
    begin_step(draft);
    cJSON *trusted = NULL;
    if (by == BY_AGENT)
        trusted = json_copy(operators_body(draft));
    else if (draft->trusted)
        trusted = merge(schema_of(doc), draft->body, next, draft->trusted, SIDE_OURS_ALONE, NULL);
    adopt(doc, next, trusted);
    draft->by_hand = by == BY_OPERATOR ? doc->version : draft->by_hand;
    next = NULL;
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
        cJSON *trusted = json_copy(draft_trusted(original));
        json_set_text(trusted, "name", name);
        adopt(copy, json_copy(draft_body(copy)), trusted);
    }
    return copy;
}

bool draft_set(struct doc *doc, const char *path, cJSON *value, enum author by, struct error *err)
{
    cJSON *body = json_copy(draft_body(doc));
    struct place place = path_find(schema_of(doc), body, path);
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
    AUTO_JSON cJSON *rest = json_copy(draft->body);
    struct place place = path_find(schema_of(doc), rest, path);
    path_set(&place, json_copy(path_find(schema_of(doc), draft->base, path).value));
    draft->changed_else = !json_equal(rest, draft->base);
    draft->typing = xstrdup(path);
    return true;
}

bool draft_type(struct doc *doc, const char *path, cJSON *value, struct error *err)
{
    struct draft *draft = doc->draft;
    if (!draft || !text_same(draft->typing, path))
        return start_typing(doc, path, value, err);

    struct place place = path_find(schema_of(doc), draft->body, path);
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
    struct place trusted = path_find(schema_of(doc), draft->trusted, path);
    if (trusted.parent)
        path_set(&trusted, json_copy(value));
    path_set(&place, value);
    draft->changed = draft->changed_else || differs_at(doc, draft->body, draft->base, path) ||
                     draft_unconfirmed(doc, NULL);
    announce(doc, true);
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

static void rebase(struct doc *doc)
{
    cJSON_Delete(doc->draft->base);
    doc->draft->base = json_copy(doc_saved(doc));
    doc->draft->base_revision = doc->revision;
}

void draft_settle(struct doc *doc)
{
    if (!doc->draft)
        return;
    /* Undoing would take back the other side of a merge, or revive what was deleted. */
    if (doc->draft->base_revision != doc->revision || !doc->revision) {
        history_clear(&doc->draft->undo);
        history_clear(&doc->draft->redo);
    }
    rebase(doc);
    adopt(doc, json_copy(doc_saved(doc)), NULL);
}

void draft_discard(struct doc *doc)
{
    if (!draft_changed(doc))
        return;
    begin_step(doc->draft);
    draft_settle(doc);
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
    if (!doc->draft || !doc->draft->trusted)
        return false;
    AUTO_JSON cJSON *before = schema_project(schema_of(doc), doc->draft->trusted, "x-authority");
    AUTO_JSON cJSON *after = schema_project(schema_of(doc), doc->draft->body, "x-authority");
    if (json_equal(before, after))
        return false;
    if (diff)
        diff_documents(diff, before, after);
    return true;
}

void draft_confirm(struct doc *doc)
{
    if (!doc->draft || !doc->draft->trusted)
        return;
    begin_step(doc->draft);
    adopt(doc, json_copy(doc->draft->body), NULL);
}

cJSON *draft_merged(struct doc *doc, enum side winner, cJSON *conflicts)
{
    const struct draft *draft = open_draft(doc);
    return merge(schema_of(doc), draft->base, draft->body, doc_saved(doc), winner, conflicts);
}

typedef cJSON *rewrite_fn(struct doc *doc, const cJSON *body, const void *context);

static void rewrite_state(struct doc *doc, cJSON *state, rewrite_fn *rewrite, const void *context)
{
    static const char *const bodies[] = {"body", "trusted"};
    for (size_t i = 0; i < COUNT(bodies); i++)
        if (json_get(state, bodies[i]))
            json_set(state, bodies[i], rewrite(doc, json_get(state, bodies[i]), context));
}

/* Changes the past as well as the present, so that undoing cannot take the change back. */
static cJSON *rewrite_all(struct doc *doc, rewrite_fn *rewrite, const void *context)
{
    struct history *histories[] = {&doc->draft->undo, &doc->draft->redo};
    for (size_t i = 0; i < COUNT(histories); i++) {
        histories[i]->bytes = 0;
        VEC_EACH (text, histories[i]->states) {
            AUTO_JSON cJSON *state = json_parse(*text, NULL);
            rewrite_state(doc, state, rewrite, context);
            free(*text);
            *text = json_print(state);
            histories[i]->bytes += strlen(*text);
        }
    }
    cJSON *state = state_of(doc->draft);
    rewrite_state(doc, state, rewrite, context);
    return state;
}

static cJSON *onto_saved(struct doc *doc, const cJSON *body, const void *context)
{
    return merge(schema_of(doc), doc->draft->base, body, doc_saved(doc), SIDE_THEIRS, NULL);
}

void draft_follow(struct doc *doc)
{
    struct draft *draft = doc->draft;
    if (!draft || draft->base_revision == doc->revision)
        return;
    if (!draft->changed) {
        draft_settle(doc);
    } else if (!doc->revision) {
        /* Deleted by someone else: the work stays, as a new document. */
        rebase(doc);
        announce(doc, false);
    } else if (json_equal(draft->body, doc_saved(doc))) {
        rebase(doc);
        draft_settle(doc);
    } else {
        AUTO_JSON cJSON *conflicts = json_array();
        AUTO_JSON cJSON *merged = draft_merged(doc, SIDE_OURS, conflicts);
        if (json_first(conflicts) || !doctype_accept(doc->type, merged, NULL, NULL)) {
            announce(doc, false);
            return;
        }
        AUTO_JSON cJSON *state = rewrite_all(doc, onto_saved, NULL);
        rebase(doc);
        adopt_state(doc, state);
    }
}

static cJSON *with_new_name(struct doc *doc, const cJSON *body, const void *context)
{
    const char *const *change = context;
    cJSON *copy = json_copy(body);
    refs_rename(doc->type, copy, change[0], change[1], change[2]);
    return copy;
}

/* Whether the name is in any of its bodies, or may be in one that undo or redo would bring back. */
static bool may_name(const struct doc *doc, const char *kind, const char *name)
{
    const struct draft *draft = doc->draft;
    const cJSON *bodies[] = {draft->base, draft->body, draft->trusted};
    for (size_t i = 0; i < COUNT(bodies); i++)
        if (refs_names(doc->type, bodies[i], kind, name))
            return true;
    AUTO_JSON cJSON *string = json_string(name);
    AUTO_FREE char *quoted = json_print(string);
    const struct history *histories[] = {&draft->undo, &draft->redo};
    for (size_t i = 0; i < COUNT(histories); i++)
        VEC_EACH (text, histories[i]->states)
            if (strstr(*text, quoted))
                return true;
    return false;
}

void drafts_rename(const char *kind, const char *from, const char *to)
{
    const char *change[] = {kind, from, to};
    VEC_EACH (at, drafted) {
        struct doc *doc = *at;
        if (text_same(doc->type->name, kind) || !may_name(doc, kind, from))
            continue;
        /* Or the saved document's new name would merge in as someone else's edit. */
        refs_rename(doc->type, doc->draft->base, kind, from, to);
        AUTO_JSON cJSON *state = rewrite_all(doc, with_new_name, change);
        adopt_state(doc, state);
    }
}

void draft_forget(const struct doc *doc)
{
    AUTO_FREE char *key = key_of(doc);
    journal_forget(key);
}

/* No process held this body, so nobody made it follow what was renamed meanwhile. */
static void catch_up(const struct doc *doc, cJSON *body, int64_t since)
{
    AUTO_REFS struct refs refs = refs_in(doc->type, body);
    VEC_EACH (ref, refs) {
        const struct doctype *type = doctype_find(ref->kind, NULL);
        const char *name = ref->node->valuestring;
        const struct doc *renamed =
            type && !doc_find(type, name, NULL) ? doc_once_called(type, name, since) : NULL;
        if (renamed)
            xreplace(&ref->node->valuestring, renamed->name);
    }
}

bool draft_recover(struct doc *doc)
{
    AUTO_FREE char *key = key_of(doc);
    AUTO_JSON cJSON *entry = draft_changed(doc) ? NULL : journal_take(key);
    if (!json_get(entry, "body"))
        return false;
    struct draft *draft = open_draft(doc);
    history_clear(&draft->undo);
    history_clear(&draft->redo);
    draft->base_revision = json_long(entry, "base", 0);
    cJSON_Delete(draft->base);
    draft->base = doc_revision(doc->id, draft->base_revision);
    cJSON *bodies[] = {draft->base, json_get(entry, "body"), json_get(entry, "trusted")};
    for (size_t i = 0; i < COUNT(bodies); i++)
        catch_up(doc, bodies[i], (int64_t)json_number(entry, "time", 0));
    adopt_state(doc, entry);
    draft_follow(doc);
    return draft_changed(doc);
}

cJSON *drafts_journalled(void)
{
    AUTO_JSON cJSON *entries = journal_list(KEY_PREFIX);
    cJSON *drafts = json_array();
    JSON_EACH (entry, entries) {
        const cJSON *data = json_get(entry, "data");
        if (json_text(data, "id") && doctype_find(json_text_or(data, "type", ""), NULL))
            json_set_text(json_push(drafts, json_copy(data)), "owner", json_text(entry, "owner"));
    }
    return drafts;
}

size_t drafts_recover(void)
{
    size_t count = 0;
    AUTO_JSON cJSON *drafts = drafts_journalled();
    JSON_EACH (draft, drafts) {
        const struct doctype *type = doctype_find(json_text(draft, "type"), NULL);
        count += draft_recover(doc_by_id(type, json_text(draft, "id"), true));
    }
    return count;
}
