/* Chat Completions: the reply, with the ways in which compatible servers differ. */
#include "core/base/text.h"
#include "core/providers/completions.h"
#include "core/providers/wire.h"

static bool arguments_are_whole(const struct part *call)
{
    AUTO_JSON cJSON *json = json_parse(buf_text(&call->text), NULL);
    return json;
}

/* Whether a fragment with a name opens another call, rather than repeating this one's name. */
static bool opens_another(const struct part *call, const char *name, const cJSON *arguments)
{
    if (!call->tool)
        return false;
    const char *text = cJSON_GetStringValue(arguments);
    bool opens = cJSON_IsObject(arguments) || (text && *text == '{');
    return !text_same(call->tool, name) || (opens && arguments_are_whole(call));
}

/* The call that a fragment continues, or NULL when it starts one. */
static struct part *continued_call(struct reading *reading, long index, const char *id,
                                   const cJSON *function)
{
    const char *name = json_filled(function, "name");
    struct part *call = reading_find_call(reading, index, id);
    struct part *same_index = reading_find_call(reading, index, NULL);
    if (!call && same_index && (!name || !same_index->tool))
        call = same_index;
    if (name)
        return call && !opens_another(call, name, json_get(function, "arguments")) ? call : NULL;
    if (!call)
        call = reading_find_call(reading, -1, id);
    return call;
}

static void read_call(struct reading *reading, const cJSON *fragment, bool whole)
{
    const cJSON *function = json_get(fragment, "function");
    const cJSON *arguments = json_get(function, "arguments");
    const char *id = json_filled(fragment, "id"), *name = json_filled(function, "name");
    long index = json_long(fragment, "index", -1);
    struct part *call = whole ? NULL : continued_call(reading, index, id, function);
    if (!call && (id || name || json_filled(function, "arguments")))
        call = reading_add_call(reading, index);
    if (!call)
        return;
    if (!call->call_id)
        xreplace(&call->call_id, id);
    if (!call->tool)
        xreplace(&call->tool, name);
    AUTO_FREE char *printed = cJSON_IsObject(arguments) ? json_print(arguments) : NULL;
    reading_arguments(reading, call, printed ? printed : cJSON_GetStringValue(arguments));

    const cJSON *signature = json_get(fragment, "extra_content");
    if (json_first(signature) && !call->opaque)
        json_set(reading_notes(reading, call), "extra_content", json_copy(signature));
}

/* What goes back to the server is kept on the first reasoning part. NULL when there is none. */
static struct part *first_reasoning(const struct message *reply)
{
    VEC_EACH (part, reply->parts)
        if (part->kind == PART_REASONING)
            return part;
    return NULL;
}

static cJSON *reasoning_notes(struct reading *reading)
{
    struct part *part = first_reasoning(reading->reply);
    cJSON *notes = reading_notes(reading, part ? part : reading_open(reading, PART_REASONING));
    reading_bind(reading, notes);
    return notes;
}

static void read_reasoning(struct reading *reading, const cJSON *delta)
{
    const char *content = json_text_or(delta, "reasoning_content", "");
    reading_add(reading, PART_REASONING, *content ? content : json_text(delta, "reasoning"));
    if (*content)
        json_set_bool(reasoning_notes(reading), "reasoning_content", true);
    JSON_EACH (detail, json_get(delta, "reasoning_details"))
        json_push(json_array_at(reasoning_notes(reading), "reasoning_details"), json_copy(detail));
}

static bool same_block(const cJSON *block, const cJSON *next)
{
    return next && !json_filled(block, "signature") &&
           json_equal(json_get(block, "type"), json_get(next, "type")) &&
           json_equal(json_get(block, "index"), json_get(next, "index"));
}

/* OpenRouter streams a block in fragments, and its signature is good only for the whole. */
static void join_details(cJSON *details)
{
    JSON_EACH (block, details) {
        const char *key = json_text(block, "summary") ? "summary" : "text";
        if (!json_text(block, key))
            continue;
        AUTO_BUF struct buf text = {0};
        buf_put(&text, json_text(block, key));
        while (same_block(block, block->next)) {
            buf_put(&text, json_text_or(block->next, key, ""));
            if (json_filled(block->next, "signature"))
                json_set_text(block, "signature", json_text(block->next, "signature"));
            json_remove(details, block->next);
        }
        json_set_text(block, key, text.data);
    }
}

static void read_content(struct reading *reading, const cJSON *content)
{
    reading_text(reading, cJSON_GetStringValue(content));
    JSON_EACH (piece, content)
        reading_text(reading, json_text(piece, "text"));
}

static void read_usage(struct usage *usage, const cJSON *json)
{
    if (!json_first(json))
        return;
    const cJSON *details = json_get(json, "prompt_tokens_details");
    wire_count(&usage->input, json, "prompt_tokens");
    wire_count(&usage->output, json, "completion_tokens");
    wire_count(&usage->cached, json, "prompt_cache_hit_tokens");
    wire_count(&usage->cached, details, "cached_tokens");
    wire_count(&usage->written, details, "cache_write_tokens");
    wire_cost(usage, json);
}

/* Servers have many words for a good ending, so it is the bad ones that are listed. */
static void read_finish(struct reading *reading, const char *reason)
{
    static const struct stop_word words[] = {
        {"length", STOP_LENGTH},
        {"model_length", STOP_LENGTH},
        {"max_tokens", STOP_LENGTH},
        {"content_filter", STOP_FILTERED},
        {"error", STOP_EARLY},
        {"abort", STOP_EARLY},
        {"insufficient_system_resource", STOP_EARLY},
        {NULL, STOP_DONE},
    };
    reading_stop_by(reading, words, reason);
    const struct part *reasoning = first_reasoning(reading->reply);
    if (reasoning)
        join_details(json_get(reasoning->opaque, "reasoning_details"));
}

void completions_event(struct reading *reading, const cJSON *event)
{
    const cJSON *choice = json_first(json_get(event, "choices"));
    /* A server that ignores "stream" sends one event, with a whole message in place of a delta. */
    bool whole = !json_get(choice, "delta") && cJSON_IsObject(json_get(choice, "message"));
    const cJSON *delta = json_get(choice, whole ? "message" : "delta");
    read_reasoning(reading, delta);
    read_content(reading, json_get(delta, "content"));
    reading_text(reading, json_text(delta, "refusal"));
    JSON_EACH (fragment, json_get(delta, "tool_calls"))
        read_call(reading, fragment, whole);

    const cJSON *groq = json_get(event, "x_groq");
    read_usage(&reading->reply->usage, json_get(groq, "usage"));
    read_usage(&reading->reply->usage, json_get(event, "usage"));
    if (json_filled(groq, "error"))
        reading_error(reading, groq);
    else if (json_first(json_get(choice, "error")))
        reading_error(reading, choice);
    else if (whole || json_filled(choice, "finish_reason"))
        read_finish(reading, json_text(choice, "finish_reason"));
}
