#include "capabilities/coding/undo.h"

#include <inttypes.h>

#include "capabilities/coding/coding.h"
#include "capabilities/coding/undo_record.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/docs/diff.h"
#include "core/providers/secrets.h"
#include "core/store/db.h"
#include "core/store/errand.h"
#include "core/store/peers.h"

/* Here a text is a file's bytes, or NULL for no file. */

/* Writes to one file with nobody else's between them. */
struct stretch {
    char *before, *after;
    bool certain; /* known to have reached the file */
};

struct file {
    char *folder, *path;
    VEC(struct stretch) stretches;
    cJSON *notes;        /* of each write */
    int64_t last;        /* the id of the latest */
    const char *outcome; /* NULL if it is left */
    const char *event;   /* NULL unless it was changed */
    struct churn churn;
};

struct undo {
    int64_t run;
    cJSON *keys, *report;
    VEC(struct file) files;
    void (*done)(int64_t run, const cJSON *report);
};

static bool under_way;

static char *copy_of(const char *text)
{
    return text ? xstrdup(text) : NULL;
}

static void load(struct file *file, int64_t run)
{
    AUTO_QUERY struct query query =
        db_query("SELECT id, state, notes, CAST(before AS TEXT), CAST(after AS TEXT) FROM edits"
                 " WHERE run = ? AND folder = ? AND path = ? AND state != ? ORDER BY id",
                 DB_INT(run), DB_TEXT(file->folder), DB_TEXT(file->path), DB_INT(EDIT_UNDONE));
    while (db_row(&query)) {
        cJSON *notes = db_json(&query, 2);
        json_push(file->notes, notes ? notes : json_object());
        struct stretch next = {copy_of(db_text(&query, 3)), copy_of(db_text(&query, 4)),
                               db_int(&query, 1) == EDIT_WRITTEN};
        struct stretch *last = file->stretches.count ? &VEC_LAST(file->stretches) : NULL;
        if (last && next.certain && text_same(last->after, next.before)) {
            free(last->after);
            free(next.before);
            *last = (struct stretch){last->before, next.after, true};
        } else {
            VEC_PUSH(file->stretches, next);
        }
        file->last = db_int(&query, 0);
    }
}

static void unload(struct file *file)
{
    VEC_EACH (stretch, file->stretches) {
        free(stretch->before);
        free(stretch->after);
    }
    VEC_FREE(file->stretches);
}

static bool step_back(char **text, const struct stretch *stretch, struct error *why)
{
    if (text_same(*text, stretch->after) || text_same(*text, stretch->before)) {
        xreplace(text, stretch->before);
        return true;
    }
    if (!*text)
        return fail(why, "it was removed since");
    if (!stretch->before)
        return fail(why, "the run made it, but it was changed since");
    AUTO_BUF struct buf merged = {0};
    if (!diff_merge(&merged, stretch->after, *text, stretch->before))
        return fail(why, "the same lines were changed since");
    xreplace(text, buf_text(&merged));
    return true;
}

static char *print_of(const char *text)
{
    return text ? xformat("%" PRIx64, text_hash(text, strlen(text))) : xstrdup("none");
}

/* A merge that a crash kept from being recorded must not be made twice. */
static bool note_leaving(const struct file *file, const char *text, struct error *why)
{
    AUTO_FREE char *print = print_of(text);
    db_begin(DB_DURABLE);
    db_run("UPDATE edits SET notes = json_set(notes, '$.leaving', ?) WHERE id = ?", DB_TEXT(print),
           DB_INT(file->last));
    return db_commit(why);
}

static bool read_present(const struct confine *root, const char *path, struct place *place,
                         struct buf *bytes, struct error *why)
{
    return confine_find(root, path, CONFINE_WRITE, place, why) &&
           (text_same(place->path, path) || fail(why, "a link has taken its place")) &&
           (!place->exists || place_read(place, PLACE_WRITE_LIMIT, bytes, why)) &&
           (strlen(buf_text(bytes)) == bytes->length || fail(why, "it is a binary file now"));
}

static bool step_all_back(char **text, const struct file *file, struct error *why)
{
    for (size_t i = file->stretches.count; i; i--)
        if (!step_back(text, &file->stretches.at[i - 1], why))
            return false;
    return true;
}

