/* `levi help`, whose topics are made from the tables that the program itself runs on. */
#include "capabilities/tools.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/serve/openapi.h"
#include "core/base/text.h"
#include "panels/hud.h"

static void print_command(void *context, const char *group, const struct command *command)
{
    struct buf *heading = context;
    if (command_describes(command, group))
        return;
    if (!text_same(heading->data, group)) {
        output_format("\n## %s\n\n| Keys | Command | Id |\n|---|---|---|\n", group);
        buf_cut(heading, 0);
        buf_put(heading, group);
    }
    AUTO_BUF struct buf keys = {0};
    const char *names = command->keys;
    for (int key; (key = key_next(&names));) {
        buf_put(&keys, keys.length ? " `" : "`");
        key_spell(&keys, key);
        buf_char(&keys, '`');
    }
    output_format("| %s | %s | `%s` |\n", keys.length ? keys.data : "palette", command->title,
                  command->id);
}

static void print_keys(void)
{
    AUTO_BUF struct buf heading = {0};
    output_text(
        "# Keys\n\nMade by `levi help keys`. In text, printable keys type. `Ctrl+P` opens "
        "the palette,\nwhich runs any command by name. These are the defaults: config.yaml\n"
        "[remaps them](themes.md#keys) by id.\n");
    hud_each_command(print_command, &heading);
}

static void print_tools(void)
{
    output_text("# Tools\n\nMade by `levi help tools`. A `?` marks an optional argument.\n");
    struct tools tools = tools_built_in();
    VEC_EACH (tool, tools) {
        if (tool == tools.at || tool[-1].set != tool->set) {
            const cJSON *page = tools_page(tool->scope);
            if (page)
                output_format("\n## The %s (`%s`)\n", json_text(page, "title"), tool->scope);
            else
                output_format("\n## %s\n", tool_group(tool));
            output_text("\n| Tool | Arguments | Consequence | What it does |\n|---|---|---|---|\n");
        }
        AUTO_JSON cJSON *parameters = tool_parameters(tool);
        AUTO_BUF struct buf names = {0};
        JSON_EACH (property, json_get(parameters, "properties"))
            buf_format(&names, "%s`%s%s`", names.length ? " " : "", property->string,
                       json_find(json_get(parameters, "required"), property->string) ? "" : "?");
        output_format("| `%s` | %s | %s | %s |\n", tool->name, buf_text(&names),
                      consequence_names[tool_consequence(tool)], tool_description(tool));
    }
}

static void print_properties(const cJSON *schema, const char *prefix)
{
    JSON_EACH (property, json_get(schema, "properties")) {
        if (!json_text(property, "description"))
            continue;
        AUTO_BUF struct buf values = {0};
        json_join(&values, json_get(property, "enum"), ", ");
        output_format("| `%s%s` | %s | %s | %s |\n", prefix, property->string,
                      values.length ? values.data : json_text(property, "type"),
                      json_get(property, "x-authority") ? "yes" : "",
                      json_text(property, "description"));
        AUTO_FREE char *inner = xformat("%s%s[].", prefix, property->string);
        print_properties(json_get(property, "items"), inner);
    }
}

static void print_fields(void)
{
    output_text("# Fields\n\nMade by `levi help fields`. Only `type` and `name` are required.\n");
    for (const struct doctype *type = doctypes; type->name; type++) {
        output_format(
            "\n## `%s`\n\n%s\n\n| Field | Value | Authority | Meaning |\n|---|---|---|---|\n",
            type->name, json_text(doctype_schema(type), "description"));
        print_properties(doctype_schema(type), "");
    }
}

static void print_openapi(void)
{
    AUTO_JSON cJSON *description = openapi_description();
    output_json(description);
}

enum status command_help(const struct arguments *arguments)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } topics[] = {{"keys", print_keys},
                  {"tools", print_tools},
                  {"fields", print_fields},
                  {"openapi", print_openapi}};
    if (!arguments->count)
        return help_print(verbs);
    for (size_t i = 0; i < COUNT(topics); i++) {
        if (text_same(topics[i].name, arguments->words[0])) {
            topics[i].print();
            return STATUS_OK;
        }
    }
    struct error err;
    const struct verb *verb = verbs_find(arguments->words[0], &err);
    return verb ? help_print(verb)
                : output_error(STATUS_USAGE, "%s\nThe tables are keys, tools, fields and openapi.",
                               err.text);
}
