/* The parts of draft.h that journal a draft, and take it up again. */
#include "core/docs/draft_state.h"
#include "core/docs/patch.h"
#include "core/docs/refs.h"
#include "core/store/journal.h"

#define KEY_PREFIX "draft/"

static char *key_of(const struct doc *doc)
{
    return xformat(KEY_PREFIX "%s", doc->id);
}

static cJSON *journal_entry(void *context)
{
    const struct doc *doc = context;
    if (!draft_changed(doc))
        return NULL;
    cJSON *entry = sketch_of(doc->draft->timeline.now);
    json_set_text(entry, "type", doc->type->name);
    json_set_text(entry, "id", doc->id);
    json_set_number(entry, "base", (double)doc->draft->base_revision);
    if (doc->draft->base_revision == REVISION_LOST)
        json_set(entry, "was", sketch_borrow(doc->draft->base));
    json_set_number(entry, "time", (double)loop_wall());
    return entry;
}

void draft_journal(struct doc *doc)
{
    AUTO_FREE char *key = key_of(doc);
    journal_touch(key, journal_entry, doc);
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
        const struct doctype *type = doctype_of_kind(ref->kind);
        const char *name = ref_name(ref);
        const struct doc *renamed =
            type && !doc_find(type, name, NULL) ? doc_once_called(type, name, since) : NULL;
        if (renamed)
            ref_set(ref, renamed->name);
    }
}

cJSON *draft_journalled_base(const cJSON *entry)
{
    long revision = json_long(entry, "base", 0);
    return revision == REVISION_LOST ? json_copy(json_get(entry, "was"))
                                     : doc_revision(json_text(entry, "id"), revision);
}

static bool adopt_entry(struct doc *doc, const cJSON *entry)
{
    if (!json_get(entry, "body"))
        return false;
    struct draft *draft = draft_open(doc);
    timeline_forget(&draft->timeline);
    draft->base_revision = json_long(entry, "base", 0);
    draft_set_base(doc, draft_journalled_base(entry));
    cJSON *bodies[] = {draft->base, json_get(entry, "body"), json_get(entry, "trusted")};
    for (size_t i = 0; i < COUNT(bodies); i++)
        catch_up(doc, bodies[i], (int64_t)json_number(entry, "time", 0));
    if (draft->base_revision == doc->revision && json_equal(draft->base, doc_saved(doc)))
        draft_set_base(doc, doc->saved);
    draft_adopt(doc, bodies[1], bodies[2], false);
    draft_follow(doc);
    return draft_changed(doc);
}

bool draft_recover(struct doc *doc)
{
    AUTO_FREE char *key = key_of(doc);
    AUTO_JSON cJSON *entry = draft_changed(doc) ? NULL : journal_take(key);
    return adopt_entry(doc, entry);
}

bool draft_restore(struct doc *doc, cJSON *body, struct error *err)
{
    json_set_text(body, "name", json_text(draft_body(doc), "name"));
    catch_up(doc, body, 0);
    cJSON *sketch = sketch_toward(draft_body(doc), body);
    cJSON_Delete(body);
    return draft_replace(doc, sketch, BY_OPERATOR, err);
}

static struct doc *document_of(const cJSON *draft)
{
    return doc_by_id(doctype_find(json_text(draft, "type"), NULL), json_text(draft, "id"), true);
}

void drafts_borrow(void)
{
    AUTO_JSON cJSON *drafts = drafts_journalled();
    JSON_EACH (draft, drafts)
        adopt_entry(document_of(draft), draft);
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
    JSON_EACH (draft, drafts)
        count += draft_recover(document_of(draft));
    return count;
}