static char *masked_copy(const char *text, const cJSON *keys)
{
    struct buf masked = {0};
    if (!text)
        return NULL;
    plain_mask(&masked, text, keys);
    return buf_take(&masked);
}

/* In the record keys are masked, so their lines pass for later changes, and may seem to conflict.
 */
static bool work_back(char **text, const struct file *file, const char *masked, struct error *why)
{
    AUTO_FREE char *present = copy_of(*text);
    if (step_all_back(text, file, why))
        return true;
    AUTO_BUF struct buf whole = {0};
    xreplace(text, masked);
    if (text_same(present, masked) || !step_all_back(text, file, why) || !*text ||
        !plain_unmask(&whole, present, masked, *text, NULL))
        return false;
    xreplace(text, buf_text(&whole));
    return true;
}

static bool put_back(const struct confine *root, const struct place *place, const char *tag,
                     const char *text, struct error *why)
{
    place_tidy(root, place->path, tag, 0);
    bool ok = text ? place_prepare(place, tag, text, why) && place_commit(place, tag, why)
                   : place_remove(place, why);
    if (ok)
        place_settle(place);
    else
        place_tidy(root, place->path, tag, 0);
    return ok;
}

/* Gives the outcome, or NULL if it is left. */
static const char *take_back(struct file *file, const cJSON *keys, struct error *why)
{
    AUTO_CONFINE struct confine root = {0};
    AUTO_PLACE struct place place = {0};
    AUTO_BUF struct buf bytes = {0};
    if (!(file->stretches.count || fail(why, "its record cannot be read")) ||
        !confine_open(&root, file->folder, why) ||
        !read_present(&root, file->path, &place, &bytes, why))
        return NULL;
    const char *present = place.exists ? buf_text(&bytes) : NULL;
    const char *original = file->stretches.at[0].before;
    const cJSON *notes = cJSON_GetArrayItem(file->notes, (int)json_count(file->notes) - 1);
    AUTO_FREE char *text = copy_of(present);
    AUTO_FREE char *masked = masked_copy(present, keys);
    AUTO_FREE char *print = print_of(masked);
    bool done = text_same(present, original) || text_same(masked, original) ||
                text_same(print, json_text(notes, "leaving"));
    if (!done && !work_back(&text, file, masked, why))
        return NULL;
    AUTO_FREE char *leaving = masked_copy(text, keys);
    bool merged = text && !text_same(text, original) && !text_same(leaving, original);
    if (!text_same(text, present)) {
        if ((merged && !note_leaving(file, leaving, why)) ||
            !put_back(&root, &place, json_text_or(notes, "tag", "undo"), text, why))
            return NULL;
        file->event = text ? "restored" : "removed";
        file->churn = plain_compare(NULL, buf_text(&bytes), text ? text : "");
    }
    return merged ? "merged" : text ? "restored" : "removed";
}

/* Latest first, and for files undone earlier too: one that was left may have kept their folder. */
static void tidy(int64_t run)
{
    AUTO_QUERY struct query query =
        db_query("SELECT folder, path, notes FROM edits WHERE run = ? AND (state = ? OR"
                 " json_extract(notes, '$.folders')) ORDER BY id DESC",
                 DB_INT(run), DB_INT(EDIT_BEGUN));
    while (db_row(&query)) {
        AUTO_CONFINE struct confine root = {0};
        AUTO_JSON cJSON *notes = db_json(&query, 2);
        if (confine_open(&root, db_text(&query, 0), NULL))
            place_tidy(&root, db_text(&query, 1), json_text_or(notes, "tag", "undo"),
                       (size_t)json_long(notes, "folders", 0));
    }
}

static bool may_undo(int64_t run, struct error *err)
{
    AUTO_QUERY struct query query =
        db_query("SELECT status = 'running', owner FROM runs WHERE id = ?", DB_INT(run));
    if (under_way)
        return fail(err, "another undo is under way; try again in a moment");
    if (!db_row(&query))
        return fail(err, "there is no run %" PRId64, run);
    const char *owner = db_text(&query, 1);
    if (db_int(&query, 0) && (text_same(owner, peers_name()) || peers_alive(owner)))
        return fail(err, "run %" PRId64 " is still going; stop it first", run);
    return db_writable(err);
}

