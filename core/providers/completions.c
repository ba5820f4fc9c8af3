/* Chat Completions: the request, and the model list. */
#include "core/providers/completions.h"

#include "core/base/text.h"
#include "core/providers/model_names.h"

static bool is_kind(const struct endpoint *endpoint, const char *kind)
{
    return text_same(endpoint->kind->name, kind);
}

static cJSON *add_message(cJSON *messages, const char *role, const char *content)
{
    cJSON *message = json_push(messages, json_object());
    json_set_text(message, "role", role);
    json_set_text(message, "content", content);
    return message;
}

static cJSON *add_function(cJSON *list, const char *name)
{
    cJSON *entry = json_push(list, json_object());
    json_set_text(entry, "type", "function");
    json_set_text(json_object_at(entry, "function"), "name", name);
    return entry;
}

/* DeepSeek insists on reasoning_content beside calls and Groq forbids it: it goes where it came. */
static void add_reasoning(cJSON *json, const struct endpoint *endpoint, const struct message *reply)
{
    AUTO_BUF struct buf text = {0};
    bool wanted = endpoint_within(endpoint, "deepseek.com");
    VEC_EACH (part, reply->parts) {
        if (part->kind != PART_REASONING)
            continue;
        buf_put(&text, buf_text(&part->text));
        wanted |= json_true(part->opaque, "reasoning_content");
        JSON_EACH (detail, json_get(part->opaque, "reasoning_details"))
            json_push(json_array_at(json, "reasoning_details"), json_copy(detail));
    }
    if (wanted && message_has(reply, PART_CALL))
        json_set_text(json, "reasoning_content", buf_text(&text));
}

static void add_turn(cJSON *messages, const struct endpoint *endpoint, const struct message *turn)
{
    if (turn->role == ROLE_TOOL) {
        VEC_EACH (result, turn->parts)
            json_set_text(add_message(messages, "tool", buf_text(&result->text)), "tool_call_id",
                          result->call_id);
        return;
    }
    AUTO_FREE char *text = message_text(turn);
    cJSON *json = add_message(messages, turn->role == ROLE_USER ? "user" : "assistant",
                              text_blank(text) ? "" : text);
    add_reasoning(json, endpoint, turn);
    VEC_EACH (part, turn->parts) {
        if (part->kind != PART_CALL)
            continue;
        cJSON *call = add_function(json_array_at(json, "tool_calls"), part->tool);
        json_set_text(call, "id", part->call_id);
        json_set_text(json_get(call, "function"), "arguments", buf_text(&part->text));
        json_set(call, "extra_content", json_copy(json_get(part->opaque, "extra_content")));
    }
}

static void add_tools(cJSON *body, const cJSON *tools)
{
    JSON_EACH (tool, tools) {
        cJSON *offer = add_function(json_array_at(body, "tools"), json_text(tool, "name"));
        cJSON *function = json_get(offer, "function");
        json_set_text(function, "description", json_text(tool, "description"));
        json_set(function, "parameters", json_copy(json_get(tool, "parameters")));
    }
}

static const char *ignores(const char *model, const char *field)
{
    if (model_reasons(model) && !text_same(field, "max_tokens"))
        return "OpenAI's reasoning models do not take it";
    return NULL;
}

cJSON *completions_body(const struct endpoint *endpoint, const struct request *request)
{
    const char *model = request->model ? request->model : "";
    bool reasons = model_reasons(model);
    /* OpenRouter translates for the models behind it. */
    bool direct = reasons && !is_kind(endpoint, "openrouter");

    cJSON *body = json_object();
    json_set_text(body, "model", model);
    cJSON *messages = json_array_at(body, "messages");
    if (!text_blank(request->system))
        add_message(messages, reasons && is_kind(endpoint, "openai") ? "developer" : "system",
                    request->system);
    for (size_t i = 0; i < request->message_count; i++)
        add_turn(messages, endpoint, request->messages[i]);
    add_tools(body, request->tools);
    if (direct && json_first(request->tools) && model_tool_use(model) == TOOLS_WITHOUT_REASONING)
        json_set_text(body, "reasoning_effort", "none");

    const char *limit = direct || is_kind(endpoint, "openai") ? "max_completion_tokens" : NULL;
    const char *const fields[][2] = {{"temperature"}, {"top_p"}, {"max_tokens", limit}};
    for (size_t i = 0; i < COUNT(fields); i++) {
        const cJSON *value = json_get(request->sampling, fields[i][0]);
        if (json_is_number(value) && !endpoint_ignores(endpoint, model, fields[i][0]))
            json_set(body, fields[i][1] ? fields[i][1] : fields[i][0], json_copy(value));
    }
    json_set_bool(body, "stream", true);
    json_set_bool(json_object_at(body, "stream_options"), "include_usage", true);
    return body;
}

void completions_path(struct buf *path, const char *model)
{
    buf_put(path, "/chat/completions");
}

static void add_headers(cJSON *headers, const struct endpoint *endpoint, const char *key)
{
    if (!key)
        return;
    AUTO_FREE char *bearer = xformat("Bearer %s", key);
    if (endpoint_within(endpoint, "openai.azure.com"))
        json_set_text(headers, "api-key", key);
    else
        json_set_text(headers, "Authorization", bearer);
}

static long context_size(const cJSON *entry)
{
    static const char *const names[] = {"context_length", "context_window", "max_model_len"};
    long size = json_long(json_get(entry, "meta"), "n_ctx", 0);
    for (size_t i = 0; i < COUNT(names); i++)
        size = json_long(entry, names[i], size);
    return size;
}

bool completions_models(const cJSON *list, cJSON *models)
{
    const cJSON *entries = cJSON_IsArray(list) ? list : json_get(list, "data");
    JSON_EACH (entry, entries) {
        if (text_blank(json_text(entry, "id")))
            continue;
        cJSON *model = json_push(models, json_object());
        json_set_text(model, "id", json_text(entry, "id"));
        json_set_text(model, "owner", json_text(entry, "owned_by"));
        if (context_size(entry) > 0)
            json_set_number(model, "context", (double)context_size(entry));
        const cJSON *shutdown = json_get(entry, "shutdown_date");
        if (shutdown && !cJSON_IsNull(shutdown))
            json_set_bool(model, "retiring", true);
    }
    return entries;
}

const struct dialect completions_dialect = {
    .body = completions_body,
    .path = completions_path,
    .headers = add_headers,
    .event = completions_event,
    .ignores = ignores,
    .models_path = "/models",
    .models = completions_models,
};
