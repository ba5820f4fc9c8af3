/* Personas as the models of OpenAI's API. */
#include "capabilities/apps/app.h"
#include "cli/serve/openai_answer.h"
#include "cli/serve/openai_messages.h"
#include "cli/serve/routes.h"
#include "core/base/text.h"

static cJSON *describe(struct doc *persona)
{
    cJSON *model = json_object();
    json_set_text(model, "id", persona->name);
    json_set_text(model, "object", "model");
    /* Clients insist on a number, and sort by it. Left equal, the list stays in order of name. */
    json_set_number(model, "created", 0);
    json_set_text(model, "owned_by", "levi");
    json_set_text(model, "description", json_text(doc_saved(persona), "description"));
    return model;
}

static void list_models(struct visit *visit)
{
    AUTO_JSON cJSON *list = json_object();
    json_set_text(list, "object", "list");
    cJSON *models = json_array_at(list, "data");
    struct docs personas = docs_of(persona_type);
    for (size_t i = 0; i < personas.count; i++)
        if (app_persona(visit->app, personas.at[i]->name) == personas.at[i])
            json_push(models, describe(personas.at[i]));
    visit_json(visit, 200, list);
}

/* NULL, having answered, if the app has none of that name. */
static struct doc *find_model(struct visit *visit, const cJSON *request)
{
    struct doc *persona = app_persona(visit->app, json_text(request, "model"));
    if (!persona)
        visit_fail(visit, 404, OPENAI_NO_MODEL);
    return persona;
}

static void show_model(struct visit *visit)
{
    struct doc *persona = find_model(visit, visit->path);
    AUTO_JSON cJSON *model = persona ? describe(persona) : NULL;
    if (model)
        visit_json(visit, 200, model);
}

static bool offers(const cJSON *body, const char *list, const char *choice)
{
    const cJSON *chosen = json_get(body, choice);
    const char *word = cJSON_GetStringValue(chosen);
    return !text_same(word, "none") &&
           (json_first(json_get(body, list)) || json_first(chosen) || text_same(word, "required"));
}

/* A client that asks for one of these relies on it, so an answer without it would be wrong. */
static const char *beyond_us(const cJSON *body)
{
    if (offers(body, "tools", "tool_choice") || offers(body, "functions", "function_call"))
        return "tools: a persona brings its own tools, and cannot call a client's here; leave them "
               "out, or send them to /leviathan/chat as capabilities";
    if (json_long(body, "n", 1) != 1)
        return "n: a persona gives one answer; ask again for another";
    if (!text_same(json_text_or(json_get(body, "response_format"), "type", "text"), "text"))
        return "response_format: only text can be promised; ask for the format in a message";
    if (json_true(body, "logprobs"))
        return "logprobs: they are not available";
    if (json_find(json_get(body, "modalities"), "audio"))
        return "modalities: a persona answers in text";
    return NULL;
}

/* Many clients send these unasked, and an answer is still right without them. */
static void name_the_ignored(struct visit *visit)
{
    static const char *const hints[] = {
        "frequency_penalty", "presence_penalty", "logit_bias", "seed",
        "reasoning_effort",  "verbosity",        "prediction", "web_search_options"};
    AUTO_BUF struct buf names = {0};
    for (size_t i = 0; i < COUNT(hints); i++)
        if (json_get(visit->body, hints[i]) && !cJSON_IsNull(json_get(visit->body, hints[i])))
            buf_join(&names, ", ", hints[i]);
    if (names.length)
        visit_set_header(visit, "Leviathan-Ignored", names.data);
}

static void complete(struct visit *visit)
{
    struct doc *persona = find_model(visit, visit->body);
    if (!persona)
        return;
    struct error err;
    struct messages earlier = {0};
    const char *refusal = beyond_us(visit->body);
    struct message *message =
        refusal ? NULL : openai_read_messages(json_get(visit->body, "messages"), &earlier, &err);
    if (!message) {
        messages_free(&earlier);
        visit_fail(visit, 400, "%s", refusal ? refusal : err.text);
        return;
    }
    name_the_ignored(visit);
    openai_answer(visit, persona, earlier, message);
}

const struct route openai_routes[] = {
    {"GET", "/v1/models", list_models, "The personas that the app may use, as models"},
    {"GET", "/v1/models/{model}", show_model, "One persona, as a model"},
    {"POST", "/v1/chat/completions", complete, "One turn of a persona, with its maps and tools",
     .body = "completion", .streams = true},
    {0},
};
