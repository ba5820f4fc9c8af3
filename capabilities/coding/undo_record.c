#include "capabilities/coding/undo_record.h"

#include "capabilities/coding/undo.h"
#include "core/base/id.h"
#include "core/base/text.h"
#include "core/chat/run.h"
#include "core/docs/diff.h"
#include "core/projects/plain.h"
#include "core/providers/secrets.h"
#include "core/store/db.h"

struct churn undo_compare(struct buf *diff, const char *before, const char *after)
{
    AUTO_BUF struct buf old = {0};
    AUTO_BUF struct buf new = {0};
    plain_view(&old, before, strlen(before));
    plain_view(&new, after, strlen(after));
    AUTO_DIFF struct diff lines = diff_lines(buf_text(&old), buf_text(&new));
    if (diff) {
        diff_print(diff, &lines);
        secrets_scrub(diff);
    }
    return (struct churn){lines.added, lines.removed};
}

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

bool undo_write(int64_t run, const struct confine *root, const struct place *place,
                const char *before, const char *after, struct churn *churn, struct error *err)
{
    char tag[ID_SIZE];
    id_new(tag);
    *churn = undo_compare(NULL, before, after);
    AUTO_JSON cJSON *notes = json_object();
    json_set_text(notes, "tag", tag);
    json_set_number(notes, "folders", (double)place_missing(place));
    put_churn(notes, *churn);

    db_begin(DB_DURABLE);
    int64_t id =
        db_run("INSERT INTO edits(run, folder, path, state, notes, before, after)"
               " VALUES(?, ?, ?, ?, ?, CAST(? AS BLOB), CAST(? AS BLOB)) RETURNING id",
               DB_INT(run), DB_TEXT(root->folder), DB_TEXT(place->path), DB_INT(EDIT_BEGUN),
               DB_JSON(notes), DB_TEXT(place->exists ? before : NULL), DB_TEXT(after));
    if (!db_end(run || fail(err, "the run is not on record"), err))
        return fail_in(err, "%s was not written, since that could not be undone", place->path);
    if (!place_write(place, tag, after, err)) {
        place_tidy(root, place->path, tag, place_missing(place));
        db_run("DELETE FROM edits WHERE id = ?", DB_INT(id));
        return false;
    }
    db_run("UPDATE edits SET state = ? WHERE id = ?", DB_INT(EDIT_WRITTEN), DB_INT(id));
    undo_event(run, place->path, place->exists ? "changed" : "created", *churn);
    return true;
}

cJSON *undo_files(int64_t run)
{
    cJSON *files = json_array();
    AUTO_QUERY struct query query = db_query(
        "SELECT path, (SELECT typeof(before) = 'null' FROM edits WHERE id = first), added, removed,"
        " undone FROM (SELECT path, min(id) first, sum(json_extract(notes, '$.added')) added,"
        " sum(json_extract(notes, '$.removed')) removed, min(state) = ? undone FROM edits"
        " WHERE run = ? GROUP BY path) ORDER BY first",
        DB_INT(EDIT_UNDONE), DB_INT(run));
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
    return (size_t)db_run("SELECT count(DISTINCT path) FROM edits WHERE run = ? AND state != ?",
                          DB_INT(run), DB_INT(EDIT_UNDONE));
}

static void put_stretch(struct buf *out, struct buf *before, struct buf *after)
{
    undo_compare(out, buf_text(before), buf_text(after));
    buf_cut(before, 0);
}

void undo_diff(struct buf *out, int64_t run, const char *path)
{
    AUTO_BUF struct buf before = {0};
    AUTO_BUF struct buf after = {0};
    AUTO_QUERY struct query query =
        db_query("SELECT ifnull(CAST(before AS TEXT), ''), ifnull(CAST(after AS TEXT), '')"
                 " FROM edits WHERE run = ? AND path = ? ORDER BY id",
                 DB_INT(run), DB_TEXT(path));
    while (db_row(&query)) {
        /* What others changed between two writes is not the run's. */
        if (!text_same(db_text(&query, 0), buf_text(&after))) {
            put_stretch(out, &before, &after);
            buf_put(&before, db_text(&query, 0));
        }
        buf_cut(&after, 0);
        buf_put(&after, db_text(&query, 1));
    }
    put_stretch(out, &before, &after);
}
