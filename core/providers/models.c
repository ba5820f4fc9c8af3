#include "core/providers/models.h"

#include "core/base/text.h"
#include "core/formats/json_size.h"
#include "core/providers/dialect.h"
#include "core/providers/fetch.h"
#include "core/providers/model_names.h"

enum { LIST_LIMIT = 16 << 20, LIST_MS = 30 * 1000, LOCAL_LIST_MS = 3 * 1000, MOST_PAGES = 100 };

struct lookup {
    lookup_fn *done;
    void *context;
    struct endpoint *endpoint;
    struct fetch *fetch;
    struct buf path, body;
    cJSON *models; /* from the pages so far */
    int pages;
    const struct local_server *server; /* the one being tried, in a search of this machine */
    size_t tried;
    struct error failure; /* empty until there is one worth telling */
};

void models_cancel(struct lookup *lookup)
{
    if (!lookup)
        return;
    fetch_cancel(lookup->fetch);
    endpoint_free(lookup->endpoint);
    buf_free(&lookup->path);
    buf_free(&lookup->body);
    cJSON_Delete(lookup->models);
    free(lookup);
}

/* The list of a whole vendor is in no useful order; anyone else's is as its owner wants it. */
static const cJSON *best_default(const struct endpoint *endpoint, const cJSON *models)
{
    const cJSON *best = NULL;
    long most = 0;
    bool vendor = endpoint->kind->key_env || endpoint_within(endpoint, "api.openai.com");
    JSON_EACH (model, vendor ? models : NULL) {
        long merit = json_true(model, "retiring") ? 0 : model_merit(json_text(model, "id"));
        if (merit > most) {
            most = merit;
            best = model;
        }
    }
    return best;
}

static cJSON *in_order(const struct endpoint *endpoint, const cJSON *models)
{
    const cJSON *best = best_default(endpoint, models);
    cJSON *ordered = json_array();
    for (int rank = 0; rank < 3; rank++) {
        JSON_EACH (model, models) {
            if (rank != (model == best ? 0 : model_chats(json_text(model, "id")) ? 1 : 2))
                continue;
            cJSON *entry = json_push(ordered, json_copy(model));
            json_set(entry, "owner", NULL);
            json_set(entry, "retiring", NULL);
        }
    }
    return ordered;
}

static void ask_page(struct lookup *lookup, const char *query);

/* Adds a page's models. *next, if it is set, asks for the page after. */
static bool read_page(struct lookup *lookup, char **next, struct problem *problem)
{
    const struct dialect *dialect = lookup->endpoint->kind->dialect;
    struct error err;
    if (!json_size_check(lookup->body.data, lookup->body.length, &err)) {
        problem_set(problem, "the list of models is too large: %s", err.text);
        return false;
    }
    AUTO_JSON cJSON *list = json_parse_bytes(buf_text(&lookup->body), lookup->body.length, NULL);
    AUTO_JSON cJSON *page = json_array();
    if (!dialect->models(list, page)) {
        problem_set(problem, "the answer is not a list of models; check the address");
        return false;
    }
    JSON_EACH (model, page)
        if (!text_blank(json_text(model, "id")))
            json_push(lookup->models, json_copy(model));
    *next = dialect->next_page ? dialect->next_page(list) : NULL;
    if (!*next || ++lookup->pages < MOST_PAGES)
        return true;
    problem_set(problem, "the list of models is longer than the limit of %d pages", MOST_PAGES);
    return false;
}

static cJSON *whole_list(const struct lookup *lookup, struct problem *problem)
{
    const struct endpoint *endpoint = lookup->endpoint;
    const char *owner = lookup->server ? lookup->server->owner : NULL;
    const cJSON *models = lookup->models;
    if (!json_first(models))
        problem_set(problem, "the server has no models%s",
                    text_same(endpoint->kind->name, "ollama") ? "; add one with `ollama pull`"
                                                              : "");
    else if (owner && !json_find_by(models, "owner", owner))
        problem_set(problem, "another program is on that port");
    else
        return in_order(endpoint, models);
    return NULL;
}

static void ask(struct lookup *lookup)
{
    cJSON_Delete(lookup->models);
    lookup->models = json_array();
    ask_page(lookup, "");
}

static bool try_next_server(struct lookup *lookup)
{
    lookup->server = endpoint_local_server(lookup->tried++);
    if (!lookup->server)
        return false;
    endpoint_free(lookup->endpoint);
    lookup->endpoint = endpoint_from_local(lookup->server);
    ask(lookup);
    return true;
}

/* An empty port, or a stranger on a shared one, is not news unless the user named it. */
static bool worth_telling(const struct lookup *lookup, const struct problem *problem)
{
    return !lookup->server || !endpoint_local_server(1) ||
           (!problem->unreachable && !lookup->server->owner);
}

static void on_ended(void *context, const struct problem *problem)
{
    struct lookup *lookup = context;
    lookup->fetch = NULL;
    struct problem unusable;
    AUTO_FREE char *next = NULL;
    bool read = !problem && read_page(lookup, &next, &unusable);
    if (read && next) {
        ask_page(lookup, next);
        return;
    }
    AUTO_JSON cJSON *models = read ? whole_list(lookup, &unusable) : NULL;
    if (models) {
        lookup->done(lookup->context, lookup->endpoint, models, NULL);
        models_cancel(lookup);
        return;
    }
    problem = problem ? problem : &unusable;
    if (worth_telling(lookup, problem))
        fetch_explain(lookup->endpoint, problem, &lookup->failure);
    if (lookup->server && try_next_server(lookup))
        return;
    if (!*lookup->failure.text)
        error_set(&lookup->failure, "neither Ollama nor llama.cpp is running on this machine");
    lookup->done(lookup->context, NULL, NULL, &lookup->failure);
    models_cancel(lookup);
}

static void on_body(void *context, const char *bytes, size_t length)
{
    struct lookup *lookup = context;
    buf_add(&lookup->body, bytes, length);
    if (lookup->body.length <= LIST_LIMIT)
        return;
    struct problem problem;
    problem_set(&problem, "the list of models is larger than the limit of %d MiB",
                LIST_LIMIT >> 20);
    fetch_cancel(lookup->fetch);
    on_ended(lookup, &problem);
}

static void ask_page(struct lookup *lookup, const char *query)
{
    static const struct fetch_events events = {on_body, on_ended};
    buf_cut(&lookup->body, 0);
    const char *path = lookup->endpoint->kind->dialect->models_path;
    buf_cut(&lookup->path, 0);
    buf_format(&lookup->path, "%s%s", path, query);
    struct fetch_request request = {lookup->endpoint, lookup->path.data,
                                    .limit_ms = lookup->server ? LOCAL_LIST_MS : LIST_MS};
    lookup->fetch = fetch_start(request, &events, lookup);
}

struct lookup *models_list(const struct endpoint *endpoint, lookup_fn *done, void *context)
{
    struct lookup *lookup = xmalloc(sizeof *lookup);
    *lookup = (struct lookup){done, context, endpoint_copy(endpoint)};
    ask(lookup);
    return lookup;
}

struct lookup *models_find_local(lookup_fn *done, void *context)
{
    struct lookup *lookup = xmalloc(sizeof *lookup);
    *lookup = (struct lookup){done, context};
    try_next_server(lookup);
    return lookup;
}
