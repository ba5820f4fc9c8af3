#include "core/chat/archive.h"

#include "core/base/text.h"
#include "core/chat/conversation_write.h"
#include "core/runs/follow.h"
#include "core/store/db.h"
#include "core/store/errand.h"
#include "core/store/sweep.h"

enum { SLICE_BYTES = 1 << 20, ROW_BYTES = 256, BEFORE_HIT = 24, EXCERPT = 200 };
enum { STRETCH = 4096 };

/* From a row that starts with a conversation's id, title, persona and time. */
static cJSON *add_entry(cJSON *list, const struct query *query)
{
    cJSON *entry = json_push(list, json_object());
    const struct doc *persona = doc_by_id(persona_type, db_text(query, 2), false);
    json_set_number(entry, "id", (double)db_int(query, 0));
    json_set_text(entry, "title", db_text(query, 1));
    json_set_text(entry, "persona", doc_exists(persona) ? persona->name : "(deleted)");
    json_set_number(entry, "time", (double)db_int(query, 3));
    return entry;
}

cJSON *archive_list(size_t skip, size_t most)
{
    cJSON *list = json_array();
    AUTO_QUERY struct query query = db_query(
        "SELECT id, title, persona, time, (SELECT position + 1 FROM messages WHERE id = head),"
        " input_tokens + output_tokens, kind FROM conversations WHERE kind != ?"
        " ORDER BY time DESC, id DESC LIMIT ? OFFSET ?",
        DB_INT(CONVERSATION_EXCERPT), DB_INT(most), DB_INT(skip));
    while (db_row(&query)) {
        cJSON *entry = add_entry(list, &query);
        json_set_number(entry, "messages", (double)db_int(&query, 4));
        json_set_number(entry, "tokens", (double)db_int(&query, 5));
        if (db_int(&query, 6) == CONVERSATION_TRY)
            json_set_bool(entry, "tries", true);
    }
    return list;
}

int64_t archive_latest(const struct doc *persona)
{
    return db_run("SELECT id FROM conversations WHERE (?1 IS NULL OR persona = ?1)"
                  " AND kind IN (?2, ?3) AND project IS NULL ORDER BY time DESC, id DESC LIMIT 1",
                  DB_TEXT(persona ? persona->id : NULL), DB_INT(CONVERSATION_TRY),
                  DB_INT(CONVERSATION_CHAT));
}

bool archive_rename(int64_t id, const char *title, struct error *err)
{
    db_begin(DB_QUICK);
    db_run("UPDATE conversations SET title = ? WHERE id = ?", DB_TEXT(title), DB_INT(id));
    return db_commit(err);
}

bool archive_has_edits(int64_t id)
{
    return db_run("SELECT 1 FROM edits JOIN runs ON runs.id = run WHERE conversation = ? LIMIT 1",
                  DB_INT(id));
}

struct deletion {
    int64_t id;
    deleted_fn *deleted;
    swept_fn *swept;
    bool ok;
    struct error err;
};

static VEC(struct deletion *) deletions;

static void erase(void *context)
{
    struct deletion *deletion = context;
    int64_t id = deletion->id;
    sweep_begin();
    db_run("DELETE FROM events WHERE run IN (SELECT id FROM runs WHERE conversation = ?)",
           DB_INT(id));
    db_run("DELETE FROM holds WHERE run IN (SELECT id FROM runs WHERE conversation = ?)",
           DB_INT(id));
    db_run("DELETE FROM edits WHERE run IN (SELECT id FROM runs WHERE conversation = ?)",
           DB_INT(id));
    db_run("UPDATE runs SET title = '(deleted)' WHERE conversation = ?", DB_INT(id));
    db_run("DELETE FROM inputs WHERE conversation = ?", DB_INT(id));
    db_run("DELETE FROM conversations WHERE id = ?", DB_INT(id));
    deletion->ok = sweep_end(true, &deletion->err);
}

static void erased(void *context)
{
    AUTO_FREE struct deletion *deletion = context;
    VEC_DROP(deletions, deletion);
    follow_note_change();
    if (deletion->ok)
        sweep_start(deletion->swept, NULL);
    deletion->deleted(deletion->id, deletion->ok ? NULL : deletion->err.text);
}

void archive_delete(int64_t id, deleted_fn *deleted, swept_fn *swept)
{
    struct deletion *deletion = xmalloc(sizeof *deletion);
    *deletion = (struct deletion){id, deleted, swept};
    VEC_PUSH(deletions, deletion);
    sweep_errand(erase, erased, deletion);
}

