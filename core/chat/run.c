#include "core/chat/run.h"

#include "core/base/json_memory.h"
#include "core/base/text.h"
#include "core/providers/secrets.h"
#include "core/runs/follow.h"
#include "core/store/backlog.h"
#include "core/store/db.h"
#include "core/store/db_parts.h"
#include "core/store/peers.h"

#define CAUSE_VARIABLE "LEVI_CAUSE"

enum { TITLE_BYTES = 120, SCRUBBED_BYTES = 1 << 20, HOLD_ROW_BYTES = 256 << 10 };

char *run_title(const char *text)
{
    text += strspn(text, " \t\r\n");
    return xstrndup(text, MIN(strcspn(text, "\r\n"), text_fit(text, TITLE_BYTES)));
}

struct opening {
    const char *caller, *provider, *model, *subject;
    const struct conversation *conversation;
    const struct doc *persona, *project;
};

static int64_t begin(struct opening opening)
{
    /* Before it is cut, since half a key would not be known. */
    AUTO_BUF struct buf subject = {0};
    const char *start = opening.subject + strspn(opening.subject, " \t\r\n");
    buf_add(&subject, start, strnlen(start, SCRUBBED_BYTES));
    secrets_scrub(&subject);
    AUTO_FREE char *title = run_title(buf_text(&subject));
    const struct doc *app = opening.conversation ? opening.conversation->app : NULL;
    int64_t run = db_insert(
        "INSERT INTO runs(owner, caller, persona, conversation, provider, model,"
        " project, title, started, app, chain, status)"
        " VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '[\"app ' || ?10 || '\"]', 'running')",
        DB_TEXT(peers_self()), DB_TEXT(opening.caller),
        DB_TEXT(opening.persona ? opening.persona->name : NULL),
        DB_INT(opening.conversation ? opening.conversation->id : 0), DB_TEXT(opening.provider),
        DB_TEXT(opening.model), DB_TEXT(opening.project ? opening.project->id : NULL),
        DB_TEXT(title), DB_INT(loop_wall()), DB_TEXT(app ? app->id : NULL));
    const char *cause = getenv(CAUSE_VARIABLE);
    if (cause)
        run_set_cause(run, strtoll(cause, NULL, 10));
    return run;
}

void run_set_cause(int64_t run, int64_t cause)
{
    db_run("UPDATE runs SET chain = (SELECT chain FROM runs WHERE id = ?) WHERE id = ?",
           DB_INT(cause), DB_INT(run));
}

char *run_cause_variable(int64_t run)
{
    return db_run("SELECT chain NOT NULL FROM runs WHERE id = ?", DB_INT(run))
               ? xformat(CAUSE_VARIABLE "=%lld", (long long)run)
               : NULL;
}

/* What a private conversation asks may quote a stored one, whose deletion would not reach it. */
static char *last_asked(struct conversation *conversation, const char *caller)
{
    size_t at = conversation_last_asked(conversation, conversation->length);
    if (at == conversation->length || text_same(caller, "summary") || text_same(caller, "judge"))
        return xformat("(%s)", caller);
    return message_opening(conversation_at(conversation, at), SCRUBBED_BYTES);
}

int64_t run_begin(const char *caller, struct conversation *conversation, const char *provider,
                  const char *model)
{
    AUTO_FREE char *asked = last_asked(conversation, caller);
    return begin((struct opening){caller, provider, model, asked, conversation,
                                  conversation->persona, conversation->project});
}

int64_t run_begin_call(const char *caller, const struct conversation *conversation,
                       const struct doc *persona, const struct doc *project, const char *tool)
{
    persona = persona || !conversation ? persona : conversation->persona;
    return begin((struct opening){caller, NULL, NULL, tool, conversation, persona, project});
}

struct event {
    int64_t run, time;
    const char *kind;
    cJSON *data;
    cJSON *keys; /* for a worker, which cannot ask for them; or NULL */
};

static int64_t insert(const struct event *event)
{
    AUTO_JSON cJSON *data = event->data;
    secrets_scrub_json_with(event->keys, data);
    return db_insert("INSERT INTO events VALUES(NULL, ?, ?, ?, ?)", DB_INT(event->run),
                     DB_INT(event->time), DB_TEXT(event->kind), DB_JSON(data));
}

