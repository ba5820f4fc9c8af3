#include "core/runs/runs.h"

#include "core/base/text.h"
#include "core/chat/archive.h"
#include "core/store/db.h"
#include "core/store/migrations.h"
#include "core/store/peers.h"

enum { SCANNED_AT_ONCE = 2000 };
/* In the order of RUN_TRAITS. */
enum { CALLER, STATUS, PERSONA, MODEL, PROJECT };

const char *const run_kind_names[] = {"turn", "trial", "coding", "call", "served", "firing", NULL};
const char *const run_status_names[] = {"running",   "done",        "failed",
                                        "cancelled", "interrupted", NULL};

/* The place of the final NULL, if it is not there. */
static int place_among(const char *const *names, const char *name)
{
    int place = 0;
    while (names[place] && !text_same(names[place], name))
        place++;
    return place;
}

static enum run_kind kind_of(const char *caller, const char *model, const char *project)
{
    static const char *const triers[] = {"test", "trial", "compare", "judge", NULL};
    if (!model)
        return text_starts(caller, RUN_BY_AUTOMATION) ? RUN_FIRING : RUN_CALL;
    return triers[place_among(triers, caller)] ? RUN_TRIAL
           : project                           ? RUN_CODING
           : text_same(caller, RUN_BY_SERVE)   ? RUN_SERVED
                                               : RUN_TURN;
}

static char *copy_column(const struct query *query, int column)
{
    const char *text = db_text(query, column);
    return xstrdup(text ? text : "");
}

static char *document_name(const char *id)
{
    if (!id)
        return xstrdup("");
    AUTO_QUERY struct query query =
        db_query("SELECT name FROM documents WHERE id = ?", DB_TEXT(id));
    return db_row(&query) ? copy_column(&query, 0) : xstrdup("(deleted)");
}

static char *behalf_of(const char *caller, const char *app)
{
    AUTO_FREE char *name = document_name(app);
    if (app)
        return xformat("app %s", name);
    if (!text_starts(caller, RUN_BY_AUTOMATION) && !text_starts(caller, RUN_BY_WATCH))
        return xstrdup("");
    int colon = (int)strcspn(caller, ":");
    return xformat("%.*s %s", colon, caller, caller + colon + 1);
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
    int status = place_among(run_status_names, db_text(&query, STATUS));
    *out = (struct run_row){
        .id = id,
        .kind = kind_of(db_text(&query, CALLER), db_text(&query, MODEL), db_text(&query, PROJECT)),
        .status = status < RUN_STATUSES ? (enum run_status)status : RUN_FAILED,
        .caller = copy_column(&query, CALLER),
        .persona = copy_column(&query, PERSONA),
        .model = copy_column(&query, MODEL),
        .project = document_name(db_text(&query, PROJECT)),
        .behalf = behalf_of(db_text(&query, CALLER), db_text(&query, 15)),
        .title = copy_column(&query, 5),
        .provider = copy_column(&query, 6),
        .conversation = db_int(&query, 7),
        .started = db_int(&query, 8),
        .ended = db_int(&query, 9),
        .usage = {(long)db_int(&query, 10), (long)db_int(&query, 11),
                  .usd = (double)db_int(&query, 12) / 1e6, .unpriced = db_int(&query, 13) > 0},
    };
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
        int64_t last =
            db_run("SELECT time FROM events WHERE run = ? ORDER BY id DESC LIMIT 1", DB_INT(id));
        out->ended = MAX(last, out->started);
    }
    return true;
}

