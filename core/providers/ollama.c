/* Ollama's /api/chat, the only one of its dialects that can be told never to truncate. */
#include "core/base/text.h"
#include "core/providers/wire.h"

enum { SMALLEST_WINDOW = 8192, ROOM_FOR_REPLY = 4096 };

static void add_turn(cJSON *messages, const struct message *turn)
{
    if (turn->role == ROLE_TOOL) {
        VEC_EACH (result, turn->parts) {
            cJSON *json = wire_add(messages, "role", "tool");
            json_set_text(json, "content", buf_text(&result->text));
            json_set_text(json, "tool_name", result->tool);
            json_set_text(json, "tool_call_id", result->call_id);
        }
        return;
    }
    cJSON *json = wire_add(messages, "role", turn->role == ROLE_USER ? "user" : "assistant");
    AUTO_FREE char *text = message_text(turn);
    AUTO_BUF struct buf thinking = {0};
    json_set_text(json, "content", text);
    VEC_EACH (part, turn->parts) {
        if (part->kind == PART_REASONING) {
            buf_put(&thinking, buf_text(&part->text));
        } else if (part->kind == PART_IMAGE) {
            json_push(json_array_at(json, "images"), json_string(buf_text(&part->text)));
        } else if (part->kind == PART_CALL) {
            cJSON *call = wire_add(json_array_at(json, "tool_calls"), "id", part->call_id);
            json_set_text(json_object_at(call, "function"), "name", part->tool);
            json_set(json_object_at(call, "function"), "arguments", wire_arguments(part));
        }
    }
    json_set_text(json, "thinking", thinking.data);
}

static long within_model(const struct request *request, long window)
{
    return request->context > 0 ? MIN(window, request->context) : window;
}

/*
 * A window costs memory, and a new one reloads the model, so it starts small and doubles. What
 * earlier replies really used corrects the estimate, and keeps the window from shrinking again.
 */
static long window_for(const struct request *request)
{
    long needed = wire_tokens(request);
    for (size_t i = 0; i < request->message_count; i++) {
        const struct usage *used = &request->messages[i]->usage;
        needed = MAX(needed, used->input + used->output);
    }
    needed += json_long(request->sampling, "max_tokens", ROOM_FOR_REPLY);
    long window = SMALLEST_WINDOW;
    while (window < needed)
        window *= 2;
    return within_model(request, window);
}

static cJSON *make_body(const struct endpoint *endpoint, const struct request *request)
{
    cJSON *body = json_object();
    json_set_text(body, "model", request->model);
    cJSON *messages = json_array_at(body, "messages");
    if (!text_blank(request->system))
        json_set_text(wire_add(messages, "role", "system"), "content", request->system);
    for (size_t i = 0; i < request->message_count; i++)
        add_turn(messages, request->messages[i]);
    wire_functions(body, request->tools);
    cJSON *options = json_object_at(body, "options");
    json_set_number(options, "num_ctx", (double)window_for(request));
    wire_sampling(options, endpoint, request, (struct sampling_names){"top_p", "num_predict"});
    json_set_bool(body, "truncate", false);
    json_set_bool(body, "shift", false);
    json_set_bool(body, "stream", true);
    return body;
}

/*
 * The estimate may have been low. Once the window has a token for every byte, though, the limit
 * that was met is the model's own.
 */
static bool follow(cJSON *body, const struct request *request, const struct reading *reading)
{
    cJSON *options = json_get(body, "options");
    long window = json_long(options, "num_ctx", 0), wider = within_model(request, 2 * window);
    AUTO_FREE char *sent = json_print(body);
    json_set_number(options, "num_ctx", (double)wider);
    return wider > window && (size_t)window < strlen(sent);
}

static void read_event(struct reading *reading, const cJSON *event)
{
    static const struct stop_word words[] = {
        {"stop", STOP_DONE}, {"length", STOP_LENGTH}, {NULL, STOP_EARLY}};
    const cJSON *message = json_get(event, "message");
    reading_add(reading, PART_REASONING, json_text(message, "thinking"));
    reading_text(reading, json_text(message, "content"));
    JSON_EACH (call, json_get(message, "tool_calls")) {
        const cJSON *function = json_get(call, "function");
        reading_whole_call(reading, -1, json_filled(call, "id"), json_filled(function, "name"),
                           json_get(function, "arguments"));
    }
    if (!json_true(event, "done"))
        return;
    wire_count(&reading->reply->usage.input, event, "prompt_eval_count");
    wire_count(&reading->reply->usage.output, event, "eval_count");
    reading_stop_by(reading, words, json_text_or(event, "done_reason", "stop"));
    reading->closed = true;
}

static bool read_models(const cJSON *list, cJSON *models)
{
    JSON_EACH (entry, json_get(list, "models")) {
        const cJSON *can = json_get(entry, "capabilities");
        if (json_find(can, "embedding") && !json_find(can, "completion"))
            continue;
        cJSON *model = wire_add(models, "id", json_text(entry, "name"));
        if (json_first(can))
            json_set_bool(model, "tools", json_find(can, "tools"));
    }
    return json_get(list, "models");
}

const struct dialect ollama_dialect = {
    .body = make_body,
    .path = "/api/chat",
    .headers = wire_bearer,
    .event = read_event,
    .follow = follow,
    .models_path = "/api/tags",
    .models = read_models,
};
