#include "core/docs/save.h"

#include "core/base/text.h"
#include "core/docs/patch.h"
#include "core/docs/refs.h"
#include "core/skills/layers.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "core/tools/app_actions.h"
#include "core/tools/functioncall.h"

void save_begin(void)
{
    db_begin(DB_DURABLE);
    /* Under the write lock, so what is read now cannot move before the commit. */
    docs_refresh();
    for (const struct doctype *type = doctypes; type->name; type++)
        docs_of(type);
}

static bool after_transaction(bool saved)
{
    /* Even if not, since what was read during a failure may be partial. */
    docs_refresh();
    if (saved)
        peers_poke();
    return saved;
}

bool save_end(bool ok, struct error *err)
{
    return after_transaction(db_end(ok, err));
}

/* Random, so that a change that was rolled back cannot share its stamp with a later one. */
static void stamp_change(void)
{
    db_run("INSERT OR REPLACE INTO state VALUES('" DOCS_STAMP "', random())");
}

static void remove_document(const char *id)
{
    stamp_change();
    db_run("DELETE FROM documents WHERE id = ?", DB_TEXT(id));
    db_run("DELETE FROM refs WHERE document = ?", DB_TEXT(id));
}

static long last_revision(const char *id)
{
    return (long)db_run("SELECT max(revision) FROM revisions WHERE document = ?", DB_TEXT(id));
}

/* Each is read from the store, since this transaction may have written it already. */
static void rename_in_users(const char *kind, const char *from, const char *to, const char *own_id,
                            const char *author)
{
    struct users users = refs_users(kind, from, VIEW_SAVED);
    VEC_EACH (user, users) {
        const char *id = (*user)->id;
        AUTO_JSON cJSON *before = doc_revision(id, last_revision(id));
        AUTO_JSON cJSON *body = json_copy(before);
        refs_rename((*user)->type, body, kind, from, to);
        if (!text_same(id, own_id) && !json_equal(body, before))
            save_body((*user)->type, id, body, author,
                      db_run("SELECT approved FROM documents WHERE id = ?", DB_TEXT(id)));
    }
    VEC_FREE(users);
}

/* Gives the app's body, with its own permissions following too. */
static cJSON *follow_actions(const char *id, const cJSON *body, const char *author)
{
    AUTO_JSON cJSON *before = doc_revision(id, last_revision(id));
    AUTO_JSON cJSON *renames = app_actions_renamed(before, body);
    cJSON *own = json_copy(body);
    JSON_EACH (rename, renames) {
        AUTO_FREE char *from = xformat("%s.%s", json_text(before, "name"), rename->string);
        AUTO_FREE char *to = xformat("%s.%s", json_text(before, "name"), rename->valuestring);
        rename_in_users("tool", from, to, id, author);
        refs_rename(app_type, own, "tool", from, to);
    }
    return own;
}

long save_body(const struct doctype *type, const char *id, const cJSON *body, const char *author,
               bool approved)
{
    AUTO_JSON cJSON *app = type == app_type ? follow_actions(id, body, author) : NULL;
    body = app ? app : body;
    long revision = 1 + last_revision(id);
    AUTO_JSON cJSON *inert = doctype_to_approve(type, body);
    remove_document(id);
    db_run("INSERT INTO documents VALUES(?, ?, ?, ?, ?)", DB_TEXT(type->name),
           DB_TEXT(json_text(body, "name")), DB_TEXT(id), DB_INT(revision),
           DB_INT(approved || !inert));
    db_run("INSERT INTO revisions VALUES(?, ?, ?, ?, ?)", DB_TEXT(id), DB_INT(revision),
           DB_INT(loop_wall()), DB_TEXT(author), DB_JSON(body));
    AUTO_REFS struct refs refs = refs_in(type, body);
    VEC_EACH (ref, refs)
        db_run("INSERT OR IGNORE INTO refs VALUES(?, ?, ?)", DB_TEXT(ref->kind),
               DB_TEXT(ref_name(ref)), DB_TEXT(id));
    return revision;
}

static bool check_saved(const struct doctype *type, const char *name, const char *field,
                        struct error *err)
{
    const struct doc *target = doc_find(type, name, err);
    if (!target)
        return fail_in(err, "%s", field);
    return target->revision ||
           fail(err, "%s: save the new %s \"%s\" first", field, type->name, name);
}

bool save_check_references(const struct doctype *owner, const cJSON *body, struct error *err)
{
    AUTO_REFS struct refs refs = refs_in(owner, body);
    VEC_EACH (ref, refs) {
        const struct doctype *type = ref_needs(ref);
        if (type && !check_saved(type, ref_name(ref), ref->field, err))
            return false;
    }
    AUTO_FREE char *service = owner == functioncall_type ? functioncall_service(body) : NULL;
    return !service || check_saved(service_type, service, "executor.ref", err);
}

