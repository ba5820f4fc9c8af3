#include "core/runs/runs.h"

#include "core/base/text.h"
#include "core/chat/archive.h"
#include "core/store/db.h"
#include "core/store/migrations.h"
#include "core/store/peers.h"

/* Each is a millisecond or two of work. */
enum { SCANNED_AT_ONCE = 2000, GROUPS_AT_ONCE = 500 };
/* In the order of RUN_TRAITS. */
enum { CALLER, STATUS, PERSONA, MODEL, PROJECT, TRAITS };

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

static char *document_name(const char *id)
{
    if (!id)
        return xstrdup("");
    AUTO_QUERY struct query query =
        db_query("SELECT name FROM documents WHERE id = ?", DB_TEXT(id));
    return xstrdup(db_row(&query) ? db_text(&query, 0) : "(deleted)");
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
    int status = place_among(run_status_names, db_text(&query, STATUS));
    *out = (struct run_row){
        .id = id,
        .kind = kind_of(db_text(&query, CALLER), db_text(&query, MODEL), db_text(&query, PROJECT)),
        .status = status < RUN_STATUSES ? (enum run_status)status : RUN_FAILED,
        .conversation = db_int(&query, 7),
        .started = db_int(&query, 8),
        .ended = db_int(&query, 9),
        .usage = {(long)db_int(&query, 10), (long)db_int(&query, 11),
                  .usd = (double)db_int(&query, 12) / 1e6, .unpriced = db_int(&query, 13) > 0},
    };
    AUTO_FREE char *project = document_name(db_text(&query, PROJECT));
    AUTO_FREE char *behalf = behalf_of(db_text(&query, CALLER), db_text(&query, 15));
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
        int64_t last =
            db_run("SELECT time FROM events WHERE run = ? ORDER BY id DESC LIMIT 1", DB_INT(id));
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
    char *key;      /* its RUN_TRAITS */
    int64_t newest; /* not yet taken; 0 for none */
};

/* Those that fit a filter, as far as they have been looked for. */
struct runs_groups {
    VEC(struct group) fitting;
    char *reached;
    bool whole;
};

/* Moves *key, which starts as NULL, to the next group's. The result holds the traits. */
static cJSON *next_group(char **key, const char *traits[static TRAITS])
{
    AUTO_QUERY struct query query =
        db_query("SELECT " RUN_TRAITS " FROM runs WHERE " RUN_TRAITS " > ? ORDER BY 1 LIMIT 1",
                 DB_TEXT(*key ? *key : ""));
    if (!db_row(&query))
        return NULL;
    xreplace(key, db_text(&query, 0));
    cJSON *array = db_json(&query, 0);
    for (int i = 0; i < TRAITS; i++)
        traits[i] = cJSON_GetStringValue(cJSON_GetArrayItem(array, i));
    return array;
}

static const char *kind_name(const char *const *traits)
{
    return run_kind_names[kind_of(traits[CALLER], traits[MODEL], traits[PROJECT])];
}

static void add_choice(cJSON *choices, const char *field, const char *name)
{
    cJSON *names = json_array_at(choices, field);
    /* Groups come in order, so a name is most often the last one again. */
    if (is_given(name) && !(names->child && text_same(names->child->prev->valuestring, name)) &&
        !json_find(names, name))
        json_push(names, json_string(name));
}

bool runs_choices(cJSON *choices, char **reached)
{
    for (size_t i = 0; i < GROUPS_AT_ONCE; i++) {
        const char *traits[TRAITS];
        AUTO_JSON cJSON *held = next_group(reached, traits);
        if (!held)
            return false;
        AUTO_FREE char *project = document_name(traits[PROJECT]);
        add_choice(choices, "status", traits[STATUS]);
        add_choice(choices, "status", text_same(traits[STATUS], "running") ? "interrupted" : NULL);
        add_choice(choices, "kind", kind_name(traits));
        add_choice(choices, "project", project);
        add_choice(choices, "model", traits[MODEL]);
        add_choice(choices, "persona", traits[PERSONA]);
    }
    return true;
}

static bool lets_through(const char *wanted, const char *found)
{
    return !is_given(wanted) || text_same(wanted, found);
}

static bool traits_fit(const struct runs_filter *filter, const char *const *traits)
{
    bool may_be_cut =
        text_same(filter->status, "interrupted") && text_same(traits[STATUS], "running");
    if ((filter->app && !text_same(traits[CALLER], RUN_BY_SERVE)) ||
        !lets_through(filter->persona, traits[PERSONA]) ||
        !lets_through(filter->model, traits[MODEL]) ||
        !(may_be_cut || lets_through(filter->status, traits[STATUS])) ||
        (is_given(filter->kind) && !text_same(filter->kind, kind_name(traits))))
        return false;
    AUTO_FREE char *project = is_given(filter->project) ? document_name(traits[PROJECT]) : NULL;
    return lets_through(filter->project, project);
}

/* One call's reading. */
struct sieve {
    struct runs_page *page;
    const struct runs_filter *filter;
    struct search search;
    struct buf text;
    size_t missed;
};