void archive_finish(void)
{
    if (!deletions.count)
        return;
    errand_wait();
    sweep_start(deletions.at[0]->swept, NULL);
}

struct search search_start(const char *query)
{
    struct search search = {.before = INT64_MAX, .hits = json_array()};
    AUTO_FREE char *folded = text_folded(query);
    const char *at = folded;
    for (size_t length; *(at += strspn(at, " \t\n")); at += length) {
        length = strcspn(at, " \t\n");
        VEC_PUSH(search.words, xstrndup(at, length));
    }
    return search;
}

void search_free(struct search *search)
{
    VEC_FREE_ALL(search->words, free);
    cJSON_Delete(search->hits);
    search->hits = NULL;
}

static bool holds(const char *text, size_t length, const char *word)
{
    AUTO_FREE char *piece = xstrndup(text, length);
    AUTO_FREE char *folded = text_folded(piece);
    return strstr(folded, word);
}

/* Folding changes lengths, so the place is found by halving a stretch of the text itself. */
static size_t locate(const char *whole, const char *word)
{
    size_t stride = STRETCH + strlen(word), low = 0, high;
    const char *text = whole;
    for (; !holds(text, high = text_fit(text, 2 * stride), word); text += text_fit(text, stride))
        if (!text[high])
            return 0;
    while (high - low > 4) {
        size_t middle = (low + high) / 2;
        *(holds(text, text_fit(text, middle), word) ? &high : &low) = middle;
    }
    return (size_t)(text - whole) + text_fit(text, high - MIN(high, strlen(word) + 4));
}

size_t search_locate(const char *text, const char *query)
{
    struct search search = search_start(query);
    size_t at = search.words.count ? locate(text, search.words.at[0]) : 0;
    at = search.words.count ? text_fit(text, at + 4) : 0;
    search_free(&search);
    return at;
}

static void add_hit(struct search *search, int64_t id)
{
    AUTO_QUERY struct query query =
        db_query("SELECT c.id, title, persona, m.time FROM messages m"
                 " JOIN conversations c ON c.id = conversation WHERE m.id = ?",
                 DB_INT(id));
    if (!db_row(&query))
        return;
    cJSON *hit = add_entry(search->hits, &query);
    struct message *message = conversation_read_message(id);
    AUTO_FREE char *text = message_text(message);
    message_free(message);
    size_t at = locate(text, search->words.at[0]);
    char *excerpt = text + text_fit(text, at - MIN(at, BEFORE_HIT));
    excerpt[text_fit(excerpt, EXCERPT)] = '\0';
    for (char *c = excerpt; (c = strpbrk(c, "\r\n\t"));)
        *c = ' ';
    json_set_number(hit, "message", (double)id);
    json_set_text(hit, "excerpt", excerpt);
}

bool search_matches(const struct search *search, const char *folded)
{
    VEC_EACH (word, search->words)
        if (!strstr(folded, *word))
            return false;
    return search->words.count;
}

/* A reply that is still arriving, or that a crash cut off, has no row of words. */
static void search_unfinished(struct search *search)
{
    AUTO_QUERY struct query query =
        db_query("SELECT message, group_concat(text, '') FROM"
                 " (SELECT * FROM chunks WHERE kind = ? ORDER BY rowid)"
                 " WHERE message NOT IN (SELECT message FROM words) GROUP BY message",
                 DB_INT(PART_TEXT));
    while (db_row(&query)) {
        AUTO_FREE char *folded = text_folded(db_text(&query, 1));
        if (search_matches(search, folded))
            add_hit(search, db_int(&query, 0));
    }
}

bool search_step(struct search *search)
{
    enum { HIT_WEIGHT = 32 }; /* a hit is read again, and folded several times */
    if (search->before == INT64_MAX)
        search_unfinished(search);
    size_t bytes = 0, hits = json_count(search->hits);
    AUTO_QUERY struct query query =
        db_query("SELECT message, text FROM words WHERE message < ? ORDER BY message DESC",
                 DB_INT(search->before));
    while (search->words.count && hits < SEARCH_HITS && db_row(&query)) {
        const char *text = db_text(&query, 1);
        bool all = search_matches(search, text);
        search->before = db_int(&query, 0);
        bytes += (strlen(text) + ROW_BYTES) * (all ? HIT_WEIGHT : 1);
        if (all)
            add_hit(search, search->before);
        hits += all;
        if (bytes > SLICE_BYTES)
            return true;
    }
    return false;
}
