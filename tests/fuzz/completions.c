/* The body of an OpenAI request is refused in words, or gives messages that any provider can be
 * sent. */
#include "cli/serve/chat_capabilities.h"
#include "cli/serve/openai_messages.h"
#include "cli/serve/openai_tools.h"
#include "core/base/assets.h"
#include "core/docs/schema.h"
#include "tests/fuzz/fuzz.h"

static void check_messages(const struct messages *messages)
{
    REQUIRE(messages->count && VEC_LAST(*messages)->role != ROLE_ASSISTANT);
    for (size_t i = 0; i < messages->count; i++) {
        const struct message *message = messages->at[i];
        REQUIRE(message->role != ROLE_TOOL ||
                (i && message->parts.count && message_has(messages->at[i - 1], PART_CALL)));
        AUTO_JSON cJSON *json = message_to_json(message);
        fuzz_tree(json);
    }
}

void fuzz_input(const char *bytes, size_t length)
{
    fuzz_store("completions");
    AUTO_JSON cJSON *body = json_parse_bytes(bytes, length, NULL);
    struct messages messages = {0};
    struct tools tools = {0};
    struct error err;
    if (!body)
        return;
    if (schema_check(asset_json("seeds/bodies/completion"), body, "", NULL, &err) &&
        openai_read_messages(json_get(body, "messages"), &messages, &err) &&
        openai_tools_read(&tools, body, &(struct caller){0}, &err)) {
        openai_tools_restore(&messages, NULL, NULL);
        check_messages(&messages);
        VEC_EACH (tool, tools) {
            AUTO_JSON cJSON *parameters = tool_parameters(tool);
            REQUIRE(cJSON_IsObject(parameters));
        }
    } else {
        fuzz_text(err.text);
    }
    capabilities_free(&tools);
    messages_free(&messages);
}
