/* Codex: the items of OpenAI's Responses, each in an envelope that early versions lacked. */
#include "core/base/text.h"
#include "core/chats/record.h"

static enum said_kind speaker(const char *role)
{
    return text_same(role, "user")        ? SAID_USER
           : text_same(role, "assistant") ? SAID_ASSISTANT
                                          : SAID_CONTEXT;
}

static bool take_item(struct chatlog_pass *pass, const cJSON *item)
{
    const char *type = json_text(item, "type");
    const cJSON *content = json_get(item, "content");
    if (text_same(type, "message"))
        return record_content(pass, speaker(json_text(item, "role")), content);
    if (text_same(type, "reasoning")) {
        record_content(pass, SAID_THOUGHT, json_get(item, "summary"));
        record_content(pass, SAID_THOUGHT, content);
    } else if (text_same(type, "function_call")) {
        record_call(pass, json_text(item, "name"), json_get(item, "arguments"));
    } else if (text_same(type, "custom_tool_call")) {
        record_call(pass, json_text(item, "name"), json_get(item, "input"));
    } else if (text_same(type, "local_shell_call")) {
        record_call(pass, "shell", json_get(json_get(item, "action"), "command"));
    } else if (text_same(type, "web_search_call")) {
        record_call(pass, "web_search", json_get(item, "action"));
    } else if (record_among(type, " function_call_output custom_tool_call_output ")) {
        record_content(pass, SAID_RESULT, json_get(item, "output"));
    } else {
        return record_among(type, " ghost_snapshot compaction compaction_summary ");
    }
    return true;
}

static bool take(struct chatlog_pass *pass, const cJSON *record)
{
    const char *type = json_text(record, "type");
    const cJSON *payload = json_get(record, "payload");
    if (!type)
        return json_text(record, "record_type") ||
               (json_text(record, "id") && json_text(record, "timestamp"));
    if (!payload || text_same(type, "response_item"))
        return take_item(pass, payload ? payload : record);
    record_folder(pass, json_text(payload, "cwd"));
    if (text_same(type, "compacted"))
        record_text(pass, SAID_CONTEXT, json_text(payload, "message"));
    /* Events only repeat the items, for Codex's own screen. */
    return record_among(type, " session_meta turn_context event_msg compacted ");
}

const struct chatlog_format codex_format = {"codex", "Codex", take};
