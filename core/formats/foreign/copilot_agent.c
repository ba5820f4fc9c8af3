/* GitHub Copilot's custom agents, and the chat modes that came before them. */
#include "core/base/text.h"
#include "core/formats/foreign/agent.h"
#include "core/formats/foreign/front.h"
#include "core/formats/restriction.h"

enum { LONGEST_PROMPT = 30000 };

static const struct tool_word words[] = {
    {"read", "read_file"},
    {"search", "list_files search_files"},
    {"edit", "write_file edit_file"},
    {"execute", "run_shell"},
    {"web", "WebFetch WebSearch"},
    {"todo", "TodoWrite"},
    {"agent", "Task"},
    {"read/readFile", "read_file"},
    {"search/fileSearch", "list_files"},
    {"search/textSearch", "search_files"},
    {"edit/createFile", "write_file"},
    {"edit/editFiles", "edit_file"},
    {"execute/runInTerminal", "run_shell"},
    {"web/fetch", "WebFetch"},
    {"editFiles", "edit_file"},
    {"runCommands", "run_shell"},
    {"runInTerminal", "run_shell"},
    {"shell", "run_shell"},
    {"bash", "run_shell"},
    {"fetch", "WebFetch"},
    {0},
};

static bool marked(const cJSON *keys)
{
    AUTO_JSON cJSON *tools = front_list(json_get(keys, "tools"));
    JSON_EACH (tool, tools) {
        const char *word = cJSON_IsString(tool) ? tool->valuestring : "";
        if ((strchr(word, '/') && !strchr(word, '(')) ||
            agent_among(" codebase editFiles runCommands githubRepo usages execute ", word))
            return true;
    }
    return agent_has_key(keys, " handoffs mcp-servers infer ") ||
           agent_among(" vscode github-copilot ", json_text(keys, "target"));
}

static char *model_in(const char *model)
{
    return xstrdup(model);
}

static char *model_out(const cJSON *persona, const char *model)
{
    (void)persona;
    return xstrdup(model);
}

/* It has no list of denied tools. */
static void restrict_tools(struct outlet *outlet, cJSON *keys)
{
    if (restriction_allows_only(outlet->policy))
        json_set(keys, "tools", agent_tools_write(outlet, words, "/"));
}

static const struct dialect dialect = {&copilot_agent_format,  words,
                                       .marked = marked,       .model_in = model_in,
                                       .model_out = model_out, .restrict_tools = restrict_tools};

static enum fit fits(const char *path, const char *text)
{
    return agent_fits(&dialect, path, text);
}

static bool read_agent(struct intake *intake, struct error *err)
{
    return agent_read(&dialect, intake, err);
}

static void write_agent(struct outlet *outlet)
{
    agent_write(&dialect, outlet);
    if (text_characters(outlet->prompt) > LONGEST_PROMPT)
        format_note(outlet->notes, "the prompt is longer than the %d characters that GitHub takes",
                    LONGEST_PROMPT);
}

const struct format copilot_agent_format = {"copilot-agent",
                                            fits,
                                            read_agent,
                                            write_agent,
                                            .expresses = " description model ",
                                            .file_name = ".github/agents/%s.agent.md"};
