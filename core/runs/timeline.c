#include "core/runs/timeline.h"

#include "core/base/text.h"
#include "core/chat/conversation_write.h"
#include "core/chat/run.h"
#include "core/runs/clip.h"
#include "core/store/db.h"

enum { SLICE_BYTES = 256 << 10, ROW_BYTES = 1024 };

const char *const timeline_kind_names[] = {"request", "reply", "call",   "hold",    "answer",
                                           "output",  "file",  "result", "verdict", "resume",
                                           "fired",   "step",  "note",   NULL};

static void join_line(struct buf *out, const char *separator, const char *text)
{
    AUTO_FREE char *line = run_title(text ? text : "");
    if (*line)
        buf_join(out, separator, line);
}

static char *reply_text(const cJSON *event)
{
    struct message *message = conversation_read_message(json_long(event, "message", 0));
    char *text = message_text(message);
    message_free(message);
    return text;
}

/* Enough for its first line. Sets *bytes to the size of all of it. */
static char *reply_opening(const cJSON *event, size_t *bytes)
{
    AUTO_QUERY struct query query =
        db_query("SELECT body FROM messages WHERE id = ?", DB_INT(json_long(event, "message", 0)));
    const char *text = db_row(&query) ? db_text(&query, 0) : NULL;
    *bytes = text ? db_length(&query, 0) : 0;
    AUTO_JSON cJSON *body = text ? clip_parse(text, *bytes, SLICE_BYTES) : NULL;
    struct message *message = message_from_json(body);
    char *opening = message_opening(message, ROW_BYTES);
    message_free(message);
    return opening;
}

/* Each of these words an event, and says whether it is bad news. */

static bool word_request(struct buf *out, const cJSON *event)
{
    const cJSON *provider = json_get(event, "provider");
    buf_format(out, "to %s/%s", json_text_or(provider, "name", "?"),
               json_text_or(provider, "model", "?"));
    return false;
}

static bool word_reply(struct buf *out, const cJSON *event)
{
    const char *text = json_text(event, "opening"), *problem = json_text(event, "problem");
    buf_format(out, "%ld in, %ld out", json_long(event, "input", 0), json_long(event, "output", 0));
    join_line(out, ": ", problem ? problem : text);
    return problem;
}

static bool word_call(struct buf *out, const cJSON *event)
{
    const char *text = json_text_or(event, "arguments", "");
    AUTO_JSON cJSON *arguments = json_parse(text, NULL);
    const char *subject = json_text_or(arguments, "command", NULL);
    if (!subject && !json_get(arguments, "pattern"))
        subject = json_text(arguments, "path");
    join_line(out, "", json_text(event, "tool"));
    if (!arguments || json_first(arguments))
        join_line(out, " ", subject ? subject : text);
    return false;
}

static bool word_hold(struct buf *out, const cJSON *event)
{
    join_line(out, "", json_text(event, "summary"));
    return false;
}

static bool word_answer(struct buf *out, const cJSON *event)
{
    static const struct {
        const char *answer, *words;
        bool bad;
    } answers[] = {
        {"yes", "yes, from the operator"},
        {"--yes", "yes, by --yes"},
        {"--allow", "yes, by --allow"},
        {"allowance", "yes, by the operator's allowance"},
        {"no", "no, from the operator", true},
        {"nobody", "no: there was nobody to ask", true},
        {"expired", "no: nobody answered in time", true},
        {"withdrawn", "withdrawn before anyone answered", true},
    };
    const char *answer = json_text(event, "answer");
    for (size_t i = 0; i < COUNT(answers); i++) {
        if (text_same(answers[i].answer, answer)) {
            buf_put(out, answers[i].words);
            join_line(out, " · ", json_text(event, "by"));
            return answers[i].bad;
        }
    }
    join_line(out, "", answer);
    return false;
}

static bool word_output(struct buf *out, const cJSON *event)
{
    join_line(out, "", json_text(event, "text"));
    return false;
}

static bool word_file(struct buf *out, const cJSON *event)
{
    long added = json_long(event, "added", 0), removed = json_long(event, "removed", 0);
    buf_put(out, json_text_or(event, "change", "changed"));
    join_line(out, " ", json_text(event, "path"));
    if (added || removed)
        buf_format(out, " +%ld -%ld", added, removed);
    return false;
}

