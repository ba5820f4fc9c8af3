/* OpenAI's Responses. Nothing is stored there, so each request replays every item. */
#include "core/base/text.h"
#include "core/providers/completions.h"
#include "core/providers/model_names.h"
#include "core/providers/wire.h"

static cJSON *add_message(cJSON *input, const char *role)
{
    cJSON *item = wire_add(input, "type", "message");
    json_set_text(item, "role", role);
    return item;
}

static void add_question(cJSON *input, const struct message *question)
{
    cJSON *content = json_array_at(add_message(input, "user"), "content");
    VEC_EACH (part, question->parts) {
        if (part->kind == PART_IMAGE) {
            AUTO_FREE char *url = wire_data_url(part);
            json_set_text(wire_add(content, "type", "input_image"), "image_url", url);
        } else {
            json_set_text(wire_add(content, "type", "input_text"), "text", buf_text(&part->text));
        }
    }
}

static bool is_said(const struct part *part)
{
    return part->kind == PART_CALL || (part->kind == PART_TEXT && !text_blank(part->text.data));
}

/* Reasoning is refused without its encrypted content, or without the item that followed it. */
static bool reasoning_replays(const struct message *reply)
{
    bool followed = true;
    VEC_EACH (part, reply->parts) {
        if (part->kind != PART_REASONING)
            followed |= is_said(part);
        else if (json_filled(part->opaque, "encrypted_content"))
            followed = false;
        else
            return false;
    }
    return followed;
}

static cJSON *add_call(cJSON *input, const char *type, const char *key, const struct part *part)
{
    cJSON *item = wire_add(input, "type", type);
    json_set_text(item, "call_id", part->call_id);
    json_set_text(item, key, buf_text(&part->text));
    return item;
}

static cJSON *add_said(cJSON *input, const struct part *part)
{
    if (part->kind == PART_CALL) {
        cJSON *call = add_call(input, "function_call", "arguments", part);
        json_set_text(call, "name", part->tool);
        return call;
    }
    cJSON *item = add_message(input, "assistant");
    json_set_text(item, "phase", json_text(part->opaque, "phase"));
    json_set_text(wire_add(json_array_at(item, "content"), "type", "output_text"), "text",
                  buf_text(&part->text));
    return item;
}

/* An item's id ties it to the reasoning before it, so the two go together or not at all. */
static void add_reply(cJSON *input, const struct message *reply)
{
    bool replays = reasoning_replays(reply);
    VEC_EACH (part, reply->parts) {
        if (is_said(part))
            json_set_text(add_said(input, part), "id",
                          replays ? json_text(part->opaque, "id") : NULL);
        else if (part->kind == PART_REASONING && replays)
            json_array_at(json_push(input, json_copy(part->opaque)), "summary");
    }
}

static cJSON *make_body(const struct endpoint *endpoint, const struct request *request)
{
    cJSON *body = json_object();
    json_set_text(body, "model", request->model);
    json_set_text(body, "instructions", text_filled(request->system));
    cJSON *input = json_array_at(body, "input");
    for (size_t i = 0; i < request->message_count; i++) {
        const struct message *message = request->messages[i];
        if (message->role == ROLE_USER)
            add_question(input, message);
        else if (message->role == ROLE_ASSISTANT)
            add_reply(input, message);
        else
            VEC_EACH (result, message->parts)
                add_call(input, "function_call_output", "output", result);
    }
    JSON_EACH (tool, request->tools) {
        cJSON *offer = wire_add(json_array_at(body, "tools"), "type", "function");
        json_set_bool(wire_tool(offer, tool, "parameters"), "strict", false);
    }
    wire_sampling(body, endpoint, request, (struct sampling_names){"top_p", "max_output_tokens"});
    if (model_reasons(request->model)) {
        json_set_text(json_object_at(body, "reasoning"), "summary", "auto");
        json_push(json_array_at(body, "include"), json_string("reasoning.encrypted_content"));
    }
    json_set_bool(body, "store", false);
    json_set_bool(body, "stream", true);
    return body;
}

/* The finished item outranks its deltas, and some servers send nothing else. */
static void read_call(struct reading *reading, const cJSON *item, long index, bool done)
{
    const char *id = json_filled(item, "call_id");
    struct part *call = done ? reading_find_call(reading, id ? -1 : index, id) : NULL;
    if (!call || call->opaque)
        call = reading_add_call(reading, index);
    if (!call)
        return;
    xreplace(&call->call_id, id);
    xreplace(&call->tool, json_filled(item, "name"));
    if (!done)
        return;
    json_set_text(reading_notes(reading, call), "id", json_text(item, "id"));
    if (json_filled(item, "arguments")) {
        buf_cut(&call->text, 0);
        reading_arguments(reading, call, json_text(item, "arguments"));
    }
}

