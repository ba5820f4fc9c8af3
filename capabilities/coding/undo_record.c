#include "capabilities/coding/undo_record.h"

#include "capabilities/coding/undo.h"
#include "core/chat/run.h"
#include "core/providers/secrets.h"
#include "core/store/db.h"

static void put_churn(cJSON *object, struct churn churn)
{
    json_set_number(object, "added", (double)churn.added);
    json_set_number(object, "removed", (double)churn.removed);
}

void undo_event(int64_t run, const char *path, const char *change, struct churn churn)
{
    cJSON *event = json_object();
    json_set_text(event, "path", path);
    json_set_text(event, "change", change);
    put_churn(event, churn);
    run_event(run, "file", event);
}

struct edit edit_new(int64_t run, const struct confine *root, const struct place *place)
{
    struct edit edit = {run, root, place};
    id_new(edit.tag);
    return edit;
}

bool edit_prepare(struct edit *edit, const char *before, const char *after, const char *bytes,
                  struct error *err)
{
    const struct place *place = edit->place;
    edit->churn = plain_compare(NULL, before, after);
    AUTO_JSON cJSON *notes = json_object();
    json_set_text(notes, "tag", edit->tag);
    json_set_number(notes, "folders", (double)place_missing(place));
    put_churn(notes, edit->churn);

    db_begin(DB_DURABLE);
    int64_t row = db_insert("INSERT INTO edits(run, folder, path, state, notes, before, after)"
                            " VALUES(?, ?, ?, ?, ?, CAST(? AS BLOB), CAST(? AS BLOB))",
                            DB_INT(edit->run), DB_TEXT(edit->root->folder), DB_TEXT(place->path),
                            DB_INT(EDIT_BEGUN), DB_JSON(notes),
                            DB_TEXT(place->exists ? before : NULL), DB_TEXT(after));
    if (!db_end(edit->run || fail(err, "the run is not on record"), err))
        return fail_in(err, "%s was not written, since that could not be undone", place->path);
    edit->row = row;
    return place_prepare(place, edit->tag, bytes, err);
}

bool edit_commit(const struct edit *edit, struct error *err)
{
    const struct place *place = edit->place;
    if (!place_commit(place, edit->tag, err))
        return false;
    undo_event(edit->run, place->path, place->exists ? "changed" : "created", edit->churn);
    return true;
}

/* A purge may have deleted the row meanwhile, and another have taken its id. */
#define OWN_ROW " WHERE id = ? AND json_extract(notes, '$.tag') = ?"

/* One that follows on from the last joins its row, so that many edits keep only two copies. */
void edit_settle(const struct edit *edit)
{
    place_settle(edit->place);
    struct db_value row = DB_INT(edit->row), tag = DB_TEXT(edit->tag);
    db_begin(DB_QUICK);
    int64_t last = db_run(
        "SELECT id FROM edits WHERE id = (SELECT max(id) FROM edits WHERE run = ? AND path = ? AND"
        " id < ?) AND folder = ? AND state = ? AND after = (SELECT before FROM edits" OWN_ROW ")",
        DB_INT(edit->run), DB_TEXT(edit->place->path), row, DB_TEXT(edit->root->folder),
        DB_INT(EDIT_WRITTEN), row, tag);
    if (last) {
        db_run("UPDATE edits SET after = (SELECT after FROM edits WHERE id = ?), notes ="
               " json_set(notes, '$.added', json_extract(notes, '$.added') + ?, '$.removed',"
               " json_extract(notes, '$.removed') + ?) WHERE id = ?",
               row, DB_INT(edit->churn.added), DB_INT(edit->churn.removed), DB_INT(last));
        db_run("DELETE FROM edits" OWN_ROW, row, tag);
    } else {
        db_run("UPDATE edits SET state = ?" OWN_ROW, DB_INT(EDIT_WRITTEN), row, tag);
    }
    /* If this fails the row stays as begun, which undo copes with. */
    db_commit(NULL);
}

void edit_abandon(struct edit *edit)
{
    if (!edit->row)
        return;
    place_tidy(edit->root, edit->place->path, edit->tag, place_missing(edit->place));
    db_run("DELETE FROM edits" OWN_ROW, DB_INT(edit->row), DB_TEXT(edit->tag));
    edit->row = 0;
}

static cJSON *disowned; /* their tags */
#define AND_OWNED " AND instr(?, json_extract(notes, '$.tag')) IS NOT TRUE"

void edit_disown(const struct edit *edit)
{
    disowned = disowned ? disowned : json_array();
    json_push(disowned, json_string(edit->tag));
}

void edit_forget(const struct edit *edit)
{
    json_remove(disowned, json_find(disowned, edit->tag));
}

cJSON *undo_files(int64_t run)
{
    cJSON *files = json_array();
    AUTO_QUERY struct query query = db_query(
        "SELECT path, (SELECT typeof(before) = 'null' FROM edits WHERE id = first), added, removed,"
        " undone FROM (SELECT path, min(id) first, sum(json_extract(notes, '$.added')) added,"
        " sum(json_extract(notes, '$.removed')) removed, min(state) = ? undone FROM edits"
        " WHERE run = ?" AND_OWNED " GROUP BY path) ORDER BY first",
        DB_INT(EDIT_UNDONE), DB_INT(run), DB_JSON(disowned));
    while (db_row(&query)) {
        cJSON *file = json_push(files, json_object());
        json_set_text(file, "path", db_text(&query, 0));
        json_set_text(file, "change", db_int(&query, 1) ? "created" : "changed");
        put_churn(file, (struct churn){(size_t)db_int(&query, 2), (size_t)db_int(&query, 3)});
        json_set_bool(file, "undone", db_int(&query, 4));
    }
    return files;
}

size_t undo_pending(int64_t run)
{
    return (size_t)db_run(
        "SELECT count(DISTINCT path) FROM edits WHERE run = ? AND state != ?" AND_OWNED,
        DB_INT(run), DB_INT(EDIT_UNDONE), DB_JSON(disowned));
}

void undo_diff(struct buf *out, int64_t run, const char *path)
{
    AUTO_QUERY struct query query =
        db_query("SELECT ifnull(CAST(before AS TEXT), ''), ifnull(CAST(after AS TEXT), '')"
                 " FROM edits WHERE run = ? AND path = ? ORDER BY id",
                 DB_INT(run), DB_TEXT(path));
    while (db_row(&query))
        plain_compare(out, db_text(&query, 0), db_text(&query, 1));
    secrets_scrub(out);
}