int64_t run_event_now(int64_t run, const char *kind, cJSON *data)
{
    follow_note_change();
    return insert(&(struct event){run, loop_wall(), kind, data});
}

void run_note_purge(int64_t run)
{
    insert(&(struct event){run, loop_wall(), "purge", json_object()});
}

static bool is_withheld(int64_t run)
{
    return db_run("SELECT kind = 'purge' FROM events WHERE run = ?"
                  " AND kind IN ('purge', 'request', 'step') ORDER BY id DESC LIMIT 1",
                  DB_INT(run));
}

/* The purged text is gone, and so cannot be looked for. In the transaction that stores `data`. */
static void follow_purges(int64_t run, cJSON *data)
{
    static const char *const names[] = {"arguments", "answer", "text",  "summary",
                                        "detail",    "diff",   "reply", "why"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const cJSON *member = json_get(data, names[i]);
        const char *text = json_text_or(data, names[i], "");
        if (!*text && !cJSON_IsObject(member))
            continue;
        if (!is_withheld(run))
            return;
        if (*text)
            json_set_text(data, names[i], *text == '{' ? PURGED_JSON : PURGED);
        else
            json_set(data, names[i], json_parse(PURGED_JSON, NULL));
    }
}

static void store_event(void *context)
{
    const struct event *event = context;
    db_begin(DB_QUICK);
    /* That is the operator's yes or no, which the call goes by. */
    if (!text_same(event->kind, "answer"))
        follow_purges(event->run, event->data);
    insert(event);
    struct error err;
    if (!db_commit(&err) && !db_in_transaction() && db_well())
        db_note_trouble(err.text);
}

static void event_stored(void *context)
{
    AUTO_FREE struct event *event = context;
    cJSON_Delete(event->keys);
    follow_note_change();
}

void run_event(int64_t run, const char *kind, cJSON *data)
{
    size_t bytes = json_memory(data);
    struct event *event = xmalloc(sizeof *event);
    *event = (struct event){run, loop_wall(), kind, data,
                            backlog_is_heavy(bytes) ? secrets_known() : NULL};
    backlog_post(store_event, event_stored, event, bytes);
}

static cJSON *event_about(const char *tool, int64_t hold)
{
    cJSON *event = json_object();
    json_set_text(event, "tool", tool);
    if (hold)
        json_set_number(event, "hold", (double)hold);
    return event;
}

void run_call(int64_t run, const char *tool, const char *arguments)
{
    cJSON *event = event_about(tool, 0);
    json_set_text(event, "arguments", arguments);
    run_event(run, "call", event);
}

void run_result(int64_t run, const char *tool, const char *answer, bool refused, int64_t ms,
                int64_t hold)
{
    cJSON *event = event_about(tool, hold);
    json_set_text(event, "answer", answer);
    json_set_bool(event, "refused", refused);
    json_set_number(event, "ms", (double)ms);
    run_event(run, "result", event);
}

static void commit(void)
{
    struct error err;
    if (!db_commit(&err))
        db_note_trouble(err.text);
}

static void note_hold(int64_t run, int64_t hold, const char *tool, const char *summary)
{
    cJSON *event = event_about(tool, hold);
    json_set_text(event, "summary", summary);
    run_event(run, "hold", event);
}

static void note_answer(int64_t run, int64_t hold, const char *answer)
{
    cJSON *event = event_about(NULL, hold);
    json_set_text(event, "answer", answer);
    run_event(run, "answer", event);
}

static cJSON *take_rest(cJSON *shown)
{
    static const char *const names[] = {"arguments", "diff"};
    if (json_memory(shown) <= HOLD_ROW_BYTES)
        return NULL;
    cJSON *rest = json_object();
    for (size_t i = 0; i < COUNT(names); i++)
        json_set(rest, names[i], cJSON_DetachItemFromObjectCaseSensitive(shown, names[i]));
    json_set_bool(shown, RUN_REST, true);
    return rest;
}