static cJSON *close_item(struct reading *reading, enum part_kind kind, const cJSON *pieces)
{
    struct part *part = reading_seal(reading, kind);
    const cJSON *unseen = part->text.length ? NULL : pieces;
    JSON_EACH (piece, unseen)
        buf_put(&part->text, json_text_or(piece, "text", json_text_or(piece, "refusal", "")));
    return part->opaque;
}

static void keep(cJSON *notes, const cJSON *item, const char *key)
{
    if (!cJSON_IsNull(json_get(item, key)))
        json_set(notes, key, json_copy(json_get(item, key)));
}

static void read_item(struct reading *reading, const cJSON *event, bool done)
{
    const cJSON *item = json_get(event, "item");
    const char *type = json_text(item, "type");
    if (text_same(type, "function_call")) {
        read_call(reading, item, json_long(event, "output_index", -1), done);
    } else if (done && text_same(type, "message")) {
        cJSON *notes = close_item(reading, PART_TEXT, json_get(item, "content"));
        keep(notes, item, "id");
        keep(notes, item, "phase");
    } else if (done && text_same(type, "reasoning")) {
        cJSON *notes = close_item(reading, PART_REASONING, json_get(item, "summary"));
        JSON_EACH (member, item)
            if (!text_same(member->string, "status"))
                keep(notes, item, member->string);
    }
}

static void read_ending(struct reading *reading, const char *status, const cJSON *response)
{
    struct usage *usage = &reading->reply->usage;
    const cJSON *report = json_get(response, "usage");
    wire_count(&usage->input, report, "input_tokens");
    wire_count(&usage->output, report, "output_tokens");
    wire_count(&usage->cached, json_get(report, "input_tokens_details"), "cached_tokens");
    wire_count(&usage->written, json_get(report, "input_tokens_details"), "cache_write_tokens");
    wire_cost(usage, report);

    const char *reason = json_text_or(json_get(response, "incomplete_details"), "reason", status);
    /* llama.cpp and Ollama say "completed" of a reply that they cut. */
    bool used_up = reading->most_tokens > 0 && usage->output >= reading->most_tokens;
    if (text_same(status, "failed"))
        reading_error(reading, json_first(json_get(response, "error")) ? response : NULL);
    else if (used_up || text_same(reason, "max_output_tokens"))
        reading_stop(reading, STOP_LENGTH, reason);
    else if (text_same(reason, "content_filter"))
        reading_stop(reading, STOP_FILTERED, reason);
    else if (text_same(reason, "completed"))
        reading_stop(reading, STOP_DONE, reason);
    else
        reading_stop(reading, STOP_EARLY, reason);
    reading->closed = true;
}

static void read_event(struct reading *reading, const cJSON *event)
{
    const char *type = json_text_or(event, "type", ""), *delta = json_text(event, "delta");
    type += text_starts(type, "response.") ? strlen("response.") : 0;
    if (text_same(type, "output_text.delta") || text_same(type, "refusal.delta")) {
        reading_add(reading, PART_TEXT, delta);
    } else if (text_same(type, "reasoning_summary_text.delta") ||
               text_same(type, "reasoning_text.delta")) {
        reading_add(reading, PART_REASONING, delta);
    } else if (text_same(type, "reasoning_summary_part.added")) {
        reading_add(reading, PART_REASONING, json_long(event, "summary_index", 0) ? "\n\n" : "");
    } else if (text_same(type, "function_call_arguments.delta")) {
        long index = json_long(event, "output_index", -1);
        reading_arguments(reading, reading_find_call(reading, index, NULL), delta);
    } else if (text_starts(type, "output_item.")) {
        read_item(reading, event, text_same(type, "output_item.done"));
    } else if (text_same(type, "completed") || text_same(type, "incomplete") ||
               text_same(type, "failed")) {
        read_ending(reading, type, json_get(event, "response"));
    }
}

const struct dialect responses_dialect = {
    .body = make_body,
    .path = "/responses",
    .headers = wire_bearer,
    .event = read_event,
    .models_path = "/models",
    .models = completions_models,
};
