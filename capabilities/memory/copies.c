#include "capabilities/memory/copies.h"

#include "core/base/text.h"
#include "core/chat/conversation_write.h"
#include "core/chat/run.h"
#include "core/store/db.h"

/* A query that stayed open would keep the WAL from being folded in, or a shared store locked. */
enum { SLICE_BYTES = 256 << 10, ROW_BYTES = 256 };

/* Every `read` takes a range of rowids, and gives these columns in their order. */
enum { ROWID, VALUE, CONVERSATION, RUN, KEY };

struct row {
    int64_t id, conversation, run;
    enum closeness closeness;
    struct buf value;
};

/* A column of the store that may hold a copy. */
struct hideout {
    const char *read;
    /* Says whether it changed the value, or for a message, whether it would. */
    bool (*redact)(const struct redactor *redactor, struct row *row, bool write);
    const char *write; /* takes the value and the rowid */
    /* Its rows may change, or their ids be used again, so all are read in the transaction. */
    bool restless;
    /* It is the operator's work, and is only counted, under this name. */
    const char *left;
    bool costs_undo;
    bool shared; /* its rows are blobs, which belong to every run whose requests name them */
};

static bool in_text(const struct redactor *redactor, struct row *row, bool write)
{
    return redact_text(redactor, &row->value, row->closeness);
}

static bool put_back(struct row *row, const cJSON *json)
{
    AUTO_FREE char *printed = json_print(json);
    buf_cut(&row->value, 0);
    buf_put(&row->value, printed);
    return true;
}

static bool in_json(const struct redactor *redactor, struct row *row, bool write)
{
    AUTO_JSON cJSON *json = json_parse(buf_text(&row->value), NULL);
    return redact_json(redactor, json, row->closeness) && put_back(row, json);
}

/* A system prompt's spans are offsets into the text as it was. */
static bool in_blob(const struct redactor *redactor, struct row *row, bool write)
{
    AUTO_JSON cJSON *json = json_parse(buf_text(&row->value), NULL);
    if (!redact_json(redactor, json, row->closeness))
        return false;
    if (cJSON_IsObject(json))
        json_set(json, "spans", NULL);
    return put_back(row, json);
}

static bool in_part(const struct redactor *redactor, struct part *part, enum closeness closeness)
{
    bool changed = part->kind != PART_IMAGE && redact_text(redactor, &part->text, closeness);
    changed = redact_json(redactor, part->opaque, REDACT_ANYWHERE) || changed;
    /* It signs, or holds in cipher, the reasoning as it was. A call cannot be sent without its. */
    if (changed && part->kind != PART_CALL) {
        cJSON_Delete(part->opaque);
        part->opaque = NULL;
    }
    return changed;
}

/* A title may end in the middle of a copy, so it follows the message that it was cut from. */
static void retitle_runs(int64_t conversation, const struct message *message)
{
    struct message *old = conversation_read_message(message->id);
    AUTO_FREE char *old_text = message_text(old);
    AUTO_FREE char *text = message_text(message);
    AUTO_FREE char *old_title = run_title(old_text);
    AUTO_FREE char *title = run_title(text);
    message_free(old);
    if (!text_same(title, old_title))
        db_run("UPDATE runs SET title = ? WHERE conversation = ? AND title = ?", DB_TEXT(title),
               DB_INT(conversation), DB_TEXT(old_title));
}

static bool in_message(const struct redactor *redactor, struct row *row, bool write)
{
    AUTO_JSON cJSON *body = json_parse(buf_text(&row->value), NULL);
    /* This one has its text in chunks, any of which may end in the middle of a copy. */
    struct message *message = text_same(json_text(body, "status"), "streaming")
                                  ? conversation_read_message(row->id)
                                  : message_from_json(body);
    AUTO_BUF struct buf problem = {0};
    buf_put(&problem, message->problem ? message->problem : "");
    bool changed = redact_text(redactor, &problem, row->closeness);
    if (changed)
        xreplace(&message->problem, problem.data);
    VEC_EACH (part, message->parts)
        changed = in_part(redactor, part, row->closeness) || changed;
    message->id = row->id;
    if (changed && write && message->role == ROLE_USER)
        retitle_runs(row->conversation, message);
    if (changed && write)
        conversation_rewrite_message(row->conversation, message);
    message_free(message);
    return changed;
}

#define RANGE(id) " WHERE " id " BETWEEN ?1 AND ?2 ORDER BY " id
/* The key in a text that is JSON, or in a line that ends in JSON. */
#define KEY_IN(text, path) "iif(json_valid(" text "), json_extract(" text ", '" path "'), NULL)"
#define PRIOR_OUTPUT(run, id)                                                                      \
    " run = " run " AND id < " id " AND kind = 'output' ORDER BY id DESC LIMIT 1"
