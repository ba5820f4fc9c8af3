/* Personas as the models of OpenAI's API. */
#include "capabilities/apps/app.h"
#include "capabilities/policy.h"
#include "cli/serve/openai_answer.h"
#include "cli/serve/openai_messages.h"
#include "cli/serve/openai_tools.h"
#include "cli/serve/routes.h"
#include "cli/serve/turns.h"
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
    cJSON *list = json_object();
    json_set_text(list, "object", "list");
    cJSON *models = json_array_at(list, "data");
    struct docs personas = docs_of(persona_type);
    for (size_t i = 0; i < personas.count; i++)
        if (turns_granted(visit->app, personas.at[i]))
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
    cJSON *model = persona ? describe(persona) : NULL;
    if (model)
        visit_json(visit, 200, model);
}

/* A client that asks for one of these relies on it, so an answer without it would be wrong. */
static const char *beyond_us(const cJSON *body)
{
    const cJSON *choice = json_get(body, "tool_choice");
    if (json_first(choice) || text_same(cJSON_GetStringValue(choice), "required"))
        return "tool_choice: a persona cannot be made to call a tool; send auto or none";
    if (json_first(json_get(body, "functions")))
        return "functions: send them as tools";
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
static void name_hints(struct buf *names, const cJSON *body)
{
    static const char *const hints[] = {
        "frequency_penalty",   "presence_penalty", "logit_bias", "seed",
        "parallel_tool_calls", "reasoning_effort", "verbosity",  "prediction",
        "web_search_options"};
    for (size_t i = 0; i < COUNT(hints); i++)
        if (json_get(body, hints[i]) && !cJSON_IsNull(json_get(body, hints[i])))
            buf_join(names, ", ", hints[i]);
}

static void name_barred_tools(struct buf *names, const struct caller *caller)
{
    AUTO_POLICY struct policy policy = policy_of(caller);
    struct error err;
    VEC_EACH (tool, *caller->lent) {
        if (!policy_allows(&policy, tool, &err)) {
            buf_join(names, ", ", "tools.");
            buf_put(names, tool->name);
        }
    }
}

/* Decoding images and counting tokens are most of the work of a large request. */
struct said {
    struct messages messages;
    bool ok;
    struct error err;
};

static void *read_said(const cJSON *body)
{
    struct said *said = xcalloc(1, sizeof *said);
    said->ok = openai_read_messages(json_get(body, "messages"), &said->messages, &said->err);
    VEC_EACH (message, said->messages)
        message_tokens(*message);
    return said;
}

static void drop_said(void *digest)
{
    AUTO_FREE struct said *said = digest;
    messages_free(&said->messages);
}

static void complete(struct visit *visit)
{
    struct doc *persona = find_model(visit, visit->body);
    if (!persona)
        return;
    struct error err;
    struct said *said = visit->digest;
    struct tools tools = {0};
    struct caller caller = turns_caller(visit->app, persona);
    const char *refusal = beyond_us(visit->body);
    if (!refusal && !said->ok)
        refusal = said->err.text;
    if (refusal || !openai_tools_read(&tools, visit->body, &caller, &err)) {
        visit_fail(visit, 400, "%s", refusal ? refusal : err.text);
        return;
    }
    AUTO_BUF struct buf ignored = {0};
    name_hints(&ignored, visit->body);
    caller.lent = &tools;
    if (tools.count)
        name_barred_tools(&ignored, &caller);
    visit_set_header(visit, "Leviathan-Ignored", ignored.data);
    struct messages messages = said->messages;
    said->messages = (struct messages){0};
    openai_tools_restore(&messages, visit->app, persona);
    openai_answer(visit, persona, messages, tools);
}

const struct api_route openai_routes[] = {
    {"GET", "/v1/models", list_models, "The personas that the app may use, as models"},
    {"GET", "/v1/models/{model}", show_model, "One persona, as a model"},
    {"POST", "/v1/chat/completions", complete, "One turn of a persona, with its maps and tools",
     .body = "completion", .streams = true, .digest = read_said, .drop = drop_said},
    {0},
};
