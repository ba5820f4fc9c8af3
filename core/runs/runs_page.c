/* Pages of runs under a filter, and what there is to filter by. */
#include "core/base/text.h"
#include "core/chat/archive.h"
#include "core/runs/runs_parts.h"
#include "core/store/db.h"
#include "core/store/migrations.h"

/* Each is a millisecond or two of work. */
enum { SCANNED_AT_ONCE = 2000, GROUPS_AT_ONCE = 500 };

static bool is_given(const char *text)
{
    return text && *text;
}

static bool check_name(const char *what, const char *const *names, const char *name,
                       struct error *err)
{
    if (!is_given(name) || names[runs_place_among(names, name)])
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
    return run_kind_names[runs_kind_of(traits[CALLER], traits[MODEL], traits[PROJECT])];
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
        AUTO_FREE char *project = runs_document_name(traits[PROJECT]);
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
    AUTO_FREE char *project =
        is_given(filter->project) ? runs_document_name(traits[PROJECT]) : NULL;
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
    AUTO_FREE char *behalf = runs_behalf_of(traits[CALLER], db_text(row, APP));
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
