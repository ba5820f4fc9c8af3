/* GitHub Copilot's custom agents, and the chat modes that came before them. */
#include "core/base/text.h"
#include "core/formats/foreign/agent.h"
#include "core/formats/foreign/front.h"
#include "core/formats/restriction.h"

static const struct tool_word words[] = {
    {"read", "read_file"},
    {"search", "list_files search_files"},
    {"edit", "write_file edit_file"},
    {"execute", "run_shell"},
    {"web", "web.fetch WebSearch"},
    {"todo", "TodoWrite"},
    {"agent", "Task"},
    {"read/readFile", "read_file"},
    {"search/fileSearch", "list_files"},
    {"search/textSearch", "search_files"},
    {"edit/createFile", "write_file"},
    {"edit/editFiles", "edit_file"},
    {"execute/runInTerminal", "run_shell"},
    {"web/fetch", "web.fetch"},
    {"editFiles", "edit_file"},
    {"runCommands", "run_shell"},
    {"runInTerminal", "run_shell"},
    {"shell", "run_shell"},
    {"bash", "run_shell"},
    {"fetch", "web.fetch"},
    {0},
};

static bool marked(const cJSON *keys)
{
    AUTO_JSON cJSON *tools = front_list(json_get(keys, "tools"));
    JSON_EACH (tool, tools) {
        const char *word = cJSON_IsString(tool) ? tool->valuestring : "";
        if ((strchr(word, '/') && !strchr(word, '(')) ||
            format_among(" codebase editFiles runCommands githubRepo usages execute ", word))
            return true;
    }
    return agent_has_key(keys, " handoffs mcp-servers infer ") ||
           format_among(" vscode github-copilot ", json_text(keys, "target"));
}

/* It has no list of denied tools. */
static void restrict_tools(struct outlet *outlet, cJSON *keys)
{
    if (restriction_allows_only(outlet->policy))
        json_set(keys, "tools", agent_tools_write(outlet, words, "/"));
}

static const struct agent_traits traits = {
    .homes = {"/.github/agents/", "/.github/chatmodes/", "/.copilot/agents/"},
    .endings = {".agent.md", ".chatmode.md"},
    .longest_prompt = 30000,
    .words = words,
    .marked = marked,
    .restrict_tools = restrict_tools,
};

const struct format copilot_agent_format = {
    "copilot-agent",
    agent_fits,
    agent_read,
    agent_write,
    .expresses = " description model ",
    .file_name = ".github/agents/%s.agent.md",
    .traits = &traits,
};
