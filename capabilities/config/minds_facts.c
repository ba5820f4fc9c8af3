#include <math.h>

#include "capabilities/config/keys.h"
#include "capabilities/config/minds.h"
#include "core/base/text.h"
#include "core/chat/health.h"
#include "core/chat/route.h"
#include "core/models/model.h"
#include "core/providers/models.h"

enum { MOST_FOUND = 50, DAY_MS = 24 * 60 * 60 * 1000 };

/* The mind that is named; or else every saved one, or "auto" when there is none. */
static cJSON *names_for(const char *name)
{
    cJSON *names = json_array();
    struct docs providers = docs_of(provider_type);
    VEC_EACH (provider, providers)
        if (!name && (*provider)->revision)
            json_push(names, json_string((*provider)->name));
    if (!json_first(names))
        json_push(names, json_string(name ? name : "auto"));
    return names;
}

static bool check_name(const char *name, struct error *err)
{
    return !name || text_same(name, "auto") || proposal_find(provider_type, name, err);
}

static void put_model(cJSON *row, const char *id, const struct model *model)
{
    json_set_text(row, "model", id);
    if (model->context)
        json_set_number(row, "context", (double)model->context);
    if (model->no_tools)
        json_set_bool(row, "tools", false);
    if (!model->priced)
        return;
    json_set_number(row, "price_in_per_m", model->price.input);
    json_set_number(row, "price_out_per_m", model->price.output);
    json_set_text(row, "price_from", model_source_name(model->from.price));
}

static cJSON *describe(const char *name)
{
    AUTO_ROUTE struct route route = route_of_provider(name);
    struct doc *doc = doc_find(provider_type, name, NULL);
    const cJSON *saved = doc ? doc_saved(doc) : NULL;
    cJSON *row = json_object();
    json_set_text(row, "name", name);
    json_set_text(row, "description", json_text(saved, "description"));
    json_set_text(row, "state",
                  json_true(saved, "retired") ? "retired"
                  : route.endpoint            ? "set up"
                                              : "unavailable");
    json_set_text(row, "problem", route.endpoint ? NULL : route.problem.text);
    struct endpoint *described = saved ? keys_destination(saved) : NULL;
    const struct endpoint *endpoint = route.endpoint ? route.endpoint : described;
    if (endpoint) {
        struct model model = model_of(endpoint);
        json_set_text(row, "provider", endpoint->kind->name);
        json_set_text(row, "base", *endpoint->base_url ? endpoint->base_url : NULL);
        json_set_text(row, "key", endpoint->key_command ? "(a command)" : endpoint->key_env);
        put_model(row, endpoint->model, &model);
    }
    endpoint_free(described);
    return row;
}

cJSON *minds_all(void)
{
    AUTO_JSON cJSON *names = names_for(NULL);
    cJSON *rows = json_array();
    JSON_EACH (name, names)
        json_push(rows, describe(name->valuestring));
    return rows;
}

bool minds_list(struct call *call, struct error *err)
{
    json_set(call->result, "minds", minds_all());
    return true;
}

static bool has_words(const char *mind, const char *id, const char *folded_words)
{
    AUTO_FREE char *label = xformat("%s/%s", mind, id);
    AUTO_FREE char *text = text_folded(label);
    AUTO_FREE char *words = xstrdup(folded_words);
    char *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        if (!strstr(text, word))
            return false;
    return true;
}

static void search_one(struct call *call, const char *name, const struct endpoint *endpoint)
{
    AUTO_FREE char *words = text_folded(json_text_or(call->arguments, "q", ""));
    double most = json_number(call->arguments, "max_in_per_m", INFINITY);
    const cJSON *provider = model_document(endpoint);
    AUTO_JSON cJSON *ids = model_ids(provider, endpoint);
    cJSON *found = json_get(call->result, "found");
    JSON_EACH (id, ids) {
        if (!has_words(name, id->valuestring, words))
            continue;
        struct model model = model_under(provider, endpoint, id->valuestring);
        if (isfinite(most) && (!model.priced || model.price.input > most))
            continue;
        if (json_count(found) == MOST_FOUND) {
            json_set_bool(call->result, "more", true);
            return;
        }
        cJSON *row = json_push(found, json_object());
        json_set_text(row, "name", name);
        put_model(row, id->valuestring, &model);
    }
}

bool minds_search(struct call *call, struct error *err)
{
    const char *only = json_filled(call->arguments, "name");
    if (!check_name(only, err))
        return false;
    AUTO_JSON cJSON *names = names_for(only);
    json_array_at(call->result, "found");
    JSON_EACH (name, names) {
        AUTO_ROUTE struct route route = route_of_provider(name->valuestring);
        if (!route.endpoint)
            continue;
        search_one(call, name->valuestring, route.endpoint);
        if (*route.endpoint->base_url && model_list_is_stale(route.endpoint, DAY_MS))
            json_push(json_array_at(call->result, "check_to_see_all_models_of"), json_copy(name));
    }
    return true;
}

/* Asking several servers for their lists, side by side. */
struct mind_survey {
    struct call *call;
    void (*ended)(struct mind_survey *survey);
    size_t count, waiting;
    struct mind_check {
        struct mind_survey *survey;
        char *name;
        struct lookup *lookup;
        struct error failure;
        int64_t started, took_ms;
    } questions[];
};

static void survey_free(void *context)
{
    struct mind_survey *survey = context;
    for (size_t i = 0; i < survey->count; i++) {
        models_cancel(survey->questions[i].lookup);
        free(survey->questions[i].name);
    }
    free(survey);
}

static void count_answer(void *context)
{
    struct mind_survey *survey = context;
    if (!--survey->waiting)
        survey->ended(survey);
}