int64_t run_hold(int64_t run, const char *tool, cJSON *shown, const char *standing)
{
    cJSON *rest = take_rest(shown);
    db_begin(DB_QUICK);
    follow_purges(run, shown);
    int64_t hold = db_insert("INSERT INTO holds VALUES(NULL, ?, ?, ?, ?, ?, ?)", DB_INT(run),
                             DB_TEXT(peers_self()), DB_INT(loop_wall()), DB_TEXT(tool),
                             DB_JSON(shown), DB_TEXT(standing));
    note_hold(run, hold, tool, json_text(shown, "summary"));
    if (standing)
        note_answer(run, hold, standing);
    commit();
    cJSON_Delete(shown);
    if (rest)
        run_event(run, RUN_REST, rest);
    return hold;
}

bool run_hold_is_long(int64_t hold)
{
    return db_run("SELECT json_extract(shown, '$." RUN_REST "') FROM holds WHERE id = ?",
                  DB_INT(hold));
}

cJSON *run_read_hold(int64_t hold)
{
    AUTO_QUERY struct query query =
        db_query("SELECT run, shown FROM holds WHERE id = ?", DB_INT(hold));
    cJSON *shown = db_row(&query) ? db_json(&query, 1) : NULL;
    if (!json_true(shown, RUN_REST))
        return shown;
    AUTO_JSON cJSON *rest = run_read_event(db_run(
        "SELECT id FROM events WHERE run = ?1 AND kind = '" RUN_REST "' AND id > (SELECT id FROM"
        " events WHERE run = ?1 AND kind = 'hold' AND json_extract(data, '$.hold') = ?2)"
        " ORDER BY id",
        DB_INT(db_int(&query, 0)), DB_INT(hold)));
    json_set(shown, RUN_REST, NULL);
    for (cJSON *member; (member = json_first(rest));) {
        AUTO_FREE char *name = xstrdup(member->string);
        json_set(shown, name, cJSON_DetachItemViaPointer(rest, member));
    }
    return shown;
}

void run_answer(int64_t run, int64_t hold, const char *answer)
{
    db_begin(DB_QUICK);
    db_run("UPDATE holds SET answer = ? WHERE id = ?", DB_TEXT(answer), DB_INT(hold));
    note_answer(run, hold, answer);
    commit();
}

void run_unasked(int64_t run, const char *tool, const char *summary)
{
    note_hold(run, 0, tool, summary);
    note_answer(run, 0, "nobody");
}

void run_set_model(int64_t run, const char *model)
{
    db_run("UPDATE runs SET model = ? WHERE id = ?", DB_TEXT(model), DB_INT(run));
}

void run_set_app(int64_t run, const struct doc *app)
{
    db_run("UPDATE runs SET app = ?1, chain = json_array('app ' || ?1) WHERE id = ?2",
           DB_TEXT(app->id), DB_INT(run));
}

void run_set_conversation(int64_t run, const struct conversation *conversation)
{
    db_run("UPDATE runs SET conversation = ? WHERE id = ? AND conversation = 0",
           DB_INT(conversation->id), DB_INT(run));
}

void run_store_end(int64_t run, const char *status)
{
    db_run("UPDATE runs SET status = ?, ended = ? WHERE id = ?", DB_TEXT(status),
           DB_INT(loop_wall()), DB_INT(run));
}

void run_end(int64_t run, const char *status)
{
    run_store_end(run, status);
    follow_note_end();
}

int64_t run_blob(const char *text)
{
    uint64_t hash = text_hash(text, strlen(text)) >> 1;
    int64_t id =
        db_run("SELECT id FROM blobs WHERE hash = ? AND data = ?", DB_INT(hash), DB_TEXT(text));
    return id ? id : db_insert("INSERT INTO blobs VALUES(NULL, ?, ?)", DB_INT(hash), DB_TEXT(text));
}

cJSON *run_read_event(int64_t id)
{
    AUTO_QUERY struct query query = db_query("SELECT data FROM events WHERE id = ?", DB_INT(id));
    return db_row(&query) ? db_json(&query, 0) : NULL;
}

cJSON *run_read_blob(int64_t id)
{
    AUTO_QUERY struct query query = db_query("SELECT data FROM blobs WHERE id = ?", DB_INT(id));
    return db_row(&query) ? db_json(&query, 0) : NULL;
}
