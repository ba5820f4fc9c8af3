/* Claude Code: a record for each block of a message, among many that are its own bookkeeping. */
#include "core/base/text.h"
#include "core/chats/record.h"

static const char bookkeeping[] =
    " agent-color agent-name agent-setting api-request api-request-blob api-request-route"
    " api-request-shape atis-latch attribution-snapshot content-replacement cost-state"
    " file-history-snapshot last-prompt mode permission-mode pr-link progress queue-operation tag"
    " task-summary tools-used worktree-state ";

static bool take_block(struct chatlog_pass *pass, enum said_kind kind, const cJSON *block)
{
    const char *type = json_text(block, "type");
    if (text_same(type, "thinking"))
        record_text(pass, SAID_THOUGHT, json_text(block, "thinking"));
    else if (record_among(type, " tool_use server_tool_use mcp_tool_use "))
        record_call(pass, json_text(block, "name"), json_get(block, "input"));
    else if (json_text(block, "tool_use_id"))
        record_content(pass, SAID_RESULT, json_get(block, "content"));
    else
        return record_content(pass, kind, block) || text_same(type, "redacted_thinking");
    return true;
}

static bool take_message(struct chatlog_pass *pass, enum said_kind kind, const cJSON *record)
{
    const cJSON *content = json_get(json_get(record, "message"), "content");
    if (!cJSON_IsString(content) && !cJSON_IsArray(content))
        return false;
    if (json_true(record, "isMeta") || json_true(record, "isCompactSummary"))
        kind = SAID_CONTEXT;
    record_text(pass, kind, cJSON_GetStringValue(content));
    bool known = true;
    JSON_EACH (block, content)
        known &= take_block(pass, kind, block);
    return known;
}

/* What the user types during a turn is kept as an attachment. The other kinds are not theirs. */
static void take_attachment(struct chatlog_pass *pass, const cJSON *attachment)
{
    if (text_same(json_text(attachment, "type"), "queued_command"))
        record_content(pass, SAID_USER, json_get(attachment, "prompt"));
}

static bool take(struct chatlog_pass *pass, const cJSON *record)
{
    const char *type = json_text(record, "type");
    record_folder(pass, json_text(record, "cwd"));
    if (record_among(type, " user assistant "))
        return take_message(pass, text_same(type, "user") ? SAID_USER : SAID_ASSISTANT, record);
    if (text_same(type, "attachment"))
        take_attachment(pass, json_get(record, "attachment"));
    else if (text_same(type, "system"))
        record_text(pass, SAID_CONTEXT, json_text(record, "content"));
    else if (text_same(type, "custom-title"))
        record_title(pass, TITLE_CHOSEN, json_text(record, "customTitle"));
    else if (text_same(type, "ai-title"))
        record_title(pass, TITLE_GENERATED, json_text(record, "aiTitle"));
    else if (text_same(type, "summary"))
        record_title(pass, TITLE_GENERATED, json_text(record, "summary"));
    else
        return record_among(type, bookkeeping);
    return true;
}

const struct chatlog_format claude_format = {"claude", "Claude Code", take};
