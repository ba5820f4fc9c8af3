#include "core/runs/runs.h"

#include "core/base/text.h"
#include "core/runs/runs_parts.h"
#include "core/store/db.h"
#include "core/store/peers.h"

const char *const run_kind_names[] = {"turn", "trial", "coding", "call", "served", "firing", NULL};
const char *const run_status_names[] = {"running",   "done",        "failed",
                                        "cancelled", "interrupted", NULL};

int runs_place_among(const char *const *names, const char *name)
{
    int place = 0;
    while (names[place] && !text_same(names[place], name))
        place++;
    return place;
}

enum run_kind runs_kind_of(const char *caller, const char *model, const char *project)
{
    static const char *const triers[] = {"test", "trial", "compare", "judge", NULL};
    if (!model)
        return text_starts(caller, RUN_BY_AUTOMATION) ? RUN_FIRING : RUN_CALL;
    return triers[runs_place_among(triers, caller)] ? RUN_TRIAL
           : project                                ? RUN_CODING
           : text_same(caller, RUN_BY_SERVE)        ? RUN_SERVED
                                                    : RUN_TURN;
}

char *runs_document_name(const char *id)
{
    if (!id)
        return xstrdup("");
    AUTO_QUERY struct query query =
        db_query("SELECT name FROM documents WHERE id = ?", DB_TEXT(id));
    return xstrdup(db_row(&query) ? db_text(&query, 0) : "(deleted)");
}

char *runs_behalf_of(const char *caller, const char *app)
{
    AUTO_FREE char *name = runs_document_name(app);
    if (app)
        return xformat("app %s", name);
    if (!text_starts(caller, RUN_BY_AUTOMATION) && !text_starts(caller, RUN_BY_WATCH))
        return xstrdup("");
    int colon = (int)strcspn(caller, ":");
    return xformat("%.*s %s", colon, caller, caller + colon + 1);
}

/* In one block, since a list may hold a great many rows and must free them within a frame. */
static void pack_texts(struct run_row *row, const char *const *texts)
{
    const char **slots[] = {&row->title, &row->caller,  &row->persona, &row->provider,
                            &row->model, &row->project, &row->behalf};
    size_t size = 0;
    for (size_t i = 0; i < COUNT(slots); i++)
        size += (texts[i] ? strlen(texts[i]) : 0) + 1;
    char *at = row->texts = xmalloc(size);
    for (size_t i = 0; i < COUNT(slots); i++) {
        *slots[i] = at;
        at = stpcpy(at, texts[i] ? texts[i] : "") + 1;
    }
}

/* Gives the owner of one that the store calls running, and otherwise NULL in *owner. */
static bool read_row(int64_t id, struct run_row *out, char **owner)
{
    AUTO_QUERY struct query query =
        db_query("SELECT caller, status, persona, model, project, title, provider, conversation,"
                 " started, ended, input_tokens, output_tokens, microdollars, unpriced, owner,"
                 " app FROM runs WHERE id = ?",
                 DB_INT(id));
    if (!db_row(&query))
        return false;
    int status = runs_place_among(run_status_names, db_text(&query, STATUS));
    *out = (struct run_row){
        .id = id,
        .kind =
            runs_kind_of(db_text(&query, CALLER), db_text(&query, MODEL), db_text(&query, PROJECT)),
        .status = status < RUN_STATUSES ? (enum run_status)status : RUN_FAILED,
        .conversation = db_int(&query, 7),
        .started = db_int(&query, 8),
        .ended = db_int(&query, 9),
        .usage = {(long)db_int(&query, 10), (long)db_int(&query, 11),
                  .usd = (double)db_int(&query, 12) / 1e6, .unpriced = db_int(&query, 13) > 0},
    };
    AUTO_FREE char *project = runs_document_name(db_text(&query, PROJECT));
    AUTO_FREE char *behalf = runs_behalf_of(db_text(&query, CALLER), db_text(&query, 15));
    const char *texts[] = {db_text(&query, 5),
                           db_text(&query, CALLER),
                           db_text(&query, PERSONA),
                           db_text(&query, 6),
                           db_text(&query, MODEL),
                           project,
                           behalf};
    pack_texts(out, texts);
    xreplace(owner, out->status == RUN_RUNNING ? db_text(&query, 14) : NULL);
    return true;
}

