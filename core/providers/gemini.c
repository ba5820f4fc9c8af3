/* Gemini's streamGenerateContent. */
#include "core/base/text.h"
#include "core/net/url.h"
#include "core/providers/model_names.h"
#include "core/providers/wire.h"

#define SIGNATURE "thoughtSignature"
/* What Google asks for on a call that another model made. */
#define NO_SIGNATURE "skip_thought_signature_validator"
enum { THINKS_SINCE = 205 };

/* The id is there only if Gemini gave it. */
static cJSON *add_function(cJSON *json, const char *key, const struct part *call)
{
    cJSON *function = json_object_at(json, key);
    json_set_text(function, "id", json_text(call->opaque, "id"));
    json_set_text(function, "name", call->tool);
    return function;
}

static void add_part(cJSON *parts, const struct part *part, bool *called)
{
    const char *text = buf_text(&part->text), *signature = json_text(part->opaque, SIGNATURE);
    if (!signature && (part->kind == PART_REASONING || !*text))
        return;
    if (part->kind == PART_CALL && !signature && !*called)
        signature = NO_SIGNATURE;
    cJSON *json = wire_add(parts, SIGNATURE, signature);
    if (part->kind == PART_CALL) {
        json_set(add_function(json, "functionCall", part), "args", wire_arguments(part));
        *called = true;
    } else if (part->kind == PART_IMAGE) {
        json_set_text(json_object_at(json, "inlineData"), "mimeType", part->media);
        json_set_text(json_object_at(json, "inlineData"), "data", text);
    } else {
        json_set_text(json, "text", text);
    }
    if (part->kind == PART_REASONING)
        json_set_bool(json, "thought", true);
}

static void add_results(cJSON *parts, const struct message *reply, const struct message *results)
{
    const struct part *result = results->parts.at;
    VEC_EACH (call, reply->parts) {
        if (call->kind != PART_CALL)
            continue;
        cJSON *function = add_function(json_push(parts, json_object()), "functionResponse", call);
        json_set_text(json_object_at(function, "response"), result->refused ? "error" : "output",
                      buf_text(&result->text));
        result++;
    }
}

static cJSON *make_body(const struct endpoint *endpoint, const struct request *request)
{
    cJSON *body = json_object();
    if (!text_blank(request->system))
        wire_add(json_array_at(json_object_at(body, "systemInstruction"), "parts"), "text",
                 request->system);
    cJSON *contents = json_array_at(body, "contents");
    for (size_t i = 0; i < request->message_count; i++) {
        const struct message *turn = request->messages[i];
        const char *role = turn->role == ROLE_ASSISTANT ? "model" : "user";
        cJSON *parts = json_array_at(wire_add(contents, "role", role), "parts");
        bool called = false;
        if (turn->role == ROLE_TOOL)
            add_results(parts, request->messages[i - 1], turn);
        else
            VEC_EACH (part, turn->parts)
                add_part(parts, part, &called);
    }
    if (json_first(request->tools)) {
        cJSON *set = json_push(json_array_at(body, "tools"), json_object());
        JSON_EACH (tool, request->tools)
            wire_tool(json_push(json_array_at(set, "functionDeclarations"), json_object()), tool,
                      "parametersJsonSchema");
    }
    cJSON *config = json_object_at(body, "generationConfig");
    wire_sampling(config, endpoint, request, (struct sampling_names){"topP", "maxOutputTokens"});
    if (model_gemini_version(request->model) >= THINKS_SINCE)
        json_set_bool(json_object_at(config, "thinkingConfig"), "includeThoughts", true);
    return body;
}

static bool follow(cJSON *body, const struct request *request, const struct reading *reading)
{
    json_set_text(body, "continuationToken", reading->token);
    return reading->paused;
}

static void add_headers(cJSON *headers, const struct endpoint *endpoint, const char *key)
{
    json_set_text(headers, "x-goog-api-key", key);
}

static void read_part(struct reading *reading, const cJSON *json)
{
    const cJSON *function = json_get(json, "functionCall");
    const char *signature = json_filled(json, SIGNATURE), *text = json_text_or(json, "text", "");
    enum part_kind kind = json_true(json, "thought") ? PART_REASONING : PART_TEXT;
    struct part *part = NULL;
    if (function) {
        const char *id = json_filled(function, "id");
        part = reading_whole_call(reading, -1, id, json_filled(function, "name"),
                                  json_get(function, "args"));
        if (part && id)
            json_set_text(reading_notes(reading, part), "id", id);
    } else {
        /* A signature on nothing goes back on nothing, and two never share a part. */
        if (signature && (!*text || reading_open(reading, kind)->opaque))
            reading_break(reading);
        reading_add(reading, kind, text);
        part = signature ? reading_open(reading, kind) : NULL;
    }
    if (part && signature)
        json_set_text(reading_notes(reading, part), SIGNATURE, signature);
}

static void read_usage(struct usage *usage, const cJSON *report)
{
    if (!json_get(report, "promptTokenCount"))
        return;
    long said = 0, thought = 0;
    wire_count(&usage->input, report, "promptTokenCount");
    wire_count(&usage->cached, report, "cachedContentTokenCount");
    wire_count(&said, report, "candidatesTokenCount");
    wire_count(&thought, report, "thoughtsTokenCount");
    usage->output = said + thought;
}

static void read_event(struct reading *reading, const cJSON *event)
{
    static const struct stop_word words[] = {
        {"STOP", STOP_DONE},       {"MAX_TOKENS", STOP_LENGTH},
        {"SAFETY", STOP_FILTERED}, {"PROHIBITED_CONTENT", STOP_FILTERED},
        {NULL, STOP_EARLY},
    };
    const cJSON *candidate = json_first(json_get(event, "candidates"));
    JSON_EACH (part, json_get(json_get(candidate, "content"), "parts"))
        read_part(reading, part);
    read_usage(&reading->reply->usage, json_get(event, "usageMetadata"));
    if (json_filled(candidate, "continuationToken"))
        xreplace(&reading->token, json_text(candidate, "continuationToken"));

    const char *reason = json_filled(candidate, "finishReason");
    if (json_filled(json_get(event, "promptFeedback"), "blockReason"))
        reading_stop(reading, STOP_FILTERED, NULL);
    else if (text_same(reason, "CONTINUATION") && reading->token)
        reading_stop(reading, STOP_PAUSED, reason);
    else if (reason)
        reading_stop_by(reading, words, reason);
}

static bool read_models(const cJSON *list, cJSON *models)
{
    JSON_EACH (entry, json_get(list, "models")) {
        const cJSON *methods = json_get(entry, "supportedGenerationMethods");
        if (methods && !json_find(methods, "generateContent"))
            continue;
        cJSON *model = wire_add(models, "id", model_unlisted(json_text_or(entry, "name", "")));
        wire_limit(model, "context", json_long(entry, "inputTokenLimit", 0));
        wire_limit(model, "output", json_long(entry, "outputTokenLimit", 0));
    }
    return json_get(list, "models");
}

static char *next_page(const cJSON *list)
{
    const char *token = json_filled(list, "nextPageToken");
    return token ? url_escaped("?pageToken=", token) : NULL;
}

const struct dialect gemini_dialect = {
    .body = make_body,
    .path = "/models/{model}:streamGenerateContent?alt=sse",
    .headers = add_headers,
    .event = read_event,
    .follow = follow,
    .user_at_ends = true,
    .models_path = "/models",
    .models = read_models,
    .next_page = next_page,
};