#define CALLED_KEY KEY_IN("json_extract(data, '$.arguments')", "$.key")

static const struct hideout places[] = {
    {"SELECT id, body, conversation, 0, NULL FROM messages" RANGE("id"), in_message},
    /* A call that was refused has the text too, and only its key ties it to the record. */
    {"SELECT e.id, data, conversation, run, iif(kind = 'call', " CALLED_KEY ", NULL) FROM events e"
     " LEFT JOIN runs r ON r.id = run" RANGE("e.id"),
     in_json, "UPDATE events SET data = ? WHERE id = ?"},
    /* What is left then is a copy that lies across two batches of output. */
    {"SELECT e.id, iif(kind = 'output', json_extract((SELECT data FROM events WHERE" PRIOR_OUTPUT(
         "e.run", "e.id") "), '$.text') || json_extract(data, '$.text'), NULL), conversation, run,"
                          " NULL FROM events e LEFT JOIN runs r ON r.id = run" RANGE("e.id"),
     in_text,
     "UPDATE events SET data = json_object('text', iif(id = ?2, ?1, '')) WHERE id IN (?2, (SELECT"
     " id FROM events WHERE" PRIOR_OUTPUT("(SELECT run FROM events WHERE id = ?2)", "?2") "))"},
    {"SELECT id, title, conversation, id, NULL FROM runs" RANGE("id"), in_text,
     "UPDATE runs SET title = ? WHERE id = ?"},
    /* Undo must not write a redacted file, so it forgets that file. */
    {"SELECT e.id, ifnull(before, '') || char(10) || after || char(10) || ifnull(notes, ''),"
     " conversation, run, NULL FROM edits e LEFT JOIN runs r ON r.id = run" RANGE("e.id"),
     in_text, "DELETE FROM edits WHERE (run, path) = (SELECT run, path FROM edits WHERE id = ?2)",
     .restless = true, .costs_undo = true},
    {"SELECT id, data, 0, 0, NULL FROM blobs" RANGE("id"), in_blob,
     "UPDATE blobs SET data = ?, hash = 0 WHERE id = ?", .shared = true},
    {"SELECT h.id, shown, conversation, run, " KEY_IN(
         "shown", "$.arguments.key") " FROM holds h"
                                     " LEFT JOIN runs r ON r.id = run" RANGE("h.id"),
     in_json, "UPDATE holds SET shown = ? WHERE id = ?", .restless = true},
    {"SELECT id, event, 0, 0, NULL FROM firings" RANGE("id"), in_json,
     "UPDATE firings SET event = ? WHERE id = ?"},
    {"SELECT id, why, 0, run, NULL FROM firings" RANGE("id"), in_text,
     "UPDATE firings SET why = ? WHERE id = ?", .restless = true},
    {"SELECT id, title, id, 0, NULL FROM conversations" RANGE("id"), in_text,
     "UPDATE conversations SET title = ? WHERE id = ?", .restless = true},
    {"SELECT id, text, conversation, 0, " KEY_IN("substr(text, instr(text, '{'))",
                                                 "$.key") " FROM inputs" RANGE("id"),
     in_text, "UPDATE inputs SET text = ? WHERE id = ?", .restless = true},
    {"SELECT rowid, data, 0, 0, NULL FROM (SELECT rowid, * FROM journal"
     " WHERE key NOT LIKE 'draft/%')" RANGE("rowid"),
     in_json, "UPDATE journal SET data = ? WHERE rowid = ?", .restless = true},

    {"SELECT rowid, data, 0, 0, NULL FROM (SELECT rowid, * FROM journal"
     " WHERE key LIKE 'draft/%')" RANGE("rowid"),
     in_json, .left = "draft"},
    {"SELECT rowid, body, 0, 0, NULL FROM revisions" RANGE("rowid"), in_json,
     .left = "saved document revision"},
    {"SELECT id, text, 0, 0, NULL FROM (SELECT * FROM memories"
     " WHERE NOT (space = ?3 AND key = ?4))" RANGE("id"),
     in_text, .left = "other record version"},
};

struct haul {
    VEC(int64_t) rows; /* that hold a copy */
    int64_t next;      /* the first rowid not yet read */
};

struct running {
    int64_t run, conversation;
};

struct copies {
    const struct memo *record;
    const struct redactor *redactor;
    struct purger purger;
    int64_t started;
    /* Sorted. Where the record was acquired, recalled or purged. */
    struct ids {
        int64_t *at;
        size_t count, room;
    } runs, conversations;
    /* The runs under way that the erasing has not reached yet. */
    VEC(struct running) running;
    /* For an app: by a blob's id, whose requests have used it, as far as the event `surveyed`. */
    VEC(char) blob_users;
    int64_t surveyed;
    size_t changed; /* rows */
    size_t undos_lost;
    size_t place; /* that is being read */
    struct haul findings[COUNT(places)];
};