bool runs_get(int64_t id, struct run_row *out, struct error *err)
{
    AUTO_FREE char *owner = NULL;
    bool found = read_row(id, out, &owner);
    if (owner && peers_alive(owner)) {
        out->ours = text_same(owner, peers_name());
        peers_await_end(owner);
    } else if (owner) {
        /* It may have ended properly between the two looks. */
        run_row_free(out);
        found = read_row(id, out, &owner);
        out->status = owner ? RUN_INTERRUPTED : out->status;
    }
    if (!found)
        return fail(err, "there is no run %lld; `levi runs` lists them", (long long)id);
    if (out->status == RUN_RUNNING) {
        out->ended = 0;
    } else if (owner || !out->ended) {
        int64_t last = db_run(
            "SELECT time FROM events WHERE run = ? AND kind != 'purge' ORDER BY id DESC LIMIT 1",
            DB_INT(id));
        out->ended = MAX(last, out->started);
    }
    return true;
}

void run_row_free(struct run_row *row)
{
    free(row->texts);
    *row = (struct run_row){0};
}

static void set_if_any(cJSON *object, const char *key, const char *text)
{
    json_set_text(object, key, *text ? text : NULL);
}

cJSON *run_row_json(const struct run_row *row)
{
    cJSON *json = json_object();
    json_set_number(json, "id", (double)row->id);
    json_set_text(json, "kind", run_kind_names[row->kind]);
    json_set_text(json, "status", run_status_names[row->status]);
    json_set_text(json, "title", row->title);
    json_set_text(json, "caller", row->caller);
    set_if_any(json, "persona", row->persona);
    set_if_any(json, "provider", row->provider);
    set_if_any(json, "model", row->model);
    set_if_any(json, "project", row->project);
    set_if_any(json, "for", row->behalf);
    if (row->conversation)
        json_set_number(json, "conversation", (double)row->conversation);
    json_set_number(json, "started", (double)row->started);
    if (row->ended)
        json_set_number(json, "ended", (double)row->ended);
    json_set_number(json, "input_tokens", (double)row->usage.input);
    json_set_number(json, "output_tokens", (double)row->usage.output);
    cost_to_json(json, row->usage);
    return json;
}

void cost_to_json(cJSON *object, struct usage cost)
{
    if (cost.usd > 0 || !cost.unpriced)
        json_set_number(object, "usd", cost.usd);
    json_set_bool(object, "unpriced", cost.unpriced);
}

void runs_put_ms(struct buf *out, int64_t ms)
{
    long long seconds = ms / 1000;
    if (ms < 1000)
        buf_format(out, "%dms", (int)MAX(ms, 0));
    else if (seconds < 60)
        buf_format(out, "%lld.%ds", seconds, (int)(ms % 1000 / 100));
    else if (seconds < 3600)
        buf_format(out, "%lldm %02llds", seconds / 60, seconds % 60);
    else
        buf_format(out, "%lldh %02lldm", seconds / 3600, seconds / 60 % 60);
}

char *runs_failure(const cJSON *result)
{
    if (!json_text(result, "output"))
        return NULL;
    long status = json_long(result, "status", 0);
    const char *note = json_get(result, "status") ? NULL : json_text(result, "note");
    return status ? xformat("exit %ld", status) : note ? xstrdup(note) : NULL;
}

void run_put_duration(struct buf *out, const struct run_row *row)
{
    runs_put_ms(out, (row->ended ? row->ended : loop_wall()) - row->started);
}

int64_t runs_last_to_write(const char *project, int64_t conversation, int64_t before)
{
    return db_run("SELECT run FROM edits CROSS JOIN runs ON runs.id = run WHERE run < ?3"
                  " AND project = ?1 AND ?2 IN (0, conversation) ORDER BY run DESC LIMIT 1",
                  DB_TEXT(project), DB_INT(conversation), DB_INT(before));
}

bool runs_any_after(const char *project, int64_t conversation, int64_t run)
{
    return db_run("SELECT 1 FROM runs WHERE id > ?3 AND project = ?1 AND ?2 IN (0, conversation)",
                  DB_TEXT(project), DB_INT(conversation), DB_INT(run));
}

int64_t runs_purges(void)
{
    return db_run("SELECT max(id) FROM tombstones");
}