static bool word_result(struct buf *out, const cJSON *event)
{
    bool refused = json_true(event, "refused");
    AUTO_JSON cJSON *result = text_same(json_text(event, "tool"), "run_shell")
                                  ? json_parse(json_text_or(event, "answer", ""), NULL)
                                  : NULL;
    AUTO_FREE char *failure = runs_failure(result);
    join_line(out, "", json_text(event, "tool"));
    if (refused) {
        join_line(out, ": ", json_text(event, "answer"));
    } else {
        buf_put(out, " in ");
        runs_put_ms(out, json_long(event, "ms", 0) - json_long(event, "held_ms", 0));
        join_line(out, ": ", failure);
    }
    return refused || failure;
}

static bool word_verdict(struct buf *out, const cJSON *event)
{
    join_line(out, "", json_text(event, "verdict"));
    join_line(out, ": ", json_text(event, "why"));
    return !text_same(json_text(event, "verdict"), "pass");
}

static bool word_resume(struct buf *out, const cJSON *event)
{
    buf_put(out, "goes on after an interruption");
    return false;
}

static bool word_fired(struct buf *out, const cJSON *event)
{
    buf_put(out, "by");
    join_line(out, " ", json_text(event, "by"));
    return false;
}

static bool word_step(struct buf *out, const cJSON *event)
{
    buf_format(out, "%ld", json_long(event, "number", 0));
    join_line(out, " ", json_text(event, "action"));
    return false;
}

static bool word_note(struct buf *out, const cJSON *event)
{
    join_line(out, "", json_text(event, "text"));
    return json_true(event, "bad");
}

static const struct {
    bool (*word)(struct buf *out, const cJSON *event);
    const char *long_text; /* the member that is its detail */
} kinds[TIMELINE_KINDS] = {
    [TIMELINE_REQUEST] = {word_request},
    [TIMELINE_REPLY] = {word_reply, "opening"},
    [TIMELINE_CALL] = {word_call, "arguments"},
    [TIMELINE_HOLD] = {word_hold},
    [TIMELINE_ANSWER] = {word_answer},
    [TIMELINE_OUTPUT] = {word_output, "text"},
    [TIMELINE_FILE] = {word_file},
    [TIMELINE_RESULT] = {word_result, "answer"},
    [TIMELINE_VERDICT] = {word_verdict, "reply"},
    [TIMELINE_RESUME] = {word_resume},
    [TIMELINE_FIRED] = {word_fired, "text"},
    [TIMELINE_STEP] = {word_step},
    [TIMELINE_NOTE] = {word_note, "detail"},
};

/* How long a result's call waited for its answer, which is not the tool's time. */
static int64_t time_held(const struct run_timeline *timeline, int64_t hold)
{
    int64_t answered = 0;
    for (size_t i = timeline->entries.count; i--;) {
        const struct timeline_entry *entry = &timeline->entries.at[i];
        if (json_long(entry->facts, "hold", 0) != hold)
            continue;
        if (entry->kind == TIMELINE_HOLD)
            return MAX(answered - entry->time, 0);
        answered = entry->time;
    }
    return 0;
}

/* Gives the bytes that it read elsewhere. */
static size_t add_entry(struct run_timeline *timeline, const struct query *query,
                        enum timeline_kind kind)
{
    struct timeline_entry entry = {
        db_int(query, 0), db_int(query, 1), kind,
        .facts = clip_parse(db_text(query, 3), db_length(query, 3), SLICE_BYTES)};
    if (!entry.facts)
        return 0;
    size_t bytes = 0;
    AUTO_FREE char *opening = kind == TIMELINE_REPLY ? reply_opening(entry.facts, &bytes) : NULL;
    json_set_text(entry.facts, "opening", opening);
    entry.is_long = bytes + db_length(query, 3) > SLICE_BYTES;
    int64_t hold = kind == TIMELINE_RESULT ? json_long(entry.facts, "hold", 0) : 0;
    if (hold)
        json_set_number(entry.facts, "held_ms", (double)time_held(timeline, hold));
    struct buf summary = {0};
    entry.bad = kinds[kind].word(&summary, entry.facts);
    entry.summary = buf_take(&summary);
    if (kinds[kind].long_text)
        json_set(entry.facts, kinds[kind].long_text, NULL);
    VEC_PUSH(timeline->entries, entry);
    return bytes;
}

