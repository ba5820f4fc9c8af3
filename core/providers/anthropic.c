/* Anthropic's Messages. */
#include "core/base/text.h"
#include "core/net/url.h"
#include "core/providers/model_names.h"
#include "core/providers/wire.h"

/* Claude 4.6 could think adaptively too, but would then refuse a temperature. */
enum { ADAPTIVE_SINCE = 407 };
enum { CLAUDE_OUTPUT = 32000, OTHER_OUTPUT = 8192, LEAST_OUTPUT = 1024 };

static bool is_official(const struct endpoint *endpoint)
{
    return endpoint_within(endpoint, "api.anthropic.com");
}

static void add_thinking(cJSON *content, const struct part *part)
{
    if (json_filled(part->opaque, "redacted")) {
        json_set_text(wire_add(content, "type", "redacted_thinking"), "data",
                      json_text(part->opaque, "redacted"));
    } else if (json_filled(part->opaque, "signature")) {
        cJSON *block = wire_add(content, "type", "thinking");
        json_set_text(block, "thinking", buf_text(&part->text));
        json_set_text(block, "signature", json_text(part->opaque, "signature"));
    }
}

static void add_block(cJSON *content, const struct part *part)
{
    const char *text = buf_text(&part->text);
    if (part->kind == PART_REASONING) {
        add_thinking(content, part);
    } else if (part->kind == PART_CALL) {
        cJSON *block = wire_add(content, "type", "tool_use");
        json_set_text(block, "id", part->call_id);
        json_set_text(block, "name", part->tool);
        json_set(block, "input", wire_arguments(part));
    } else if (part->kind == PART_RESULT) {
        cJSON *block = wire_add(content, "type", "tool_result");
        json_set_text(block, "tool_use_id", part->call_id);
        json_set_text(block, "content", text_filled(text));
        if (part->refused)
            json_set_bool(block, "is_error", true);
    } else if (part->kind == PART_IMAGE) {
        cJSON *source = json_object_at(wire_add(content, "type", "image"), "source");
        json_set_text(source, "type", "base64");
        json_set_text(source, "media_type", part->media);
        json_set_text(source, "data", text);
    } else if (!text_blank(text)) {
        json_set_text(wire_add(content, "type", "text"), "text", text);
    }
}

/* Results and the question after them make one user message. */
static void add_turn(cJSON *messages, const struct message *turn)
{
    const char *role = turn->role == ROLE_ASSISTANT ? "assistant" : "user";
    cJSON *last = json_first(messages) ? json_first(messages)->prev : NULL;
    if (!text_same(json_text(last, "role"), role))
        last = wire_add(messages, "role", role);
    VEC_EACH (part, turn->parts)
        add_block(json_array_at(last, "content"), part);
}

static void drop_extensions(cJSON *schema)
{
    for (cJSON *member = json_first(schema), *next; member; member = next) {
        next = member->next;
        if (text_same(member->string, "properties"))
            JSON_EACH (property, member)
                drop_extensions(property);
        else if (member->string && text_starts(member->string, "x-"))
            json_remove(schema, member);
        else
            drop_extensions(member);
    }
}

/* What is taken out here is still enforced, when the call's arguments are checked. */
static void add_tool(cJSON *tools, const cJSON *tool)
{
    static const char *const refused[] = {"oneOf", "anyOf", "allOf"};
    cJSON *offer = wire_tool(json_push(tools, json_object()), tool, "input_schema");
    cJSON *schema = json_object_at(offer, "input_schema");
    json_set_text(schema, "type", "object");
    for (size_t i = 0; i < COUNT(refused); i++)
        json_set(schema, refused[i], NULL);
    drop_extensions(schema);
}

/* Some models refuse a request whose input and max_tokens together pass the context. */
static long room_for_reply(const struct request *request)
{
    long usual = model_claude_version(request->model) >= 400 ? CLAUDE_OUTPUT : OTHER_OUTPUT;
    long most = request->output > 0 ? request->output : usual;
    long left = request->context > 0 ? request->context - wire_tokens(request) : most;
    return MIN(most, MAX(left, LEAST_OUTPUT));
}

static cJSON *make_body(const struct endpoint *endpoint, const struct request *request)
{
    cJSON *body = json_object();
    json_set_text(body, "model", request->model);
    json_set_text(body, "system", text_filled(request->system));
    cJSON *messages = json_array_at(body, "messages");
    for (size_t i = 0; i < request->message_count; i++)
        add_turn(messages, request->messages[i]);
    JSON_EACH (tool, request->tools)
        add_tool(json_array_at(body, "tools"), tool);
    json_set_number(body, "max_tokens", (double)room_for_reply(request));
    wire_sampling(body, endpoint, request, (struct sampling_names){"top_p", "max_tokens"});
    /* A thinking budget is never set: it would forbid leaving out thinking inside a tool loop. */
    if (model_claude_version(request->model) >= ADAPTIVE_SINCE) {
        json_set_text(json_object_at(body, "thinking"), "type", "adaptive");
        json_set_text(json_object_at(body, "thinking"), "display", "summarized");
    }
    json_set_text(json_object_at(body, "cache_control"), "type", "ephemeral");
    json_set_bool(body, "stream", true);
    return body;
}

