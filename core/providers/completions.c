/* Chat Completions: the request, and the model list. */
#include "core/providers/completions.h"

#include <math.h>

#include "core/base/text.h"
#include "core/providers/model_names.h"
#include "core/providers/wire.h"

static cJSON *add_message(cJSON *messages, const char *role, const char *content)
{
    cJSON *message = wire_add(messages, "role", role);
    json_set_text(message, "content", content);
    return message;
}

static cJSON *text_and_images(const struct message *question)
{
    cJSON *content = json_array();
    VEC_EACH (part, question->parts) {
        if (part->kind == PART_IMAGE) {
            AUTO_FREE char *url = wire_data_url(part);
            json_set_text(json_object_at(wire_add(content, "type", "image_url"), "image_url"),
                          "url", url);
        } else {
            json_set_text(wire_add(content, "type", "text"), "text", buf_text(&part->text));
        }
    }
    return content;
}

/* DeepSeek insists on reasoning_content beside calls and Groq forbids it: it goes where it came. */
static void add_reasoning(cJSON *json, const struct endpoint *endpoint, const struct message *reply)
{
    AUTO_BUF struct buf text = {0};
    bool wanted = false;
    VEC_EACH (part, reply->parts) {
        if (part->kind != PART_REASONING)
            continue;
        buf_put(&text, buf_text(&part->text));
        wanted |= json_true(part->opaque, "reasoning_content");
        JSON_EACH (detail, json_get(part->opaque, "reasoning_details"))
            json_push(json_array_at(json, "reasoning_details"), json_copy(detail));
    }
    if (message_has(reply, PART_CALL) && (wanted || endpoint_within(endpoint, "deepseek.com")))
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
    if (message_has(turn, PART_IMAGE))
        json_set(json, "content", text_and_images(turn));
    add_reasoning(json, endpoint, turn);
    VEC_EACH (part, turn->parts) {
        if (part->kind != PART_CALL)
            continue;
        cJSON *call = wire_add(json_array_at(json, "tool_calls"), "type", "function");
        json_set_text(json_object_at(call, "function"), "name", part->tool);
        json_set_text(call, "id", part->call_id);
        json_set_text(json_get(call, "function"), "arguments", buf_text(&part->text));
        json_set(call, "extra_content", json_copy(json_get(part->opaque, "extra_content")));
    }
}

cJSON *completions_body(const struct endpoint *endpoint, const struct request *request)
{
    const char *model = request->model;
    bool reasons = model_reasons(model), openai = endpoint_within(endpoint, "api.openai.com");
    bool openrouter =
        text_same(endpoint->kind->name, "openrouter") || endpoint_within(endpoint, "openrouter.ai");
    /* OpenRouter translates for the models behind it. */
    bool direct = reasons && !openrouter;

    cJSON *body = json_object();
    json_set_text(body, "model", model);
    cJSON *messages = json_array_at(body, "messages");
    if (!text_blank(request->system))
        add_message(messages, reasons && openai ? "developer" : "system", request->system);
    for (size_t i = 0; i < request->message_count; i++)
        add_turn(messages, endpoint, request->messages[i]);
    wire_functions(body, request->tools);
    if (direct && json_first(request->tools) && model_tool_use(model) == TOOLS_WITHOUT_REASONING)
        json_set_text(body, "reasoning_effort", "none");

    const char *limit = direct || openai ? "max_completion_tokens" : "max_tokens";
    wire_sampling(body, endpoint, request, (struct sampling_names){"top_p", limit});
    if (openrouter && model_is_claude(model))
        json_set_text(json_object_at(body, "cache_control"), "type", "ephemeral");
    if (openai)
        json_set_bool(body, "store", false);
    json_set_bool(body, "stream", true);
    json_set_bool(json_object_at(body, "stream_options"), "include_usage", true);
    return body;
}

static long context_size(const cJSON *entry)
{
    static const char *const names[] = {"context_length", "context_window", "max_model_len"};
    long size = json_long(json_get(entry, "meta"), "n_ctx", 0);
    for (size_t i = 0; i < COUNT(names); i++)
        size = json_long(entry, names[i], size);
    return size;
}

/* OpenRouter gives dollars for one token, as text, and -1 where the price depends on the route. */
static void add_price(cJSON *model, const cJSON *pricing)
{
    static const char *const names[][2] = {
        {"prompt", "input"},
        {"completion", "output"},
        {"input_cache_read", "cache_read"},
        {"input_cache_write", "cache_write"},
    };
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *text = json_text_or(pricing, names[i][0], "");
        char *end;
        double usd = round(strtod(text, &end) * 1e15) / 1e9;
        if (end > text && !*end && usd >= 0 && isfinite(usd))
            json_set_number(json_object_at(model, "price"), names[i][1], usd);
    }
}

bool completions_models(const cJSON *list, cJSON *models)
{
    const cJSON *entries = cJSON_IsArray(list) ? list : json_get(list, "data");
    JSON_EACH (entry, entries) {
        cJSON *model = wire_add(models, "id", json_text(entry, "id"));
        json_set_text(model, "owner", json_text(entry, "owned_by"));
        wire_limit(model, "context", context_size(entry));
        const cJSON *limits = json_get(entry, "top_provider");
        wire_limit(model, "output", json_long(limits ? limits : entry, "max_completion_tokens", 0));
        const cJSON *takes = json_get(entry, "supported_parameters");
        if (json_first(takes)) {
            json_set_bool(model, "tools", json_find(takes, "tools"));
            json_set_bool(model, "sampling", json_find(takes, "temperature"));
        }
        add_price(model, json_get(entry, "pricing"));
        const cJSON *shutdown = json_get(entry, "shutdown_date");
        if (shutdown && !cJSON_IsNull(shutdown))
            json_set_bool(model, "retiring", true);
    }
    return entries;
}

const struct dialect completions_dialect = {
    .body = completions_body,
    .path = "/chat/completions",
    .headers = wire_bearer,
    .event = completions_event,
    .ends_with_done = true,
    .takes_any_calls = true,
    .models_path = "/models",
    .models = completions_models,
};