enum { ID = TRAITS, APP, TITLE };

static struct query runs_before(int64_t id)
{
    return db_query("SELECT caller, status, persona, model, project, id, app, title FROM runs"
                    " WHERE id < ? ORDER BY id DESC",
                    DB_INT(id ? id : INT64_MAX));
}

static bool has_words(struct sieve *sieve, const struct query *row, const char *const *traits)
{
    AUTO_FREE char *behalf = behalf_of(traits[CALLER], db_text(row, APP));
    const char *parts[] = {db_text(row, TITLE), traits[PERSONA], traits[MODEL], behalf};
    buf_cut(&sieve->text, 0);
    for (size_t i = 0; i < COUNT(parts); i++)
        buf_join(&sieve->text, " ", parts[i] ? parts[i] : "");
    AUTO_FREE char *folded = text_folded(buf_text(&sieve->text));
    return search_matches(&sieve->search, folded);
}

/* Adds a row of runs_before to the page, if the filter lets it through. */
static void sift(struct sieve *sieve, const struct query *row)
{
    const struct runs_filter *filter = sieve->filter;
    const char *traits[TRAITS];
    for (int i = 0; i < TRAITS; i++)
        traits[i] = db_text(row, i);
    struct run_row run = {0};
    sieve->page->before = db_int(row, ID);
    if (traits_fit(filter, traits) && lets_through(filter->app, db_text(row, APP)) &&
        (!sieve->search.words.count || has_words(sieve, row, traits)) &&
        runs_get(sieve->page->before, &run, NULL) &&
        lets_through(filter->status, run_status_names[run.status])) {
        VEC_PUSH(sieve->page->rows, run);
    } else {
        run_row_free(&run);
        sieve->missed++;
    }
}

static bool goes_on(const struct sieve *sieve, size_t wanted)
{
    return !sieve->page->complete && sieve->page->rows.count < wanted;
}

/* Looks at each run in turn, which is quickest while the matches are close together. */
static void scan(struct sieve *sieve, size_t wanted)
{
    AUTO_QUERY struct query row = runs_before(sieve->page->before);
    while (sieve->missed < SCANNED_AT_ONCE && goes_on(sieve, wanted) &&
           !(sieve->page->complete = !db_row(&row)))
        sift(sieve, &row);
    /* Words alone would make one group of every run. */
    if (sieve->missed == SCANNED_AT_ONCE &&
        !traits_fit(sieve->filter, (const char *[TRAITS]){[CALLER] = "", [STATUS] = ""}))
        sieve->page->groups = xcalloc(1, sizeof *sieve->page->groups);
}

static void step_group(struct group *group, int64_t before)
{
    group->newest =
        db_run("SELECT id FROM runs WHERE " RUN_TRAITS " = ? AND id < ? ORDER BY id DESC LIMIT 1",
               DB_TEXT(group->key), DB_INT(before));
}

static void find_groups(struct runs_page *page, const struct runs_filter *filter)
{
    struct runs_groups *groups = page->groups;
    for (size_t i = 0; i < GROUPS_AT_ONCE && !groups->whole; i++) {
        const char *traits[TRAITS];
        AUTO_JSON cJSON *held = next_group(&groups->reached, traits);
        groups->whole = !held;
        if (held && traits_fit(filter, traits)) {
            VEC_PUSH(groups->fitting, (struct group){xstrdup(groups->reached)});
            step_group(&VEC_LAST(groups->fitting), page->before);
        }
    }
}

/* Looks only at the runs of the groups that fit, newest first. */
static void merge(struct sieve *sieve, size_t wanted)
{
    struct runs_page *page = sieve->page;
    for (size_t i = 0; i < GROUPS_AT_ONCE && goes_on(sieve, wanted); i++) {
        struct group *first = NULL;
        VEC_EACH (group, page->groups->fitting)
            first = group->newest > (first ? first->newest : 0) ? group : first;
        page->complete = !first;
        if (!first)
            return;
        AUTO_QUERY struct query row = runs_before(MIN(first->newest + 1, page->before));
        if (db_row(&row))
            sift(sieve, &row);
        step_group(first, MIN(first->newest, page->before));
    }
}

bool runs_read(struct runs_page *page, const struct runs_filter *filter, size_t wanted)
{
    struct sieve sieve = {page, filter, search_start(filter->words ? filter->words : "")};
    if (!page->groups)
        scan(&sieve, wanted);
    else if (!page->groups->whole)
        find_groups(page, filter);
    else
        merge(&sieve, wanted);
    search_free(&sieve.search);
    buf_free(&sieve.text);
    return goes_on(&sieve, wanted);
}

void runs_page_free(struct runs_page *page)
{
    VEC_EACH (row, page->rows)
        run_row_free(row);
    VEC_FREE(page->rows);
    if (page->groups) {
        VEC_EACH (group, page->groups->fitting)
            free(group->key);
        VEC_FREE(page->groups->fitting);
        free(page->groups->reached);
    }
    free(page->groups);
    *page = (struct runs_page){0};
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
