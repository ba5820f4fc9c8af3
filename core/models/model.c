#include "core/models/model.h"

#include "core/base/text.h"
#include "core/docs/doc.h"
#include "core/models/shelf.h"
#include "core/models/table.h"
#include "core/store/db.h"

/* In a model's row: when its server last refused tools for it. */
#define REFUSED "refused_tools"

enum { REFUSAL_MS = 24 * 60 * 60 * 1000 };
enum { MOST_TOKENS = 1000 * 1000 * 1000, MOST_DOLLARS = 1000 * 1000 };

/* A server's shelf is named by its address, and has these rows beside one for each model. */
static const char summary_row[] = "summary", ids_row[] = "ids";

static char *model_row(const char *id)
{
    return xformat("model %s", id);
}

static void take_tokens(long *fact, enum model_source *from, long value, enum model_source source)
{
    if (*from || value <= 0 || value > MOST_TOKENS)
        return;
    *fact = value;
    *from = source;
}

static void take_lack(bool *lacks, enum model_source *from, const cJSON *value,
                      enum model_source source)
{
    if (*from || !cJSON_IsBool(value))
        return;
    *lacks = cJSON_IsFalse(value);
    *from = source;
}

/* Routers list a price that varies as a negative one. */
static double rate(const cJSON *price, const char *key, double fallback)
{
    double value = json_number(price, key, -1);
    return value >= 0 && value <= MOST_DOLLARS ? value : fallback;
}

/* A price comes whole from one source: half of one would count the other half as free. */
static void take_price(struct model *model, const cJSON *price, enum model_source source)
{
    double input = rate(price, "input", -1), output = rate(price, "output", -1);
    if (model->priced || input < 0 || output < 0)
        return;
    model->priced = true;
    model->from.price = source;
    model->price.input = input;
    model->price.output = output;
    model->price.cache_read = rate(price, "cache_read", input);
    model->price.cache_write = rate(price, "cache_write", input);
}

/* Fills the gaps from `facts`, shaped as in models.h, and frees them. */
static void take(struct model *model, cJSON *facts, enum model_source source)
{
    take_tokens(&model->context, &model->from.context, json_long(facts, "context", 0), source);
    take_tokens(&model->output, &model->from.output, json_long(facts, "output", 0), source);
    take_lack(&model->no_tools, &model->from.tools, json_get(facts, "tools"), source);
    take_lack(&model->no_sampling, &model->from.sampling, json_get(facts, "sampling"), source);
    take_price(model, json_get(facts, "price"), source);
    cJSON_Delete(facts);
}

/* The flat fields of a provider, or of one of its `models`, in the shape of models.h. */
static cJSON *written_facts(const cJSON *fields)
{
    cJSON *facts = json_object();
    JSON_EACH (field, fields) {
        const char *name = field->string;
        if (text_starts(name, "price_"))
            json_set(json_object_at(facts, "price"), name + strlen("price_"), json_copy(field));
        else if (text_same(name, "tools") || text_same(name, "sampling"))
            json_set_bool(facts, name, text_same(field->valuestring, "supported"));
        else if (json_is_number(field))
            json_set(facts, text_same(name, "max_output") ? "output" : name, json_copy(field));
    }
    return facts;
}

static cJSON *listed_facts(const struct endpoint *endpoint, const char *id)
{
    AUTO_FREE char *row = model_row(id);
    return shelf_get(endpoint->base_url, row);
}

struct model model_under(const cJSON *provider, const struct endpoint *endpoint, const char *id)
{
    if (text_same(endpoint->kind->name, "echo"))
        return (struct model){.priced = true, .from.price = MODEL_BUILT_IN};
    AUTO_FREE char *first = json_text(provider, "model") ? NULL : model_default(endpoint);
    const char *own = json_text_or(provider, "model", first);
    id = id ? id : own;

    struct model model = {0};
    if (text_same(id, own))
        take(&model, written_facts(provider), MODEL_DOCUMENT);
    if (!id)
        return model;
    take(&model, written_facts(json_find_by(json_get(provider, "models"), "id", id)),
         MODEL_DOCUMENT);
    cJSON *listed = listed_facts(endpoint, id);
    /* Sending tools again would only be refused again, whatever the document says. */
    if (json_get(listed, REFUSED)) {
        model.no_tools = true;
        model.from.tools = MODEL_SERVER;
    }
    take(&model, listed, MODEL_SERVER);
    take(&model, table_facts(endpoint->base_url, id), MODEL_TABLE);
    return model;
}

