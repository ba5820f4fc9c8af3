/* The Tools tab: the functioncalls, then the tools that are built in or that services have. */
#include "capabilities/tools.h"
#include "panels/catalogue/binding.h"
#include "panels/catalogue/tabs.h"
#include "panels/catalogue/tester.h"
#include "panels/common/marks.h"

static const struct tool *tool_of(struct entry entry)
{
    return tools_find_in(VIEW_DRAFTS,
                         entry.doc ? entry.doc->name : json_text_or(entry.body, "name", ""), NULL);
}

/* The pages' tools come last, since most cannot be called from this one. */
static cJSON *given(void)
{
    cJSON *rows = json_array();
    struct tools tools = tools_in(VIEW_DRAFTS);
    for (int of_pages = 0; of_pages < 2; of_pages++) {
        VEC_EACH (tool, tools) {
            if (!!tool->scope != of_pages || (tool->doc && tool->doc->type == functioncall_type))
                continue;
            cJSON *row = json_push(rows, json_object());
            json_set_text(row, "name", tool->name);
            json_set_text(row, "description", tool_description(tool));
        }
    }
    return rows;
}

static const char *origin(const cJSON *row)
{
    const struct tool *tool = tool_of((struct entry){NULL, row});
    return tool->set ? "levi" : tool->doc->name;
}

/* A line for each, where the schema itself would take several. */
static void put_arguments(struct buf *out, const cJSON *parameters)
{
    const cJSON *named = json_get(parameters, "properties");
    JSON_EACH (property, cJSON_IsObject(named) ? named : NULL) {
        const char *description = json_text(property, "description");
        buf_join(out, "\n", property->string);
        buf_put(out, json_find(json_get(parameters, "required"), property->string) ? "*" : "");
        if (json_text(property, "type"))
            buf_format(out, " (%s)", json_text(property, "type"));
        if (description)
            buf_format(out, " %s", description);
    }
}

static cJSON *detail(const cJSON *row)
{
    AUTO_JSON cJSON *parameters = tool_parameters(tool_of((struct entry){NULL, row}));
    AUTO_BUF struct buf arguments = {0};
    put_arguments(&arguments, parameters);
    cJSON *shown = json_object();
    json_set_text(shown, "description", json_text(row, "description"));
    json_set_text(shown, "arguments", arguments.length ? arguments.data : "none");
    return shown;
}

static cJSON *copy(const cJSON *row)
{
    const struct tool *tool = tool_of((struct entry){NULL, row});
    AUTO_FREE char *name = xformat("my_%.60s", tool->wire_name);
    cJSON *model = json_object(), *executor = json_object_at(model, "executor");
    json_set_text(model, "name", name);
    json_set_text(executor, "kind", binding_kind_for(tool));
    json_set_text(executor, "ref", tool->name);
    return model;
}

static void status(struct styled *out, struct entry entry)
{
    const struct tool *tool = tool_of(entry);
    enum consequence consequence = tool ? tool_consequence(tool) : ROUTINE;
    if (consequence != ROUTINE)
        styled_put(out, consequence == GRAVE ? STYLE_DANGER : STYLE_MUTED,
                   consequence == GRAVE ? "grave" : "holds");
}

static void summary(struct styled *out, struct entry entry)
{
    static const char *const meanings[] = {
        [ROUTINE] = "Routine: it runs at once",
        [CONSEQUENTIAL] = "Consequential: it holds for your yes",
        [GRAVE] = "Grave: it needs your authenticator's code",
    };
    const struct tool *tool = tool_of(entry);
    struct error problem;
    if (!tool || stage_unconfirmed(entry.doc))
        return;
    if (tool_ref(tool) && !tool_target(tool, &problem))
        styled_format(out, STYLE_WARNING, "! %.*s.\n", (int)strcspn(problem.text, ";"),
                      problem.text);
    else if (tool->scope)
        styled_format(out, STYLE_MUTED, "%s, while the %s is open.\n",
                      meanings[tool_consequence(tool)], tool_group(tool));
    else
        styled_format(out, STYLE_MUTED, "%s.\n", meanings[tool_consequence(tool)]);
}

/* What applies while the field is empty. */
static void fallback(struct buf *out, struct doc *doc, const char *field)
{
    const struct tool *tool = tool_of((struct entry){doc});
    if (tool && text_same(field, "consequence"))
        buf_format(out, "(%s)", consequence_names[tool_consequence(tool)]);
    if (tool && tool_ref(tool) &&
        (text_same(field, "description") || text_same(field, "parameters")))
        buf_format(out, "(as %s)", tool_ref(tool));
}

static void test(struct panel *panel, int unused)
{
    struct entry entry = catalogue_entry(panel);
    AUTO_FREE char *name = xstrdup(entry.doc ? entry.doc->name : json_text(entry.body, "name"));
    shell_close(shell_find(&tester_panel));
    shell_open(&tester_panel, name, true);
}

static const char *add_hint(struct panel *panel)
{
    return stage_document() && !((struct form *)panel->state)->idle ? "argument" : NULL;
}

static const struct command commands[] = {
    {"tools.test", "t", "Test this tool", test, "test", .why_not = catalogue_untrusted},
    {"tools.argument", "a", "Add an argument", binding_add_argument, .hint_now = add_hint,
     .why_not = catalogue_unconfirmed},
    {0},
};

struct catalogue tools_tab = {
    CATALOGUE("tools", "Tools", &functioncall_type),
    .stage.dial.shape = binding_shape,
    .stage.dial.choose = binding_choose,
    .stage.dial.fallback = fallback,
    .commands = commands,
    .create = binding_create,
    .given = given,
    .given_version = tools_stamp,
    .origin = origin,
    .copy = copy,
    .detail = detail,
    .status = status,
    .summary = summary,
};
