/* opencode's agents. V2 is written for one that came as V2, and otherwise V1, which both load. */
#include "core/base/text.h"
#include "core/formats/foreign/agent.h"
#include "core/formats/restriction.h"

static const struct tool_word words[] = {
    {"read", "read_file"},
    {"glob", "list_files"},
    {"grep", "search_files"},
    {"edit", "write_file edit_file"},
    {"bash", "run_shell"},
    {"webfetch", "web.fetch"},
    {"websearch", "WebSearch"},
    {"todowrite", "TodoWrite"},
    {"task", "Task"},
    {"shell", "run_shell"},
    {"subagent", "Task"},
    {"list", "list_files"},
    {"write", "write_file edit_file"},
    {"patch", "write_file edit_file"},
    {0},
};

static const struct agent_number numbers[] = {
    {"temperature", "temperature", "request"},
    {"temperature", "temperature"},
    {"top_p", "top_p", "request"},
    {"top_p", "top_p"},
    {"max_steps", "steps"},
    {"max_steps", "maxSteps"},
    {0},
};

static bool marked(const cJSON *keys)
{
    return format_among(" primary subagent all ", json_text(keys, "mode")) ||
           agent_has_key(keys, " permission permissions maxSteps steps ") ||
           cJSON_IsObject(json_get(keys, "tools"));
}

/* provider/id#variant */
static char *model_in(const char *model)
{
    const char *id = strchr(model, '/') ? strchr(model, '/') + 1 : model;
    return xstrndup(id, strcspn(id, "#"));
}

static char *model_out(const cJSON *persona, const char *model)
{
    const char *provider = json_text_or(persona, "provider", "auto");
    return format_among(" auto echo ", provider) ? NULL : xformat("%s/%s", provider, model);
}

static void add_rule(cJSON *rules, const char *action, const char *effect)
{
    if (cJSON_IsObject(rules)) {
        json_set_text(rules, action, effect);
        return;
    }
    cJSON *rule = json_push(rules, json_object());
    json_set_text(rule, "action",
                  text_same(action, "bash")   ? "shell"
                  : text_same(action, "task") ? "subagent"
                                              : action);
    json_set_text(rule, "resource", "*");
    json_set_text(rule, "effect", effect);
}

static void restrict_tools(struct outlet *outlet, cJSON *keys)
{
    bool v2 = cJSON_IsArray(json_get(outlet->extras, "permissions")) ||
              agent_has_key(keys, " request disabled ");
    bool allows = restriction_allows_only(outlet->policy);
    cJSON *rules = v2 ? json_array_at(keys, "permissions") : json_object_at(keys, "permission");
    AUTO_JSON cJSON *list = agent_tools_write(outlet, words, "_");
    if (allows)
        add_rule(rules, "*", "deny");
    JSON_EACH (word, list)
        add_rule(rules, word->valuestring, allows ? "allow" : "deny");
}

static const struct agent_traits traits = {
    .homes = {"/.opencode/agents/", "/.opencode/agent/", "/opencode/agents/", "/opencode/agent/"},
    .numbers = numbers,
    .named_by_path = true,
    .model_in = model_in,
    .model_out = model_out,
    .words = words,
    .marked = marked,
    .restrict_tools = restrict_tools,
};

const struct format opencode_agent_format = {
    "opencode-agent",
    agent_fits,
    agent_read,
    agent_write,
    .expresses = " description model temperature top_p max_steps ",
    .file_name = ".opencode/agents/%s.md",
    .traits = &traits,
};