static bool check_merged(struct doc *doc, cJSON *body, struct error *err)
{
    if (!doctype_accept(doc->type, body, NULL, err) || !save_check_references(doc->type, body, err))
        return false;
    const struct doc *other = doc_find(doc->type, json_text(body, "name"), NULL);
    return !other || other == doc || !other->revision ||
           fail(err, "there is already a %s \"%s\"; rename this one", doc->type->name, other->name);
}

cJSON *save_preview(struct doc *doc, const struct save *how, struct error *err)
{
    AUTO_JSON cJSON *own_list = json_array();
    cJSON *conflicts = how->conflicts ? how->conflicts : own_list;
    cJSON *body = draft_stands_alone(doc) ? sketch_toward(doc_saved(doc), draft_body(doc))
                                          : draft_merged(doc, how->winner, conflicts);
    if (json_first(conflicts) && !how->settle) {
        AUTO_BUF struct buf paths = {0};
        json_join(&paths, conflicts, ", ");
        error_set(err, "someone else saved a different %s; the operator must choose which to keep",
                  buf_text(&paths));
    } else if (check_merged(doc, body, err)) {
        return body;
    }
    cJSON_Delete(body);
    return NULL;
}

/* Takes the body. An app may be granted its own actions. */
static cJSON *under_new_name(const struct doc *doc, cJSON *body)
{
    cJSON *whole = json_copy(body);
    cJSON_Delete(body);
    refs_rename(doc->type, whole, doc->type->name, doc->name, json_text(whole, "name"));
    return whole;
}

/* If what it writes is the draft alone, as it stands, that is left in *plain. */
static bool write_draft(struct doc *doc, const struct save *how, cJSON **plain, struct error *err)
{
    if (how->pinned && doc->revision != how->revision)
        return fail(err, "someone else saved it meanwhile; look at it again");
    if (!draft_changed(doc))
        return true;
    cJSON *body = how->previewed && how->previewed_at == docs_version()
                      ? sketch_borrow(how->previewed)
                      : save_preview(doc, how, err);
    if (!body)
        return false;
    bool renamed = doc->revision && !text_same(json_text(body, "name"), doc->name);
    body = renamed ? under_new_name(doc, body) : body;
    bool differs = !json_equal(body, doc_saved(doc));
    if (differs)
        save_body(doc->type, doc->id, body, how->author, doc->approved);
    if (renamed)
        rename_in_users(doc->type->name, doc->name, json_text(body, "name"), doc->id, how->author);
    draft_forget(doc);
    if (differs && !renamed && doc->type != app_type && draft_stands_alone(doc))
        *plain = body;
    else
        cJSON_Delete(body);
    return true;
}

bool save_draft(struct doc *doc, const struct save *how, struct error *err)
{
    AUTO_JSON cJSON *plain = NULL;
    save_begin();
    bool written = write_draft(doc, how, &plain, err);
    long revision = last_revision(doc->id);
    bool saved = db_end(written, err);
    /* Reading it back would cost more than writing it did. */
    if (saved && plain)
        draft_became(doc, revision, plain);
    if (!after_transaction(saved))
        return fail_in(err, "%s \"%s\" is not saved", doc->type->name, doc->name);
    if (!plain || draft_changed(doc))
        draft_settle(doc);
    return true;
}

bool save_check_unused(const struct doc *doc, struct error *err)
{
    if (doc->type == skill_type && skills_outlive_document(doc->name))
        return true;
    AUTO_JSON cJSON *names = json_array();
    const struct view views[] = {VIEW_SAVED, VIEW_DRAFTS};
    for (size_t i = 0; i < COUNT(views); i++) {
        struct users users = refs_users(doc->type->name, doc->name, views[i]);
        VEC_EACH (user, users) {
            AUTO_FREE char *name = xformat("%s \"%s\"", (*user)->type->name, (*user)->name);
            if (*user != doc && !json_find(names, name))
                json_push(names, json_string(name));
        }
        VEC_FREE(users);
    }
    AUTO_BUF struct buf list = {0};
    json_join(&list, names, ", ");
    return !list.length ||
           fail(err, "%s \"%s\" is used by %s", doc->type->name, doc->name, list.data);
}

bool save_deletion(struct doc *doc, struct error *err)
{
    save_begin();
    remove_document(doc->id);
    /* Or someone's draft of it, saved later, would bring them back. */
    db_run("UPDATE app_keys SET app = NULL, hash = NULL WHERE app = ?", DB_TEXT(doc->id));
    draft_forget(doc);
    if (!save_end(save_check_unused(doc, err), err))
        return false;
    draft_settle(doc);
    return true;
}

void save_mark_approved(const struct doc *doc)
{
    stamp_change();
    db_run("UPDATE documents SET approved = 1 WHERE id = ?", DB_TEXT(doc->id));
}

bool save_approval(struct doc *doc, long revision, struct error *err)
{
    save_begin();
    save_mark_approved(doc);
    return save_end(doc->revision == revision || fail(err, "it changed meanwhile; look again"),
                    err);
}

cJSON *save_inert_fields(struct doc *doc)
{
    return doc->approved ? NULL : doctype_to_approve(doc->type, doc_saved(doc));
}