static void on_listed(void *context, const struct endpoint *endpoint, const cJSON *models,
                      const struct error *failure)
{
    struct mind_check *question = context;
    question->lookup = NULL;
    question->took_ms = loop_now() - question->started;
    if (failure) {
        question->failure = *failure;
    } else {
        /* Asked for on purpose, so a model that refused tools gets another chance. */
        model_learn_list(endpoint, models);
        route_learn(endpoint, models, false);
    }
    count_answer(question->survey);
}

static bool survey_start(struct call *call, void (*ended)(struct mind_survey *survey),
                         struct error *err)
{
    const char *only = json_filled(call->arguments, "name");
    if (!check_name(only, err))
        return false;
    AUTO_JSON cJSON *names = names_for(only);
    struct mind_survey *survey =
        xcalloc(1, sizeof *survey + json_count(names) * sizeof *survey->questions);
    *survey = (struct mind_survey){call, ended, .waiting = 1};
    JSON_EACH (name, names) {
        AUTO_ROUTE struct route route = route_of_provider(name->valuestring);
        struct mind_check *question = &survey->questions[survey->count++];
        *question = (struct mind_check){survey, xstrdup(name->valuestring), .started = loop_now()};
        if (route.endpoint)
            question->lookup = models_list(route.endpoint, on_listed, question);
        else
            question->failure = route.problem;
        survey->waiting += question->lookup != NULL;
    }
    call_defer(call, survey_free, survey);
    /* A call may not end inside its `run`, even with nobody to wait for. */
    timer_start(&call->timer, 0, count_answer, survey);
    return true;
}

static bool same_price(const struct model *a, const struct model *b)
{
    return a->price.input == b->price.input && a->price.output == b->price.output;
}

static void put_health(cJSON *row, const struct mind_check *question)
{
    AUTO_ROUTE struct route route = route_of_provider(question->name);
    if (!route.endpoint)
        return;
    health_note_listing(route.endpoint, *question->failure.text ? question->failure.text : NULL);
    json_set_text(row, "state", *question->failure.text ? "failing" : "answers");
    if (*question->failure.text) {
        json_set_text(row, "problem", question->failure.text);
        return;
    }
    AUTO_JSON cJSON *ids = model_list(route.endpoint);
    json_set_number(row, "ms", (double)question->took_ms);
    json_set_number(row, "models_listed", (double)json_count(ids));
    if (route.endpoint->model && !json_find(ids, route.endpoint->model))
        json_set_text(row, "problem", "the server does not list this model");
    struct error why;
    if (!health_is_good(route.endpoint, &why)) {
        error_prefix(&why, "it lists its models, but its last chat request failed");
        json_set_text(row, "state", "failing");
        json_set_text(row, "problem", why.text);
    }
    struct model pinned = model_of(route.endpoint);
    struct model listed = model_under(NULL, route.endpoint, route.endpoint->model);
    AUTO_FREE char *words = model_price_words(&listed);
    if (listed.priced && !same_price(&pinned, &listed))
        json_set_text(row, "price_moved_to", words);
}

static void report_health(struct mind_survey *survey)
{
    cJSON *rows = json_array_at(survey->call->result, "minds");
    for (size_t i = 0; i < survey->count; i++)
        put_health(json_push(rows, describe(survey->questions[i].name)), &survey->questions[i]);
    call_finish(survey->call, NULL);
}

bool minds_check(struct call *call, struct error *err)
{
    return survey_start(call, report_health, err);
}

static void save_price(struct call *call)
{
    struct error err;
    call_finish(call, proposal_run(call, minds_repin, &err) ? NULL : err.text);
}

/* Into the call's arguments, which its hold shows. */
static bool take_listed_price(struct call *call, const struct mind_check *question,
                              struct buf *move, struct error *err)
{
    AUTO_ROUTE struct route route = route_of_provider(question->name);
    if (*question->failure.text || !route.endpoint)
        return fail(err, "%s", route.endpoint ? question->failure.text : route.problem.text);
    if (json_filled(call->arguments, "model"))
        xreplace(&route.endpoint->model, json_filled(call->arguments, "model"));
    struct model pinned = model_of(route.endpoint);
    struct model listed = model_under(NULL, route.endpoint, route.endpoint->model);
    if (!listed.priced)
        return fail(err, "neither the server nor the models.dev table has a price for it; give "
                         "price_in_per_m and price_out_per_m");
    json_set_number(call->arguments, "price_in_per_m", listed.price.input);
    json_set_number(call->arguments, "price_out_per_m", listed.price.output);
    if (listed.price.cache_read != listed.price.input)
        json_set_number(call->arguments, "price_cache_read", listed.price.cache_read);
    if (listed.price.cache_write != listed.price.input)
        json_set_number(call->arguments, "price_cache_write", listed.price.cache_write);
    pinned.priced = pinned.from.price == MODEL_DOCUMENT;
    AUTO_FREE char *was = model_price_words(&pinned);
    AUTO_FREE char *now = model_price_words(&listed);
    buf_format(move, "at %s (was %s)", now, pinned.priced ? was : "not pinned");
    return true;
}

static void hold_price(struct mind_survey *survey)
{
    struct call *call = survey->call;
    struct error err;
    AUTO_BUF struct buf move = {0};
    if (!take_listed_price(call, survey->questions, &move, &err) ||
        !proposal_weigh(call, minds_repin, &err)) {
        call_finish(call, err.text);
        return;
    }
    if (call->hold.diff.length)
        call_hold_again(call, call->hold.guards, save_price, "repin provider \"%s\" %s",
                        survey->questions->name, buf_text(&move));
    else
        save_price(call);
}

bool minds_repin_as_listed(struct call *call, struct error *err)
{
    return proposal_find(provider_type, json_filled(call->arguments, "name"), err) &&
           survey_start(call, hold_price, err);
}
