/* `levi list conversations`. */
#include "cli/output.h"
#include "core/base/text.h"
#include "core/chat/archive.h"

bool command_names_conversations(const struct arguments *arguments)
{
    return text_same(arguments->words[0], "conversation") ||
           text_same(arguments->words[0], "conversations");
}

enum status command_list_conversations(const struct arguments *arguments)
{
    AUTO_JSON cJSON *list = archive_list(0, INT32_MAX);
    AUTO_BUF struct buf lines = {0};
    JSON_EACH (entry, list) {
        AUTO_FREE char *id = xformat("%ld", json_long(entry, "id", 0));
        json_set_text(entry, "type", "conversation");
        json_set_text(entry, "name", id);
        buf_format(&lines, "%-6s %-12s %s\n", id, json_text(entry, "persona"),
                   json_text(entry, "title"));
    }
    if (arguments->json)
        output_json(list);
    else
        output_text(buf_text(&lines));
    return STATUS_OK;
}