static int compare_ids(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static bool is_among(const struct ids *ids, int64_t id)
{
    return id && bsearch(&id, ids->at, ids->count, sizeof id, compare_ids);
}

/* Only adds, since what is known of a version goes when that does. */
static void trace(struct copies *copies)
{
    AUTO_QUERY struct query query = db_query(
        "SELECT ?3, ?4 UNION SELECT run, conversation FROM memories WHERE space = ?1 AND key = ?2"
        " UNION SELECT r.run, r.conversation FROM recalls r JOIN memories ON id = memory"
        " WHERE space = ?1 AND key = ?2",
        DB_TEXT(copies->record->space.id), DB_TEXT(copies->record->key), DB_INT(copies->purger.run),
        DB_INT(copies->purger.conversation));
    while (db_row(&query)) {
        VEC_PUSH(copies->runs, db_int(&query, 0));
        VEC_PUSH(copies->conversations, db_int(&query, 1));
    }
    VEC_PUSH(copies->runs, 0);
    VEC_PUSH(copies->conversations, 0);
    VEC_SORT(copies->runs, compare_ids);
    VEC_SORT(copies->conversations, compare_ids);
}

struct copies *copies_new(const struct memo *record, const struct redactor *redactor,
                          struct purger purger)
{
    struct copies *copies = xmalloc(sizeof *copies);
    *copies = (struct copies){record, redactor, purger, loop_wall()};
    trace(copies);
    return copies;
}

void copies_free(struct copies *copies)
{
    VEC_FREE(copies->blob_users);
    VEC_FREE(copies->running);
    VEC_FREE(copies->runs);
    VEC_FREE(copies->conversations);
    for (size_t i = 0; i < COUNT(places); i++)
        VEC_FREE(copies->findings[i].rows);
    free(copies);
}

static struct query read_rows(const struct copies *copies, const struct hideout *place,
                              int64_t first, int64_t last)
{
    return db_query(place->read, DB_INT(first), DB_INT(last), DB_TEXT(copies->record->space.id),
                    DB_TEXT(copies->record->key));
}

static struct row take_row(const struct copies *copies, const struct query *query)
{
    struct row row = {db_int(query, ROWID), db_int(query, CONVERSATION), db_int(query, RUN)};
    if (is_among(&copies->conversations, row.conversation) || is_among(&copies->runs, row.run) ||
        text_same(db_text(query, KEY), copies->record->key))
        row.closeness = REDACT_CLOSE;
    const char *value = db_text(query, VALUE);
    buf_add(&row.value, value ? value : "", db_length(query, VALUE));
    /* A file's bytes may hold NULs. */
    for (size_t i = 0; i < row.value.length; i++)
        row.value.data[i] = (char)(row.value.data[i] ? row.value.data[i] : ' ');
    return row;
}

enum { BY_THE_APP = 1, BY_OTHERS = 2 };

/* Reads on until `budget` events are used up. False once there are no more. */
static bool survey_blobs(struct copies *copies, size_t budget)
{
    const char *app = copies->purger.app;
    if (!*app)
        return false;
    AUTO_QUERY struct query query =
        db_query("SELECT e.id, iif(kind = 'request', data, NULL), app IS ? FROM events e"
                 " LEFT JOIN runs r ON r.id = run WHERE e.id > ? ORDER BY e.id",
                 DB_TEXT(app), DB_INT(copies->surveyed));
    for (; budget && db_row(&query); budget--) {
        copies->surveyed = db_int(&query, 0);
        AUTO_JSON cJSON *request = db_json(&query, 1);
        const long blobs[] = {json_long(request, "system", 0), json_long(request, "tools", 0)};
        for (size_t i = 0; i < COUNT(blobs); i++) {
            while ((long)copies->blob_users.count <= blobs[i])
                VEC_PUSH(copies->blob_users, 0);
            if (blobs[i] > 0)
                copies->blob_users.at[blobs[i]] |= db_int(&query, 2) ? BY_THE_APP : BY_OTHERS;
        }
    }
    return !budget;
}

/* An app chooses its own texts, so its purge must neither edit nor count what is not its own. */
static bool is_in_reach(const struct copies *copies, const struct hideout *place,
                        const struct query *query)
{
    const char *app = *copies->purger.app ? copies->purger.app : NULL;
    size_t id = (size_t)db_int(query, ROWID);
    if (app && place->shared)
        return id < copies->blob_users.count && copies->blob_users.at[id] == BY_THE_APP;
    return !app ||
           db_run("SELECT 1 FROM runs WHERE id = ?1 AND app = ?3"
                  " UNION SELECT 1 FROM conversations WHERE id = ?2 AND app = ?3",
                  DB_INT(db_int(query, RUN)), DB_INT(db_int(query, CONVERSATION)), DB_TEXT(app));
}

/* Reads on until `budget` bytes are used up. False once the place has no more. */
static bool find_in(struct copies *copies, size_t index, size_t budget)
{
    struct haul *finding = &copies->findings[index];
    AUTO_QUERY struct query query = read_rows(copies, &places[index], finding->next, INT64_MAX);
    for (size_t bytes = 0; bytes < budget;) {
        if (!db_row(&query))
            return false;
        struct row row = take_row(copies, &query);
        bytes += row.value.length + ROW_BYTES;
        finding->next = row.id + 1;
        if (places[index].redact(copies->redactor, &row, false) &&
            is_in_reach(copies, &places[index], &query))
            VEC_PUSH(finding->rows, row.id);
        buf_free(&row.value);
    }
    return true;
}

bool copies_find(struct copies *copies)
{
    if (survey_blobs(copies, SLICE_BYTES / ROW_BYTES))
        return true;
    if (places[copies->place].restless || !find_in(copies, copies->place, SLICE_BYTES))
        copies->place++;
    return copies->place < COUNT(places);
}

/* The purger's own run has only its answer under way. */
static void find_running(struct copies *copies)
{
    AUTO_QUERY struct query query =
        db_query("SELECT id, conversation FROM runs WHERE status = 'running' AND id != ?",
                 DB_INT(copies->purger.run));
    while (db_row(&query))
        VEC_PUSH(copies->running, (struct running){db_int(&query, 0), db_int(&query, 1)});
}

/* Either may be 0. */
static void note_reached(struct copies *copies, int64_t conversation, int64_t run)
{
    for (size_t i = copies->running.count; i--;) {
        struct running running = copies->running.at[i];
        if (running.run == run || (conversation && running.conversation == conversation)) {
            run_note_purge(running.run);
            VEC_REMOVE(copies->running, i);
        }
    }
    db_run("UPDATE conversations SET purges = purges + 1 WHERE id = ?", DB_INT(conversation));
}

static void erase_row(struct copies *copies, const struct hideout *place, int64_t id)
{
    AUTO_QUERY struct query query = read_rows(copies, place, id, id);
    if (!db_row(&query) || !is_in_reach(copies, place, &query))
        return;
    struct row row = take_row(copies, &query);
    db_finish(&query);
    bool changed = place->redact(copies->redactor, &row, true);
    if (changed && place->write)
        db_run(place->write, DB_TEXT(row.value.data), DB_INT(id));
    if (changed)
        note_reached(copies, row.conversation, row.run);
    buf_free(&row.value);
    copies->changed += changed;
    copies->undos_lost += changed && place->costs_undo;
}

/* A reply or a result is written over its earlier state, perhaps after that was read. */
static void add_rewritten_messages(struct copies *copies)
{
    AUTO_QUERY struct query query =
        db_query("SELECT message FROM chunks UNION SELECT m.id FROM conversations c"
                 " JOIN messages m ON conversation = c.id WHERE c.time >= ?",
                 DB_INT(copies->started));
    while (db_row(&query))
        VEC_PUSH(copies->findings[0].rows, db_int(&query, 0));
}

size_t copies_erase(struct copies *copies)
{
    trace(copies);
    survey_blobs(copies, SIZE_MAX);
    add_rewritten_messages(copies);
    find_running(copies);
    for (size_t i = 0; i < COUNT(places) && !places[i].left; i++) {
        struct haul *finding = &copies->findings[i];
        find_in(copies, i, SIZE_MAX);
        VEC_EACH (id, finding->rows)
            erase_row(copies, &places[i], *id);
    }
    /* Even with no copy stored, a reply under way there may be about to quote it. */
    VEC_EACH (id, copies->conversations)
        note_reached(copies, *id, 0);
    VEC_EACH (id, copies->runs)
        note_reached(copies, 0, *id);
    return copies->changed;
}

void copies_put_left(const struct copies *copies, struct buf *out)
{
    for (size_t i = 0; i < COUNT(places); i++) {
        size_t count = copies->findings[i].rows.count;
        if (places[i].left && count)
            buf_format(out, "%s%zu %s%s", out->length ? ", " : "", count, places[i].left,
                       plural(count));
    }
}

size_t copies_undos_lost(const struct copies *copies)
{
    return copies->undos_lost;
}

bool copies_may_be_missed(const struct copies *copies)
{
    return redactor_has_short(copies->redactor);
}