static bool follow(cJSON *body, const struct request *request, const struct reading *reading)
{
    if (!reading->paused)
        return false;
    struct message added = *reading->reply;
    if (added.parts.count > reading->first_part) {
        added.parts.at += reading->first_part;
        added.parts.count -= reading->first_part;
        add_turn(json_get(body, "messages"), &added);
    }
    return true;
}

/* Gateways and local servers know the older version, and its way of giving the key. */
static void add_headers(cJSON *headers, const struct endpoint *endpoint, const char *key)
{
    json_set_text(headers, "anthropic-version",
                  is_official(endpoint) ? "2026-10-21" : "2023-06-01");
    if (is_official(endpoint) || text_same(endpoint->key_env, "ANTHROPIC_AUTH_TOKEN"))
        wire_bearer(headers, endpoint, key);
    else
        json_set_text(headers, "x-api-key", key);
}

static const char *fixed_sampling(const struct endpoint *endpoint)
{
    return is_official(endpoint) ? "Anthropic's API does not take it" : NULL;
}

/* Reports are cumulative, and `input_tokens` leaves out whatever touched the cache. */
static void read_usage(struct usage *usage, const cJSON *report)
{
    long fresh = usage->input - usage->cached - usage->written;
    wire_count(&fresh, report, "input_tokens");
    wire_count(&usage->cached, report, "cache_read_input_tokens");
    wire_count(&usage->written, report, "cache_creation_input_tokens");
    wire_count(&usage->output, report, "output_tokens");
    usage->input = fresh + usage->cached + usage->written;
    wire_cost(usage, report);
}

static void sign(struct reading *reading, const char *key, const char *value)
{
    if (text_blank(value))
        return;
    cJSON *notes = reading_notes(reading, reading_open(reading, PART_REASONING));
    AUTO_FREE char *whole = xformat("%s%s", json_text_or(notes, key, ""), value);
    json_set_text(notes, key, whole);
    reading_bind(reading, notes);
}

/* A block's start and its deltas have their content under the same names. */
static void read_content(struct reading *reading, const cJSON *content)
{
    reading_add(reading, PART_TEXT, json_text(content, "text"));
    reading_add(reading, PART_REASONING, json_text(content, "thinking"));
    sign(reading, "signature", json_text(content, "signature"));
}

static void start_block(struct reading *reading, long index, const cJSON *block)
{
    const char *type = json_text(block, "type");
    if (text_same(type, "tool_use")) {
        const cJSON *input = json_get(block, "input");
        reading_whole_call(reading, index, json_filled(block, "id"), json_filled(block, "name"),
                           json_first(input) ? input : NULL);
        return;
    }
    if (!text_same(type, "text"))
        reading_break(reading);
    if (text_same(type, "redacted_thinking"))
        sign(reading, "redacted", json_text(block, "data"));
    read_content(reading, block);
}

static void read_stop(struct reading *reading, const char *reason)
{
    static const struct stop_word words[] = {
        {"max_tokens", STOP_LENGTH}, {"model_context_window_exceeded", STOP_FULL},
        {"refusal", STOP_FILTERED},  {"schema_enforcement_failed", STOP_EARLY},
        {"pause_turn", STOP_PAUSED}, {NULL, STOP_DONE},
    };
    if (reason)
        reading_stop_by(reading, words, reason);
}

static void read_event(struct reading *reading, const cJSON *event)
{
    const char *type = json_text(event, "type");
    const cJSON *delta = json_get(event, "delta");
    long index = json_long(event, "index", -1);
    if (text_same(type, "content_block_delta")) {
        read_content(reading, delta);
        if (json_text(delta, "partial_json"))
            reading_arguments(reading, reading_find_call(reading, index, NULL),
                              json_text(delta, "partial_json"));
    } else if (text_same(type, "content_block_start")) {
        start_block(reading, index, json_get(event, "content_block"));
    } else if (text_same(type, "message_start")) {
        read_usage(&reading->reply->usage, json_get(json_get(event, "message"), "usage"));
    } else if (text_same(type, "message_delta")) {
        read_usage(&reading->reply->usage, json_get(event, "usage"));
        read_stop(reading, json_filled(delta, "stop_reason"));
    } else if (text_same(type, "message_stop")) {
        reading->closed = true;
    }
}

static bool read_models(const cJSON *list, cJSON *models)
{
    JSON_EACH (entry, json_get(list, "data")) {
        cJSON *model = wire_add(models, "id", json_text(entry, "id"));
        wire_limit(model, "context", json_long(entry, "max_input_tokens", 0));
        wire_limit(model, "output", json_long(entry, "max_tokens", 0));
        const char *stage = json_text(entry, "lifecycle");
        if (text_same(stage, "deprecated") || text_same(stage, "retired"))
            json_set_bool(model, "retiring", true);
    }
    return json_get(list, "data");
}

static char *next_page(const cJSON *list)
{
    const char *last = json_true(list, "has_more") ? json_filled(list, "last_id") : NULL;
    return last ? url_escaped("?after_id=", last) : NULL;
}

const struct dialect anthropic_dialect = {
    .body = make_body,
    .path = "/v1/messages",
    .headers = add_headers,
    .event = read_event,
    .follow = follow,
    .fixed_sampling = fixed_sampling,
    .binds_thinking = true,
    .user_at_ends = true,
    .models_path = "/v1/models",
    .models = read_models,
    .next_page = next_page,
};
