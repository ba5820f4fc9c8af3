#include "core/providers/models.h"

#include "core/base/text.h"
#include "core/providers/dialect.h"
#include "core/providers/fetch.h"
#include "core/providers/model_names.h"

enum { LIST_LIMIT = 16 << 20, LIST_MS = 30 * 1000, LOCAL_LIST_MS = 3 * 1000 };

struct lookup {
    lookup_fn *done;
    void *context;
    struct endpoint *endpoint;
    struct fetch *fetch;
    struct buf body;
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
    buf_free(&lookup->body);
    free(lookup);
}

/* The list of a whole vendor is in no useful order; anyone else's is as its owner wants it. */
static const cJSON *best_default(const struct endpoint *endpoint, const cJSON *models)
{
    const cJSON *best = NULL;
    long most = 0;
    JSON_EACH (model, endpoint->kind->key_env ? models : NULL) {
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
            cJSON *entry = json_push(ordered, json_object());
            json_set_text(entry, "id", json_text(model, "id"));
            json_set(entry, "context", json_copy(json_get(model, "context")));
        }
    }
    return ordered;
}

static cJSON *read_list(const struct lookup *lookup, struct problem *problem)
{
    const struct endpoint *endpoint = lookup->endpoint;
    const char *owner = lookup->server ? lookup->server->owner : NULL;
    AUTO_JSON cJSON *list = json_parse_bytes(buf_text(&lookup->body), lookup->body.length, NULL);
    AUTO_JSON cJSON *models = json_array();
    if (!endpoint->kind->dialect->models(list, models))
        problem_set(problem, "the answer is not a list of models; check the address");
    else if (!json_first(models))
        problem_set(problem, "the server has no models%s",
                    text_same(endpoint->kind->name, "ollama") ? "; add one with `ollama pull`"
                                                              : "");
    else if (owner && !json_find_by(models, "owner", owner))
        problem_set(problem, "another program is on that port");
    else
        return in_order(endpoint, models);
    return NULL;
}

static void ask(struct lookup *lookup);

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
    AUTO_JSON cJSON *models = problem ? NULL : read_list(lookup, &unusable);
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

static void ask(struct lookup *lookup)
{
    static const struct fetch_events events = {on_body, on_ended};
    buf_cut(&lookup->body, 0);
    struct fetch_request request = {lookup->endpoint, lookup->endpoint->kind->dialect->models_path,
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