const cJSON *model_document(const struct endpoint *endpoint)
{
    struct doc *doc = doc_find(provider_type, endpoint->name, NULL);
    const cJSON *saved = doc && doc->approved ? doc_saved(doc) : NULL;
    if (!saved)
        return NULL;
    /* A provider from the environment may share its name with a document for another server. */
    struct endpoint *described = endpoint_from_document(saved);
    bool same = text_same(described->base_url, endpoint->base_url);
    endpoint_free(described);
    return same ? saved : NULL;
}

struct model model_of(const struct endpoint *endpoint)
{
    return model_under(model_document(endpoint), endpoint, endpoint->model);
}

char *model_price_words(const struct model *model)
{
    if (!model->priced)
        return xstrdup("price unknown");
    if (model->price.input + model->price.output <= 0)
        return xstrdup("free");
    return xformat("$%g in, $%g out", model->price.input, model->price.output);
}

const char *model_source_name(enum model_source source)
{
    static const char *const names[] = {
        [MODEL_BUILT_IN] = "built in",
        [MODEL_DOCUMENT] = "document",
        [MODEL_SERVER] = "server",
        [MODEL_TABLE] = "models.dev",
    };
    return names[source];
}

void model_price(const struct model *model, struct usage *usage)
{
    if (usage->billed)
        return;
    long fresh = MAX(usage->input - usage->cached - usage->written, 0);
    usage->unpriced = !model->priced;
    usage->usd = ((double)fresh * model->price.input + (double)usage->output * model->price.output +
                  (double)usage->cached * model->price.cache_read +
                  (double)usage->written * model->price.cache_write) /
                 1e6;
}

void model_learn_list(const struct endpoint *endpoint, const cJSON *models)
{
    AUTO_JSON cJSON *ids = json_array();
    AUTO_JSON cJSON *summary = json_object();
    db_begin(DB_QUICK);
    shelf_clear(endpoint->base_url);
    JSON_EACH (model, models) {
        const char *id = json_text(model, "id");
        if (!id)
            continue;
        AUTO_FREE char *row = model_row(id);
        shelf_put(endpoint->base_url, row, model);
        json_push(ids, json_string(id));
    }
    json_set(summary, "first", json_copy(json_first(ids)));
    json_set_number(summary, "time", (double)loop_wall());
    shelf_put(endpoint->base_url, ids_row, ids);
    shelf_put(endpoint->base_url, summary_row, summary);
    struct error err;
    if (!db_commit(&err))
        db_note_trouble(err.text);
}

void model_refresh_list(const struct endpoint *endpoint, const cJSON *models)
{
    AUTO_JSON cJSON *marked = json_copy(models);
    JSON_EACH (model, marked) {
        AUTO_JSON cJSON *known = listed_facts(endpoint, json_text_or(model, "id", ""));
        if (loop_wall() - json_long(known, REFUSED, 0) < REFUSAL_MS)
            json_set(model, REFUSED, json_copy(json_get(known, REFUSED)));
    }
    model_learn_list(endpoint, marked);
}

cJSON *model_list(const struct endpoint *endpoint)
{
    return shelf_get(endpoint->base_url, ids_row);
}

char *model_default(const struct endpoint *endpoint)
{
    AUTO_JSON cJSON *summary = shelf_get(endpoint->base_url, summary_row);
    return json_text(summary, "first") ? xstrdup(json_text(summary, "first")) : NULL;
}

static void add_id(cJSON *ids, const char *id)
{
    if (id && !json_find(ids, id))
        json_push(ids, json_string(id));
}

cJSON *model_ids(const cJSON *provider, const struct endpoint *endpoint)
{
    cJSON *ids = model_list(endpoint);
    ids = ids ? ids : json_array();
    add_id(ids, json_text(provider, "model"));
    JSON_EACH (model, json_get(provider, "models"))
        add_id(ids, json_text(model, "id"));
    return ids;
}

bool model_list_is_stale(const struct endpoint *endpoint, int64_t age_ms)
{
    AUTO_JSON cJSON *summary = shelf_get(endpoint->base_url, summary_row);
    int64_t age = loop_wall() - json_long(summary, "time", 0);
    return age < 0 || age > age_ms;
}

void model_learn_no_tools(const struct endpoint *endpoint)
{
    if (!endpoint->model)
        return;
    AUTO_FREE char *row = model_row(endpoint->model);
    AUTO_JSON cJSON *facts = shelf_get(endpoint->base_url, row);
    if (!facts)
        facts = json_object();
    json_set_number(facts, REFUSED, (double)loop_wall());
    shelf_put(endpoint->base_url, row, facts);
}
