/* The parts of draft.h that keep a draft up with what is saved, and with what is renamed. */
#include "core/base/text.h"
#include "core/docs/draft_state.h"
#include "core/docs/patch.h"
#include "core/docs/refs.h"

bool draft_stands_alone(struct doc *doc)
{
    return doc_saved(doc) && draft_open(doc)->base == doc->saved;
}

cJSON *draft_merged(struct doc *doc, enum side winner, cJSON *conflicts)
{
    const struct draft *draft = draft_open(doc);
    return merge(doctype_schema(doc->type), draft->base, draft->body, doc_saved(doc), winner,
                 conflicts);
}

static void rebase(struct doc *doc)
{
    draft_set_base(doc, (cJSON *)doc_saved(doc));
    doc->draft->base_revision = doc->revision;
}

static void return_to_saved(struct doc *doc, bool step)
{
    /* Undoing would take back the other side of a merge, or revive what was deleted. */
    bool final = doc->draft->base_revision != doc->revision || !doc->revision;
    if (final)
        timeline_forget(&doc->draft->timeline);
    rebase(doc);
    draft_adopt(doc, doc_saved(doc), NULL, step && !final);
}

void draft_settle(struct doc *doc)
{
    if (doc->draft)
        return_to_saved(doc, false);
}

void draft_became(struct doc *doc, long revision, const cJSON *body)
{
    rebase(doc);
    cJSON_Delete(patch_apply(doc->saved, patch_between(doc->saved, body)));
    doc->revision = doc->draft->base_revision = revision;
    draft_adopt(doc, doc->draft->body, NULL, false);
}

void draft_discard(struct doc *doc)
{
    if (draft_changed(doc))
        return_to_saved(doc, true);
}

static void drop_needless_trusted(cJSON *state)
{
    if (json_equal(json_get(state, "body"), json_get(state, "trusted")))
        json_set(state, "trusted", NULL);
}

struct following {
    struct doc *doc;
    bool spoilt; /* some state of the timeline is no valid document any more */
};

static void onto_saved(cJSON *state, void *context)
{
    struct following *following = context;
    struct doc *doc = following->doc;
    for (cJSON *body = state->child; body; body = body->next)
        body = json_set(state, body->string,
                        merge(doctype_schema(doc->type), doc->draft->base, body, doc_saved(doc),
                              SIDE_THEIRS, NULL));
    cJSON *body = json_get(state, "body");
    following->spoilt = following->spoilt || (body && !doctype_accept(doc->type, body, NULL, NULL));
    drop_needless_trusted(state);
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
        draft_announce(doc, false);
    } else if (json_equal(draft->body, doc_saved(doc))) {
        rebase(doc);
        draft_settle(doc);
    } else {
        AUTO_JSON cJSON *conflicts = json_array();
        AUTO_JSON cJSON *merged = draft_merged(doc, SIDE_OURS, conflicts);
        if (json_first(conflicts) || !doctype_accept(doc->type, merged, NULL, NULL)) {
            draft_announce(doc, false);
            return;
        }
        struct following following = {doc};
        timeline_rewrite(&draft->timeline, onto_saved, &following);
        /* Later edits are checked only where they differ, so undo must not lead to such a state. */
        if (following.spoilt)
            timeline_forget(&draft->timeline);
        rebase(doc);
        draft_renew(doc);
    }
}

void drafts_unmoor(void)
{
    struct docs drafted = drafts_opened();
    VEC_EACH (at, drafted) {
        struct draft *draft = (*at)->draft;
        AUTO_JSON cJSON *stored = doc_revision((*at)->id, draft->base_revision);
        if (!json_equal(stored, draft->base))
            draft->base_revision = REVISION_LOST;
    }
}

struct renaming {
    const struct doctype *within;
    const char *kind, *from, *to;
};

static void with_new_name(cJSON *state, void *context)
{
    const struct renaming *change = context;
    JSON_EACH (body, state)
        refs_rename(change->within, body, change->kind, change->from, change->to);
    drop_needless_trusted(state);
}

/* Whether the name is in any of its bodies, or may be in one that undo or redo would bring back. */
static bool may_name(const struct doc *doc, const char *kind, const char *name)
{
    const struct draft *draft = doc->draft;
    const cJSON *bodies[] = {draft->base, draft->body, draft->trusted};
    for (size_t i = 0; i < COUNT(bodies); i++)
        if (refs_names(doc->type, bodies[i], kind, name))
            return true;
    return timeline_mentions(&draft->timeline, name);
}

void drafts_rename(const char *kind, const char *from, const char *to)
{
    struct docs drafted = drafts_opened();
    VEC_EACH (at, drafted) {
        struct doc *doc = *at;
        /* Only an app or a functioncall can name another of its own type. */
        bool apart =
            (doc->type != app_type && doc->type != functioncall_type) || text_same(doc->name, to);
        if ((apart && text_same(doc->type->name, kind)) || !may_name(doc, kind, from))
            continue;
        /* Or the saved document's new name would merge in as someone else's edit. */
        draft_set_base(doc, json_copy(doc->draft->base));
        refs_rename(doc->type, doc->draft->base, kind, from, to);
        timeline_rewrite(&doc->draft->timeline, with_new_name,
                         &(struct renaming){doc->type, kind, from, to});
        draft_renew(doc);
    }
}