bool timeline_read(struct run_timeline *timeline)
{
    AUTO_QUERY struct query query =
        db_query("SELECT id, time, kind, iif(kind = '" RUN_REST "', NULL, data) FROM events"
                 " WHERE run = ? AND id > ? ORDER BY id",
                 DB_INT(timeline->run), DB_INT(timeline->after));
    for (size_t bytes = 0; bytes < SLICE_BYTES; bytes += db_length(&query, 3) + ROW_BYTES) {
        if (!db_row(&query))
            return false;
        timeline->after = db_int(&query, 0);
        timeline->has_long_hold |= text_same(db_text(&query, 2), RUN_REST);
        for (enum timeline_kind kind = 0; kind < TIMELINE_KINDS; kind++)
            if (text_same(timeline_kind_names[kind], db_text(&query, 2)))
                bytes += add_entry(timeline, &query, kind);
    }
    return true;
}

void timeline_free(struct run_timeline *timeline)
{
    VEC_EACH (entry, timeline->entries) {
        free(entry->summary);
        cJSON_Delete(entry->facts);
    }
    VEC_FREE(timeline->entries);
    timeline->after = 0;
}

static char *hold_text(int64_t hold, bool *is_diff)
{
    AUTO_JSON cJSON *shown = run_read_hold(hold);
    const char *diff = json_text_or(shown, "diff", "");
    AUTO_FREE char *rest = *diff || !shown || json_true(shown, "complete")
                               ? xstrdup(diff)
                               : json_pretty(json_get(shown, "arguments"));
    AUTO_FREE char *detail = text_trimmed(json_text_or(shown, "detail", ""));
    if (is_diff)
        *is_diff = *diff;
    return xformat("%s%s%s", detail, *detail ? "\n" : "", rest);
}

char *timeline_detail(const struct timeline_entry *entry, bool *is_diff)
{
    if (is_diff)
        *is_diff = false;
    if (entry->kind == TIMELINE_HOLD)
        return hold_text(json_long(entry->facts, "hold", 0), is_diff);
    if (entry->kind == TIMELINE_REPLY)
        return reply_text(entry->facts);
    if (entry->kind == TIMELINE_REQUEST) {
        AUTO_JSON cJSON *system = run_read_blob(json_long(entry->facts, "system", 0));
        return xstrdup(json_text_or(system, "text", ""));
    }
    const char *member = kinds[entry->kind].long_text;
    AUTO_JSON cJSON *event = member ? run_read_event(entry->id) : NULL;
    return xstrdup(event ? json_text_or(event, member, "") : "");
}

bool timeline_is_long(const struct run_timeline *timeline, const struct timeline_entry *entry)
{
    if (entry->kind == TIMELINE_REQUEST)
        return db_bytes("blobs", "data", json_long(entry->facts, "system", 0)) > SLICE_BYTES;
    if (entry->kind == TIMELINE_FILE)
        return db_run("SELECT sum(ifnull(length(before), 0) + length(after)) FROM edits"
                      " WHERE run = ? AND path = ?",
                      DB_INT(timeline->run),
                      DB_TEXT(json_text(entry->facts, "path"))) > SLICE_BYTES;
    return entry->is_long || (entry->kind == TIMELINE_HOLD && timeline->has_long_hold);
}

void timeline_note(int64_t run, bool bad, const char *format, ...)
{
    AUTO_BUF struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    cJSON *event = json_object();
    json_set_text(event, "text", buf_text(&text));
    AUTO_FREE char *line = run_title(buf_text(&text));
    json_set_text(event, "detail", text_same(line, buf_text(&text)) ? NULL : text.data);
    json_set_bool(event, "bad", bad);
    run_event(run, "note", event);
}

char *timeline_last(int64_t run, enum timeline_kind kind)
{
    AUTO_JSON cJSON *event = run_read_event(
        db_run("SELECT id FROM events WHERE run = ? AND kind = ? ORDER BY id DESC LIMIT 1",
               DB_INT(run), DB_TEXT(timeline_kind_names[kind])));
    return !event                   ? NULL
           : kind == TIMELINE_REPLY ? reply_text(event)
                                    : xstrdup(json_text_or(event, "text", ""));
}

static cJSON *outline(cJSON *json, const struct timeline_entry *entry)
{
    json_set_number(json, "id", (double)entry->id);
    json_set_number(json, "time", (double)entry->time);
    json_set_text(json, "kind", timeline_kind_names[entry->kind]);
    json_set_text(json, "summary", entry->summary);
    return json;
}

cJSON *timeline_entry_outline(const struct timeline_entry *entry)
{
    return outline(json_object(), entry);
}

cJSON *timeline_entry_json(const struct timeline_entry *entry)
{
    cJSON *json = outline(json_copy(entry->facts), entry);
    AUTO_FREE char *detail = timeline_detail(entry, NULL);
    json_set_text(json, "detail", detail);
    return json;
}
