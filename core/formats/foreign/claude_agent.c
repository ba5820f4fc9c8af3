/* Claude Code's subagents. */
#include <ctype.h>

#include "core/base/text.h"
#include "core/formats/foreign/agent.h"
#include "core/formats/foreign/front.h"
#include "core/formats/restriction.h"

#define MODEL_ALIASES " sonnet opus haiku fable inherit "

static const struct tool_word words[] = {
    {"Read", "read_file"},      {"Glob", "list_files"},
    {"Grep", "search_files"},   {"Write", "write_file"},
    {"Edit", "edit_file"},      {"Bash", "run_shell"},
    {"WebFetch", "web.fetch"},  {"WebSearch", "WebSearch"},
    {"TodoWrite", "TodoWrite"}, {"Task", "Task"},
    {"Agent", "Task"},          {"LS", "list_files"},
    {"MultiEdit", "edit_file"}, {0},
};

static const struct agent_number numbers[] = {{"max_steps", "maxTurns"}, {0}};

static bool marked(const cJSON *keys)
{
    AUTO_JSON cJSON *tools = front_list(json_get(keys, "tools"));
    JSON_EACH (tool, tools) {
        const char *word = cJSON_IsString(tool) ? tool->valuestring : "";
        AUTO_FREE char *bare = xstrndup(word, strcspn(word, "("));
        if ((isupper((unsigned char)*word) && agent_tools_find(words, bare)) ||
            text_starts(word, "mcp__"))
            return true;
    }
    return agent_has_key(keys, " disallowedTools permissionMode maxTurns mcpServers ") ||
           format_among(MODEL_ALIASES, json_text(keys, "model"));
}

static char *model_in(const char *model)
{
    return text_same(model, "inherit") ? NULL : xstrdup(model);
}

static char *model_out(const cJSON *persona, const char *model)
{
    return text_starts(model, "claude") || format_among(MODEL_ALIASES, model) ? xstrdup(model)
                                                                              : NULL;
}

static void restrict_tools(struct outlet *outlet, cJSON *keys)
{
    AUTO_JSON cJSON *list = agent_tools_write(outlet, words, "__");
    AUTO_BUF struct buf line = {0};
    json_join(&line, list, ", ");
    /* An empty line could be read as no restriction at all. */
    json_set(keys, restriction_allows_only(outlet->policy) ? "tools" : "disallowedTools",
             line.length ? json_string(line.data) : json_array());
}

static const struct agent_traits traits = {
    .homes = {"/.claude/agents/"},
    .numbers = numbers,
    .slugs = true,
    .model_in = model_in,
    .model_out = model_out,
    .words = words,
    .marked = marked,
    .restrict_tools = restrict_tools,
};

const struct format claude_agent_format = {
    "claude-agent",
    agent_fits,
    agent_read,
    agent_write,
    .expresses = " description model max_steps ",
    .file_name = ".claude/agents/%s.md",
    .traits = &traits,
};