void run_row_free(struct run_row *row)
{
    free(row->title);
    free(row->caller);
    free(row->persona);
    free(row->provider);
    free(row->model);
    free(row->project);
    free(row->behalf);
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

static bool is_given(const char *text)
{
    return text && *text;
}

static bool check_name(const char *what, const char *const *names, const char *name,
                       struct error *err)
{
    if (!is_given(name) || names[place_among(names, name)])
        return true;
    AUTO_BUF struct buf known = {0};
    for (; *names; names++)
        buf_join(&known, ", ", *names);
    return fail(err, "\"%s\" is not a %s; use one of %s", name, what, known.data);
}

bool runs_filter_check(const struct runs_filter *filter, struct error *err)
{
    return check_name("status", run_status_names, filter->status, err) &&
           check_name("kind", run_kind_names, filter->kind, err);
}

/* Runs that share their traits. There are few such groups, however many runs there are. */
struct group {
    char *traits;
    int64_t newest; /* not yet taken; 0 for none */
};

/* Moves *traits, which starts as NULL, to the next group's. Gives their names by filter, or NULL.
 */
static cJSON *next_group(char **traits)
{
    AUTO_QUERY struct query query =
        db_query("SELECT " RUN_TRAITS " FROM runs WHERE " RUN_TRAITS " > ? ORDER BY 1 LIMIT 1",
                 DB_TEXT(*traits ? *traits : ""));
    if (!db_row(&query))
        return NULL;
    xreplace(traits, db_text(&query, 0));
    AUTO_JSON cJSON *array = db_json(&query, 0);
    const char *at[PROJECT + 1];
    for (int i = 0; i <= PROJECT; i++)
        at[i] = cJSON_GetStringValue(cJSON_GetArrayItem(array, i));
    AUTO_FREE char *project = document_name(at[PROJECT]);
    cJSON *names = json_object();
    json_set_text(names, "persona", at[PERSONA]);
    json_set_text(names, "model", at[MODEL]);
    json_set_text(names, "status", at[STATUS]);
    json_set_text(names, "kind", run_kind_names[kind_of(at[CALLER], at[MODEL], at[PROJECT])]);
    set_if_any(names, "project", project);
    json_set_text(names, "caller", at[CALLER]);
    return names;
}

cJSON *runs_choices(void)
{
    cJSON *choices = json_object();
    static const char *const keys[] = {"persona", "model", "status", "kind", "project"};
    for (size_t i = 0; i < COUNT(keys); i++)
        json_array_at(choices, keys[i]);
    AUTO_FREE char *traits = NULL;
    for (cJSON *names; (names = next_group(&traits)); cJSON_Delete(names)) {
        JSON_EACH (name, names)
            if (json_get(choices, name->string) &&
                !json_find(json_get(choices, name->string), name->valuestring))
                json_push(json_get(choices, name->string), json_string(name->valuestring));
    }
    cJSON *statuses = json_get(choices, "status");
    if (json_find(statuses, "running") && !json_find(statuses, "interrupted"))
        json_push(statuses, json_string("interrupted"));
    return choices;
}

static bool lets_through(const char *wanted, const char *found)
{
    return !is_given(wanted) || text_same(wanted, found);
}

static bool group_fits(const struct runs_filter *filter, const cJSON *names)
{
    const char *status = json_text(names, "status");
    return (!filter->app || text_same(json_text(names, "caller"), RUN_BY_SERVE)) &&
           lets_through(filter->persona, json_text(names, "persona")) &&
           lets_through(filter->model, json_text(names, "model")) &&
           lets_through(filter->kind, json_text(names, "kind")) &&
           lets_through(filter->project, json_text(names, "project")) &&
           (lets_through(filter->status, status) ||
            (text_same(filter->status, "interrupted") && text_same(status, "running")));
}

static void step_group(struct group *group, int64_t before)
{
    group->newest =
        db_run("SELECT id FROM runs WHERE " RUN_TRAITS " = ? AND id < ? ORDER BY id DESC LIMIT 1",
               DB_TEXT(group->traits), DB_INT(before));
}

/* The runs that a filter's names let through, newest first. */
struct candidates {
    VEC(struct group) groups;
    struct query all; /* in their place, if it names nothing */
};

static struct candidates find_candidates(const struct runs_filter *filter, int64_t before)
{
    struct candidates found = {0};
    AUTO_JSON cJSON *nameless = json_object();
    if (group_fits(filter, nameless)) {
        found.all = db_query("SELECT id FROM runs WHERE id < ? ORDER BY id DESC", DB_INT(before));
        return found;
    }
    AUTO_FREE char *traits = NULL;
    for (cJSON *names; (names = next_group(&traits)); cJSON_Delete(names)) {
        if (group_fits(filter, names)) {
            VEC_PUSH(found.groups, (struct group){xstrdup(traits)});
            step_group(&VEC_LAST(found.groups), before);
        }
    }
    return found;
}

static int64_t next_candidate(struct candidates *candidates)
{
    if (db_row(&candidates->all))
        return db_int(&candidates->all, 0);
    struct group *first = NULL;
    VEC_EACH (group, candidates->groups)
        first = group->newest > (first ? first->newest : 0) ? group : first;
    int64_t id = first ? first->newest : 0;
    if (first)
        step_group(first, id);
    return id;
}

static void candidates_free(struct candidates *candidates)
{
    VEC_EACH (group, candidates->groups)
        free(group->traits);
    VEC_FREE(candidates->groups);
    db_finish(&candidates->all);
}

static bool is_for(int64_t id, const char *app)
{
    return !app || db_run("SELECT 1 FROM runs WHERE id = ? AND app = ?", DB_INT(id), DB_TEXT(app));
}

static bool has_words(int64_t id, const struct search *search)
{
    AUTO_QUERY struct query query = db_query(
        "SELECT printf('%s %s %s', title, persona, model), caller, app FROM runs WHERE id = ?",
        DB_INT(id));
    if (!db_row(&query))
        return false;
    AUTO_FREE char *behalf = behalf_of(db_text(&query, 1), db_text(&query, 2));
    AUTO_FREE char *text = xformat("%s %s", db_text(&query, 0), behalf);
    AUTO_FREE char *folded = text_folded(text);
    return search_matches(search, folded);
}

static void offer(struct runs_page *page, int64_t id, const char *status)
{
    struct run_row row = {0};
    if (runs_get(id, &row, NULL) && lets_through(status, run_status_names[row.status]))
        VEC_PUSH(page->rows, row);
    else
        run_row_free(&row);
}

bool runs_read(struct runs_page *page, const struct runs_filter *filter, size_t wanted)
{
    if (page->complete || page->rows.count >= wanted)
        return false;
    struct search search = search_start(filter->words ? filter->words : "");
    struct candidates candidates = find_candidates(filter, page->before ? page->before : INT64_MAX);
    for (size_t passed = 0; page->rows.count < wanted && passed < SCANNED_AT_ONCE;) {
        int64_t id = next_candidate(&candidates);
        page->complete = !id;
        if (!id)
            break;
        page->before = id;
        if (is_for(id, filter->app) && (!search.words.count || has_words(id, &search)))
            offer(page, id, filter->status);
        else
            passed++;
    }
    candidates_free(&candidates);
    search_free(&search);
    return !page->complete && page->rows.count < wanted;
}

void runs_page_free(struct runs_page *page)
{
    VEC_EACH (row, page->rows)
        run_row_free(row);
    VEC_FREE(page->rows);
    *page = (struct runs_page){0};
}
