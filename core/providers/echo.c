/* A provider that needs no network: it plays a server that repeats the user's last message. */
#include "core/base/text.h"
#include "core/providers/completions.h"

enum { PIECE = 256 };

static void answer(const char *body, struct buf *response)
{
    if (!body) {
        buf_put(response, "[{\"id\":\"echo\"}]");
        return;
    }
    AUTO_JSON cJSON *request = json_parse(body, NULL);
    const char *said = "";
    JSON_EACH (message, json_get(request, "messages")) {
        if (!text_same(json_text(message, "role"), "user"))
            continue;
        said = json_text_or(message, "content", "");
        JSON_EACH (piece, json_get(message, "content"))
            said = json_text_or(piece, "text", said);
    }
    for (size_t size; *said; said += size) {
        size = text_fit(said, PIECE);
        AUTO_FREE char *piece = xstrndup(said, size);
        AUTO_JSON cJSON *text = json_string(piece);
        AUTO_FREE char *quoted = json_print(text);
        buf_format(response, "data: %s\n\n", quoted);
    }
    buf_put(response, "data: [DONE]\n\n");
}

static void read_event(struct reading *reading, const cJSON *event)
{
    reading_add(reading, PART_TEXT, cJSON_GetStringValue(event));
}

const struct dialect echo_dialect = {
    .body = completions_body,
    .path = "",
    .event = read_event,
    .ends_with_done = true,
    .models_path = "",
    .models = completions_models,
    .answer = answer,
};
