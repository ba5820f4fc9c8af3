#include "core/providers/wire.h"

#include <math.h>

#include "core/base/text.h"

cJSON *wire_add(cJSON *list, const char *key, const char *value)
{
    cJSON *entry = json_push(list, json_object());
    json_set_text(entry, key, value);
    return entry;
}

void wire_bearer(cJSON *headers, const struct endpoint *endpoint, const char *key)
{
    if (!key)
        return;
    AUTO_FREE char *bearer = xformat("Bearer %s", key);
    if (endpoint_within(endpoint, "openai.azure.com"))
        json_set_text(headers, "api-key", key);
    else
        json_set_text(headers, "Authorization", bearer);
}

void wire_sampling(cJSON *to, const struct endpoint *endpoint, const struct request *request,
                   struct sampling_names names)
{
    const char *const fields[][2] = {
        {"temperature", "temperature"}, {"top_p", names.top_p}, {"max_tokens", names.max_tokens}};
    for (size_t i = 0; i < COUNT(fields); i++) {
        const cJSON *value = json_get(request->sampling, fields[i][0]);
        if (json_is_number(value) && !endpoint_ignores(endpoint, request->model, fields[i][0]))
            json_set(to, fields[i][1], json_copy(value));
    }
}

cJSON *wire_tool(cJSON *to, const cJSON *tool, const char *schema_key)
{
    json_set_text(to, "name", json_text(tool, "name"));
    json_set_text(to, "description", json_text(tool, "description"));
    json_set(to, schema_key, json_copy(json_get(tool, "parameters")));
    return to;
}

void wire_functions(cJSON *body, const cJSON *tools)
{
    JSON_EACH (tool, tools) {
        cJSON *offer = wire_add(json_array_at(body, "tools"), "type", "function");
        wire_tool(json_object_at(offer, "function"), tool, "parameters");
    }
}

cJSON *wire_arguments(const struct part *call)
{
    cJSON *json = json_parse(buf_text(&call->text), NULL);
    return json ? json : json_object();
}

char *wire_data_url(const struct part *image)
{
    return xformat("data:%s;base64,%s", image->media, buf_text(&image->text));
}

long wire_tokens(const struct request *request)
{
    AUTO_FREE char *tools = json_print(request->tools);
    long tokens = text_tokens(tools, strlen(tools));
    tokens += text_tokens(request->system, strlen(request->system));
    for (size_t i = 0; i < request->message_count; i++)
        tokens += message_tokens(request->messages[i]);
    return tokens + tokens / 4;
}

void wire_count(long *count, const cJSON *report, const char *key)
{
    long value = json_long(report, key, *count);
    *count = MAX(value, 0);
}

void wire_cost(struct usage *usage, const cJSON *report)
{
    double usd = json_number(report, "cost", -1);
    /* With the user's own key behind OpenRouter, `cost` is only OpenRouter's fee. */
    if (json_true(report, "is_byok"))
        usd += json_number(json_get(report, "cost_details"), "upstream_inference_cost", NAN);
    if (usd >= 0 && isfinite(usd)) {
        usage->usd = usd;
        usage->billed = true;
    }
}

void wire_limit(cJSON *model, const char *fact, long tokens)
{
    if (tokens > 0)
        json_set_number(model, fact, (double)tokens);
}
