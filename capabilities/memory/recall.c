/* `recall`. A search reads a slice at a time, so that it never holds up a key. */

#include "capabilities/memory/memory_tools.h"
#include "core/base/text.h"
#include "core/chat/archive.h"
#include "core/store/db.h"
#include "core/store/moment.h"

enum {
    DEFAULT_LIMIT = 10,
    SLICE_BYTES = 768 << 10,
    ROW_BYTES = 256,
    /* A search gives a longer text in part. */
    WHOLE_BYTES = 2000,
    EXCERPT_BYTES = 400,
    BEFORE_HIT = 100,
};

struct recall {
    struct call *call;
    struct space space;
    struct search search; /* `before` is a time; `hits` is unused */
    char *words;
    int64_t since;
    size_t limit;
};

static bool read_time(const struct call *call, const char *name, int64_t *time, struct error *err)
{
    const char *text = json_text(call->arguments, name);
    return text_blank(text) || moment_parse(text, text_same(name, "until"), time, err) ||
           fail_in(err, "%s", name);
}

/* A purge looks harder wherever the text is known to have gone. */
static cJSON *add_found(struct call *call, int64_t id)
{
    db_run("INSERT OR IGNORE INTO recalls SELECT id, ?, ? FROM memories WHERE id = ?",
           DB_INT(call->run), DB_INT(memo_conversation(call)), DB_INT(id));
    return json_push(json_array_at(call->result, "records"), memo_describe(id));
}

/* A word must occur as it is given, which its quotes or the comma after it seldom do. */
static char *bare_words(const char *words)
{
    static const char marks[] = "\"'(),.:;?!";
    struct buf bare = {0};
    for (size_t length; *(words += strspn(words, " \t\n")); words += length) {
        size_t start = strspn(words, "\"'("), end = length = strcspn(words, " \t\n");
        while (end > start && strchr(marks, words[end - 1]))
            end--;
        buf_add(&bare, words + (end > start ? start : 0), end > start ? end - start : length);
        buf_char(&bare, ' ');
    }
    return buf_take(&bare);
}

static void shorten(cJSON *record, const char *words)
{
    const char *text = json_text_or(record, "text", "");
    if (strlen(text) <= WHOLE_BYTES)
        return;
    size_t at = search_locate(text, words);
    const char *start = text + text_fit(text, at - MIN(at, BEFORE_HIT));
    AUTO_FREE char *excerpt = xstrndup(start, text_fit(start, EXCERPT_BYTES));
    json_set_text(record, "excerpt", excerpt);
    json_set_number(record, "bytes", (double)strlen(text));
    json_set(record, "text", NULL);
}

/* The id of the next match, 0 at the end, or -1 when the slice is used up. */
static int64_t next_match(struct recall *recall, size_t *bytes)
{
    const char *key = json_text(recall->call->arguments, "key");
    AUTO_QUERY struct query query =
        db_query("SELECT id, time, words, key FROM memories WHERE space = ? AND time >= ?"
                 " AND time <= ? ORDER BY time DESC",
                 DB_TEXT(recall->space.id), DB_INT(recall->since), DB_INT(recall->search.before));
    while (db_row(&query)) {
        if (*bytes > SLICE_BYTES)
            return -1;
        const char *words = db_text(&query, 2);
        recall->search.before = db_int(&query, 1) - 1;
        *bytes += strlen(words) + ROW_BYTES;
        if ((text_blank(key) || text_same(key, db_text(&query, 3))) &&
            (!recall->search.words.count || search_matches(&recall->search, words)))
            return db_int(&query, 0);
    }
    return 0;
}

static void conclude(struct recall *recall, int64_t next)
{
    struct call *call = recall->call;
    AUTO_JSON cJSON *more = next ? memo_describe(next) : NULL;
    json_set_text(call->result, "more_until", json_text(more, "time"));
    if (!caller_is_agent(call->caller) && !json_first(call->arguments)) {
        json_set_text(call->result, "of", recall->space.name);
        json_set(call->result, "others", space_others(&recall->space));
    }
    if (recall->search.words.count > 1 && !json_count(json_get(call->result, "records")))
        call_say(call, "No record has all of these words; try fewer.");
    call_finish(call, NULL);
}

static void search_on(void *context)
{
    struct recall *recall = context;
    struct call *call = recall->call;
    const cJSON *found = json_array_at(call->result, "records");
    size_t bytes = 0;
    int64_t id;
    while ((id = next_match(recall, &bytes)) > 0 && json_count(found) < recall->limit)
        shorten(add_found(call, id), recall->words);
    if (id < 0)
        timer_start(&call->timer, 0, search_on, recall);
    else
        conclude(recall, id);
}

static void release(void *context)
{
    AUTO_FREE struct recall *recall = context;
    search_free(&recall->search);
    free(recall->words);
}

static bool recall_by_key(struct call *call, struct error *err)
{
    struct memo record;
    if (!memo_of(call, &record, err) || !memo_exists(&record, err))
        return false;
    long version = json_long(call->arguments, "version", record.version);
    int64_t id = db_run("SELECT id FROM memories WHERE space = ? AND key = ? AND version = ?",
                        DB_TEXT(record.space.id), DB_TEXT(record.key), DB_INT(version));
    if (!id)
        return fail(err, "record \"%s\" has no version %ld; the latest is %ld", record.key, version,
                    record.version);
    add_found(call, id);
    return true;
}

static bool is_given(const struct call *call, const char *name)
{
    return !text_blank(json_text(call->arguments, name));
}

bool recall_run(struct call *call, struct error *err)
{
    bool searching = is_given(call, "words") || is_given(call, "since") || is_given(call, "until");
    bool versioned = json_get(call->arguments, "version");
    if (is_given(call, "key") && (versioned || !searching))
        return recall_by_key(call, err);
    if (versioned)
        return fail(err, "\"version\" needs a key");
    struct recall recall = {call,
                            .limit = (size_t)json_long(call->arguments, "limit", DEFAULT_LIMIT)};
    int64_t until = INT64_MAX;
    if (!space_of(call, &recall.space, err) || !read_time(call, "since", &recall.since, err) ||
        !read_time(call, "until", &until, err))
        return false;
    recall.words = bare_words(json_text_or(call->arguments, "words", ""));
    recall.search = search_start(recall.words);
    recall.search.before = until;
    call_defer(call, release, memcpy(xmalloc(sizeof recall), &recall, sizeof recall));
    timer_start(&call->timer, 0, search_on, call->state);
    return true;
}
