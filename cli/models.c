/* `levi models`: a provider's models, what is known about each, and who says so. */
#include "core/providers/models.h"

#include "cli/output.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/models/model.h"
#include "core/models/table.h"

struct wait {
    bool done;
    enum status status;
    struct endpoint *answered;
};

static void end_wait(struct wait *wait, const struct error *failure)
{
    wait->done = true;
    if (failure)
        wait->status = output_error(STATUS_FAILED, "%s", failure->text);
}

static void fetched(void *wait, size_t models, const struct error *failure)
{
    if (!failure)
        output_note("Fetched facts about %zu model%s.", models, plural(models));
    end_wait(wait, failure);
}

static void listed(void *context, const struct endpoint *endpoint, const cJSON *models,
                   const struct error *failure)
{
    struct wait *wait = context;
    if (!failure) {
        model_learn_list(endpoint, models);
        wait->answered = endpoint_copy(endpoint);
    }
    end_wait(wait, failure);
}

/* A fact that nobody gives is null. */
static cJSON *to_json(const char *id, const struct model *model)
{
    cJSON *row = json_object(), *price = json_object(), *sources = json_object();
    json_set_text(row, "id", id);
    json_set_number(price, "input", model->price.input);
    json_set_number(price, "output", model->price.output);
    json_set_number(price, "cache_read", model->price.cache_read);
    json_set_number(price, "cache_write", model->price.cache_write);
    const struct {
        const char *name;
        cJSON *value;
        enum model_source source;
    } facts[] = {
        {"context", cJSON_CreateNumber((double)model->context), model->from.context},
        {"max_output", cJSON_CreateNumber((double)model->output), model->from.output},
        {"tools", cJSON_CreateBool(!model->no_tools), model->from.tools},
        {"sampling", cJSON_CreateBool(!model->no_sampling), model->from.sampling},
        {"price", price, model->from.price},
    };
    for (size_t i = 0; i < COUNT(facts); i++) {
        json_set(row, facts[i].name, facts[i].value);
        if (!facts[i].source)
            json_set(row, facts[i].name, cJSON_CreateNull());
        json_set_text(sources, facts[i].name, model_source_name(facts[i].source));
    }
    json_set(row, "sources", sources);
    return row;
}

/* The facts from one source, and then its name. */
static void put_facts(struct buf *line, const struct model *model, enum model_source source)
{
    AUTO_BUF struct buf facts = {0};
    AUTO_FREE char *price = model_price_words(model);
    if (model->from.price == source)
        buf_format(&facts, ", %s", price);
    if (model->from.context == source)
        buf_format(&facts, ", context %ld", model->context);
    if (model->from.output == source)
        buf_format(&facts, ", output %ld", model->output);
    if (model->from.tools == source)
        buf_put(&facts, model->no_tools ? ", no tools" : ", tools");
    if (model->from.sampling == source)
        buf_put(&facts, model->no_sampling ? ", no sampling" : ", sampling");
    if (facts.length)
        buf_format(line, "%s%s (%s)", line->length ? "; " : "", facts.data + 2,
                   model_source_name(source));
}

static void print(const struct endpoint *endpoint, bool as_json)
{
    enum { WIDEST_ID = 48 };
    const cJSON *provider = model_document(endpoint);
    AUTO_JSON cJSON *ids = model_ids(provider, endpoint);
    AUTO_JSON cJSON *rows = json_array();
    size_t width = 0;
    JSON_EACH (id, ids)
        width = MAX(width, MIN(strlen(id->valuestring), WIDEST_ID));
    JSON_EACH (id, ids) {
        struct model model = model_under(provider, endpoint, id->valuestring);
        if (as_json) {
            json_push(rows, to_json(id->valuestring, &model));
            continue;
        }
        AUTO_BUF struct buf line = {0};
        buf_put(&line, model.priced ? "" : "price unknown");
        for (enum model_source source = MODEL_BUILT_IN; source <= MODEL_TABLE; source++)
            put_facts(&line, &model, source);
        output_format("%-*s  %s\n", (int)width, id->valuestring, buf_text(&line));
    }
    AUTO_FREE char *age = table_age();
    if (as_json)
        output_json(rows);
    else
        output_note("These are the models of provider \"%s\". Prices are for a million tokens.\n"
                    "`levi models --fetch` adds prices and limits from models.dev (%s).",
                    endpoint->name, age);
}

enum status command_models(const struct arguments *arguments)
{
    struct wait wait = {0};
    if (arguments->fetch) {
        table_fetch(fetched, &wait);
        loop_run(&wait.done);
        if (wait.status != STATUS_OK || (!arguments->count && !arguments->json))
            return wait.status;
        wait.done = false;
    }
    AUTO_ROUTE struct route route =
        route_of_provider(arguments->count ? arguments->words[0] : "auto");
    if (route.endpoint)
        models_list(route.endpoint, listed, &wait);
    else if (route.state == ROUTE_UNKNOWN)
        models_find_local(listed, &wait);
    else
        return output_error(STATUS_FAILED, "%s", route.problem.text);
    loop_run(&wait.done);
    if (wait.answered)
        print(wait.answered, arguments->json);
    endpoint_free(wait.answered);
    return wait.status;
}