static void sum_up(cJSON *report, int64_t run)
{
    AUTO_BUF struct buf message = {0};
    AUTO_BUF struct buf left = {0};
    size_t undone = 0, merged = 0;
    JSON_EACH (file, json_get(report, "files")) {
        const char *reason = json_text(file, "reason");
        if (reason)
            buf_format(&left, " Left %s: %s.", json_text(file, "path"), reason);
        undone += !reason;
        merged += text_same(json_text(file, "outcome"), "merged");
    }
    if (undone || left.length)
        buf_format(&message, "Undid the edits to %zu file%s%s.%s", undone, plural(undone),
                   merged ? ", keeping later changes" : "", buf_text(&left));
    else if (db_run("SELECT 1 FROM edits WHERE run = ?", DB_INT(run)))
        buf_put(&message, "Its edits are already undone.");
    else
        buf_put(&message, "It wrote no file, so there is nothing to undo.");
    bool commands = coding_ran_commands(run);
    if (commands)
        buf_put(&message, " Undo does not cover what a command did.");
    json_set_bool(report, "complete", !left.length);
    json_set_bool(report, "commands", commands);
    json_set_text(report, "message", message.data);
}

/* May run on a worker. */
static void perform(void *context)
{
    struct undo *undo = context;
    int64_t run = undo->run;
    AUTO_QUERY struct query query = db_query("SELECT folder, path FROM edits WHERE run = ? AND"
                                             " state != ? GROUP BY folder, path ORDER BY min(id)",
                                             DB_INT(run), DB_INT(EDIT_UNDONE));
    while (db_row(&query))
        VEC_PUSH(undo->files, (struct file){xstrdup(db_text(&query, 0)),
                                            xstrdup(db_text(&query, 1)), .notes = json_array()});
    cJSON *outcomes = json_array_at(undo->report, "files");
    VEC_EACH (file, undo->files) {
        struct error why;
        load(file, run);
        file->outcome = take_back(file, undo->keys, &why);
        unload(file);
        cJSON *entry = json_push(outcomes, json_object());
        json_set_text(entry, "path", file->path);
        json_set_text(entry, "outcome", file->outcome ? file->outcome : "left");
        if (!file->outcome)
            json_set_text(entry, "reason", why.text);
    }
    if (undo->files.count)
        tidy(run);
    /* Last, so that after a crash the next undo finishes the work. */
    db_begin(DB_DURABLE);
    VEC_EACH (file, undo->files)
        if (file->outcome)
            db_run("UPDATE edits SET state = ? WHERE run = ? AND path = ? AND folder = ?",
                   DB_INT(EDIT_UNDONE), DB_INT(run), DB_TEXT(file->path), DB_TEXT(file->folder));
    struct error trouble;
    if (!db_commit(&trouble))
        db_note_trouble(trouble.text);
}

static struct undo *begin(int64_t run, struct error *err)
{
    if (!may_undo(run, err))
        return NULL;
    route_name_keys();
    under_way = true;
    struct undo *undo = xmalloc(sizeof *undo);
    *undo = (struct undo){run, secrets_known(), json_object()};
    return undo;
}

/* Frees it, and gives its report. */
static cJSON *end(struct undo *undo)
{
    cJSON *report = undo->report;
    db_begin(DB_QUICK);
    VEC_EACH (file, undo->files) {
        if (file->event)
            undo_event(undo->run, file->path, file->event, file->churn);
        free(file->folder);
        free(file->path);
        cJSON_Delete(file->notes);
    }
    db_commit(NULL);
    peers_poke();
    sum_up(report, undo->run);
    VEC_FREE(undo->files);
    cJSON_Delete(undo->keys);
    free(undo);
    under_way = false;
    return report;
}

cJSON *undo_run(int64_t run, struct error *err)
{
    struct undo *undo = begin(run, err);
    if (!undo)
        return NULL;
    perform(undo);
    return end(undo);
}

static void performed(void *context)
{
    struct undo copy = *(struct undo *)context;
    AUTO_JSON cJSON *report = end(context);
    copy.done(copy.run, report);
}

bool undo_start(int64_t run, void (*done)(int64_t run, const cJSON *report), struct error *err)
{
    struct undo *undo = begin(run, err);
    if (!undo)
        return false;
    undo->done = done;
    errand_run(perform, performed, undo);
    return true;
}
