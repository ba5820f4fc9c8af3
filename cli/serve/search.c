#include "cli/serve/search.h"

#include "capabilities/apps/app.h"
#include "capabilities/policy.h"
#include "core/base/pattern.h"
#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/providers/secrets.h"

enum {
    MOST_WORDS = 16,
    LONGEST_QUERY = 1024,
    USUAL_RESULTS = 20,
    MOST_RESULTS = 1000,
    SLICE_MS = 4
};
enum rank { BY_NAME, BY_DESCRIPTION, BY_TEXT, RANKS };

struct word {
    struct pattern *pattern;
    struct scanner *scanner;
};

struct search {
    struct visit *visit;
    VEC(struct doc *) docs;
    size_t next; /* of those */
    struct timer slice;
    VEC(struct word) words;
    cJSON *keys;
    cJSON *found[RANKS];
    size_t counts[RANKS], limit;
};

static bool is_in(struct scanner *word, const char *text)
{
    scanner_start(word, text, strlen(text));
    return scanner_next(word, &(struct found_line){0}) == PATTERN_FOUND;
}

/* A match inside a key would let an app guess the key a letter at a time. */
static bool is_within(const struct search *search, struct scanner *word, const cJSON *tree)
{
    JSON_EACH (item, tree)
        if (is_within(search, word, item))
            return true;
    if (!cJSON_IsString(tree) || !is_in(word, tree->valuestring))
        return false;
    AUTO_BUF struct buf shown = {0};
    buf_put(&shown, tree->valuestring);
    secrets_scrub_with(search->keys, &shown);
    return is_in(word, buf_text(&shown));
}

/* Commands, addresses and headers are left out, since a credential may be written in them. */
static enum rank rank_of(const struct search *search, struct scanner *word, const cJSON *body,
                         const cJSON *schema)
{
    if (is_within(search, word, json_get(body, "name")))
        return BY_NAME;
    if (is_within(search, word, json_get(body, "description")))
        return BY_DESCRIPTION;
    JSON_EACH (field, schema ? body : NULL)
        if (!json_get(schema_property(schema, field->string), "x-approval") &&
            is_within(search, word, field))
            return BY_TEXT;
    return RANKS;
}

/* Without a schema, only the name and the description are read. */
static void consider(struct search *search, const char *type, const cJSON *body,
                     const cJSON *schema)
{
    enum rank rank = BY_NAME;
    VEC_EACH (word, search->words) {
        enum rank own = rank_of(search, word->scanner, body, schema);
        rank = MAX(rank, own);
        if (rank == RANKS)
            return;
    }
    if (search->counts[rank]++ >= search->limit)
        return;
    cJSON *row = json_push(search->found[rank], json_object());
    json_set_text(row, "type", type);
    json_set_text(row, "name", json_text(body, "name"));
    json_set_text(row, "description", json_text(body, "description"));
}

/* It may have been deleted, or the grant withdrawn, since the search began. */
static void consider_document(struct search *search, struct doc *doc)
{
    struct doc *app = search->visit->app;
    if (!doc->revision)
        return;
    if (app_may(app, "db", doc->type->name))
        consider(search, doc->type->name, doc_saved(doc), doctype_schema(doc->type));
    else if (doc->type == persona_type && app_persona(app, doc->name))
        consider(search, doc->type->name, doc_saved(doc), NULL);
}

static void consider_tools(struct search *search, struct doc *app)
{
    const struct caller caller = app_caller(app);
    AUTO_POLICY struct policy policy = policy_of(&caller);
    struct tools tools = policy_candidates(&policy);
    VEC_EACH (tool, tools) {
        if (!policy_allows(&policy, tool, NULL))
            continue;
        AUTO_JSON cJSON *body = json_object();
        json_set_text(body, "name", tool->name);
        json_set_text(body, "description", tool_description(tool));
        consider(search, "tool", body, NULL);
    }
}

static bool read_words(struct search *search, const char *text, struct error *err)
{
    static const atomic_bool never;
    if (strlen(text) > LONGEST_QUERY)
        return fail(err, "it may have %d bytes at most", LONGEST_QUERY);
    AUTO_FREE char *copy = xstrdup(text);
    for (char *rest = copy, *word; (word = strtok_r(rest, " \t\r\n", &rest));) {
        if (search->words.count == MOST_WORDS)
            return fail(err, "it may have %d words at most", MOST_WORDS);
        struct pattern *pattern = pattern_compile(word, PATTERN_LITERAL | PATTERN_CASELESS, err);
        if (!pattern)
            return false;
        VEC_PUSH(search->words, (struct word){pattern, scanner_new(pattern, &never)});
    }
    return true;
}

static void search_free(void *context)
{
    AUTO_FREE struct search *search = context;
    VEC_EACH (word, search->words) {
        scanner_free(word->scanner);
        pattern_free(word->pattern);
    }
    for (enum rank rank = 0; rank < RANKS; rank++)
        cJSON_Delete(search->found[rank]);
    timer_stop(&search->slice);
    cJSON_Delete(search->keys);
    VEC_FREE(search->words);
    VEC_FREE(search->docs);
}

static cJSON *best_of(struct search *search)
{
    cJSON *best = json_array();
    size_t count = 0;
    for (enum rank rank = 0; rank < RANKS; rank++)
        for (cJSON *list = search->found[rank]; list->child && count < search->limit; count++)
            json_push(best, cJSON_DetachItemViaPointer(list, list->child));
    secrets_scrub_json(best);
    return best;
}

static void go_on(void *context)
{
    struct search *search = context;
    for (int64_t until = loop_now() + SLICE_MS; search->next < search->docs.count;) {
        if (loop_now() >= until) {
            timer_start(&search->slice, 0, go_on, search);
            return;
        }
        consider_document(search, search->docs.at[search->next++]);
    }
    const char *only = json_text(search->visit->query, "type");
    if (!only || text_same(only, "tool") || text_same(only, "tools"))
        consider_tools(search, search->visit->app);
    visit_json(search->visit, 200, best_of(search));
    search_free(search);
}

static void gather(struct search *search, const struct doctype *type)
{
    if (type != persona_type && !app_may(search->visit->app, "db", type->name))
        return;
    struct docs docs = docs_of(type);
    VEC_EACH (doc, docs)
        VEC_PUSH(search->docs, *doc);
}

void search_index(struct visit *visit)
{
    int64_t limit = visit_number(visit, "limit", USUAL_RESULTS, 1, MOST_RESULTS);
    if (limit < 0)
        return;
    struct search *search = xmalloc(sizeof *search);
    *search = (struct search){visit, .keys = secrets_known(), .limit = (size_t)limit};
    struct error err;
    if (!read_words(search, json_text_or(visit->query, "q", ""), &err)) {
        visit_fail(visit, 400, "q: %s", err.text);
        search_free(search);
        return;
    }
    for (enum rank rank = 0; rank < RANKS; rank++)
        search->found[rank] = json_array();
    const char *only = json_text(visit->query, "type");
    for (const struct doctype *type = doctypes; type->name; type++)
        if (!only || doctype_find(only, NULL) == type)
            gather(search, type);
    visit_defer(visit, search_free, search);
    timer_start(&search->slice, 0, go_on, search);
}
