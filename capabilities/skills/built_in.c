/* The built-in skills: a guide to each set of tools, written from its declarations. */
#include "capabilities/skills/skills.h"
#include "capabilities/tools.h"
#include "core/base/assets.h"
#include "core/base/text.h"

static void add_tool(cJSON *skill, struct buf *body, const struct tool *tool)
{
    static const char *const terms[] = {
        [ROUTINE] = "",
        [CONSEQUENTIAL] = " It waits for the operator's yes.",
        [GRAVE] = " It needs the operator's authenticator code.",
    };
    AUTO_FREE char *description = text_trimmed(tool_description(tool));
    buf_format(body, "- `%s`: %s%s\n", tool->wire_name, description, terms[tool_consequence(tool)]);

    AUTO_JSON cJSON *parameters = tool_parameters(tool);
    AUTO_FREE char *path = xformat("references/%s.json", tool->wire_name);
    AUTO_FREE char *text = json_pretty(parameters);
    cJSON *file = json_push(json_array_at(skill, "files"), json_object());
    json_set_text(file, "path", path);
    json_set_text(file, "text", text);
}

/* Returns the end of the set that starts at `first`. */
static const struct tool *add_set(cJSON *skills, const struct tool *first, const struct tool *end)
{
    const cJSON *seed = asset_json(first->set->seed);
    AUTO_FREE char *name = strstr(first->set->seed, "/tabs/")
                               ? xformat(BUILT_IN_PREFIX "%s-tab", strchr(first->scope, ':') + 1)
                               : xformat(BUILT_IN_PREFIX "%s", strrchr(first->set->seed, '/') + 1);
    cJSON *skill = json_push(skills, json_object());
    json_set_text(skill, "type", skill_type->name);
    json_set_text(skill, "name", name);
    json_set_text(skill, "description", "");
    json_set_text(skill, "body", "");

    AUTO_BUF struct buf body = {0};
    AUTO_BUF struct buf names = {0};
    buf_format(&body, "# Tools: %s\n\n", tool_group(first));
    if (first->scope)
        buf_format(&body, "These are live only while that page is open: %s.\n\n%s\n",
                   json_text_or(seed, "opened_by", ""), json_text_or(seed, "briefing", ""));
    const struct tool *tool = first;
    for (; tool < end && tool->set == first->set; tool++) {
        add_tool(skill, &body, tool);
        buf_join(&names, ", ", tool->wire_name);
    }
    buf_put(&body, "\nThe parameters of each are in references/. This skill grants no tool: call "
                   "only those that you are offered.\n");
    AUTO_FREE char *description =
        xformat("How to use these tools (%s): %s.", tool_group(first), names.data);
    json_set_text(skill, "description", description);
    json_set_text(skill, "body", body.data);
    return tool;
}

const cJSON *skills_built_in(void)
{
    static cJSON *skills;
    if (skills)
        return skills;
    skills = json_array();
    struct tools tools = tools_built_in();
    for (const struct tool *tool = tools.at; tool < tools.at + tools.count;)
        tool = add_set(skills, tool, tools.at + tools.count);
    return skills;
}
