#include "panels/catalogue/binding.h"

#include "capabilities/tools.h"
#include "core/docs/schema.h"
#include "core/tools/functioncall.h"
#include "panels/catalogue/catalogue.h"
#include "tui/shell/dialog.h"

static const struct kind {
    const char *name, *meaning;
} kinds[] = {
    {"http", "a request to an address"},
    {"integration", "the same, with a named key"},
    {"command", "a program of yours; arguments come as JSON on stdin"},
    {"action", "what an automation can do, such as ask a persona"},
    {"adapter", "a built-in, renamed or with arguments fixed"},
    {"mcp-tool", "the same for a service's tool"},
    {"client", "the same for a page's tool"},
};

const char *binding_kind_for(const struct tool *tool)
{
    return !tool->set ? "mcp-tool" : tool->scope ? "client" : "adapter";
}

static const char *kind_of(struct doc *doc)
{
    return json_text(json_get(draft_body(doc), "executor"), "kind");
}

static struct shape make_shape(const char *kind)
{
    const cJSON *config = functioncall_config_schema(kind);
    cJSON *schema = json_copy(doctype_schema(functioncall_type));
    VEC(const char *) fields = {0};
    VEC_PUSH(fields, "name");
    VEC_PUSH(fields, "description");
    VEC_PUSH(fields, "executor/kind");
    if (config) {
        json_set(json_get(schema_property(schema, "executor"), "properties"), "config",
                 json_copy(config));
    } else {
        VEC_PUSH(fields, "executor/ref");
        VEC_PUSH(fields, "executor/config");
    }
    /* What it cannot do without comes before the contract, and the rest after. */
    for (int needed = 1; needed >= 0; needed--) {
        JSON_EACH (property, json_get(config, "properties"))
            if (!!json_find(json_get(config, "required"), property->string) == needed)
                VEC_PUSH(fields, xformat("executor/config/%s", property->string));
        if (needed) {
            VEC_PUSH(fields, "parameters");
            VEC_PUSH(fields, "consequence");
        }
    }
    VEC_PUSH(fields, NULL);
    return (struct shape){schema, fields.at};
}

struct shape binding_shape(struct doc *doc)
{
    static struct shape shapes[COUNT(kinds)];
    size_t at = 0;
    while (at + 1 < COUNT(kinds) && !text_same(kinds[at].name, kind_of(doc)))
        at++;
    if (!shapes[at].schema)
        shapes[at] = make_shape(kinds[at].name);
    return shapes[at];
}

/* Takes the executor, and gives it to the document; or with NULL, to a new one. */
static void bind_to(struct doc *doc, cJSON *executor)
{
    if (!doc) {
        AUTO_JSON cJSON *model = json_object();
        json_set(model, "executor", executor);
        stage_create_from(model, NULL);
    } else {
        catalogue_set(doc, "executor", executor);
    }
}

struct question {
    struct doc *doc;
    const char *kind;
};

static void tool_picked(void *context, const struct pick *pick)
{
    AUTO_FREE struct question *question = context;
    struct doc *doc = question->doc;
    if (!pick ||
        (doc && text_same(pick->label, json_text(json_get(draft_body(doc), "executor"), "ref"))))
        return;
    cJSON *executor = json_object();
    json_set_text(executor, "kind", question->kind);
    json_set_text(executor, "ref", pick->label);
    bind_to(doc, executor);
}

static void pick_tool(struct doc *doc, const char *kind)
{
    struct question *question = xmalloc(sizeof *question);
    *question = (struct question){doc, kind};
    bool served = text_same(kind, "mcp-tool");
    struct panel *picker = dialog_pick(&(struct picker_dialog){
        "It stands for", served ? "SERVICE.tool" : NULL, served, tool_picked, question});
    struct tools tools = tools_in(VIEW_DRAFTS);
    VEC_EACH (tool, tools)
        if ((tool->set || tool->doc->type == service_type) &&
            text_same(binding_kind_for(tool), kind))
            picker_add(picker, &(struct pick){tool->name, tool_description(tool)});
    if (doc)
        picker_select(picker, json_text_or(json_get(draft_body(doc), "executor"), "ref", ""));
}

/* Keeps the settings that the new kind has too, such as the url, where it accepts them. */
static bool carry_over(struct doc *doc, const char *kind)
{
    cJSON *executor = functioncall_blank(kind);
    if (functioncall_config_schema(kind_of(doc)))
        JSON_EACH (setting, json_get(json_get(draft_body(doc), "executor"), "config"))
            if (schema_property(functioncall_config_schema(kind), setting->string))
                json_set(json_get(executor, "config"), setting->string, json_copy(setting));
    return draft_set(doc, "executor", executor, BY_OPERATOR, NULL);
}

static void kind_picked(void *doc, const struct pick *pick)
{
    const char *kind = pick ? kinds[pick->value].name : NULL;
    if (!kind || (doc && text_same(kind, kind_of(doc))))
        return;
    if (!functioncall_config_schema(kind))
        pick_tool(doc, kind);
    else if (!doc || !carry_over(doc, kind))
        bind_to(doc, functioncall_blank(kind));
}

static void pick_kind(struct doc *doc)
{
    struct panel *picker =
        dialog_pick(&(struct picker_dialog){"What runs it", .done = kind_picked, .context = doc});
    for (size_t i = 0; i < COUNT(kinds); i++)
        picker_add(picker, &(struct pick){kinds[i].name, kinds[i].meaning, .value = (long)i});
    if (doc)
        picker_select(picker, kind_of(doc));
}

void binding_create(void)
{
    pick_kind(NULL);
}

bool binding_choose(struct doc *doc, const char *field)
{
    for (size_t i = 0; text_same(field, "executor/ref") && i < COUNT(kinds); i++)
        if (text_same(kinds[i].name, kind_of(doc)))
            pick_tool(doc, kinds[i].name);
    if (text_same(field, "executor/kind"))
        pick_kind(doc);
    return text_same(field, "executor/ref") || text_same(field, "executor/kind");
}

static char *take_word(const char **text)
{
    char *word = xstrndup(*text, strcspn(*text, " "));
    *text += strlen(word);
    *text += strspn(*text, " ");
    return word;
}

static bool add_argument(void *doc, const char *answer, struct error *err)
{
    if (!answer)
        return true;
    const char *rest = answer + strspn(answer, " ");
    AUTO_FREE char *name = take_word(&rest);
    bool optional = strchr(name, '?');
    name[strcspn(name, "?:")] = '\0';
    if (!*name)
        return fail(err, "start with the argument's name");
    const char *description = rest;
    AUTO_FREE char *type = take_word(&rest);
    AUTO_FREE char *spaced = xformat(" %s ", type);
    bool typed = *type && strstr(" string number integer boolean array object ", spaced);

    const cJSON *old = json_get(draft_body(doc), "parameters");
    cJSON *parameters = old ? json_copy(old) : json_parse("{\"type\": \"object\"}", NULL);
    cJSON *schema = json_set(json_object_at(parameters, "properties"), name, json_object());
    json_set_text(schema, "type", typed ? type : "string");
    description = typed ? rest : description;
    json_set_text(schema, "description", *description ? description : NULL);
    cJSON *required = json_array_at(parameters, "required");
    json_remove(required, json_find(required, name));
    if (!optional)
        json_push(required, json_string(name));
    if (!json_first(required))
        json_remove(parameters, required);
    return draft_set(doc, "parameters", parameters, BY_OPERATOR, err);
}

void binding_add_argument(struct panel *panel, int unused)
{
    dialog_prompt(&(struct prompt_dialog){
        "Add an argument",
        "Its name, with a ? after it if it is optional; its type, unless that is string; and what "
        "it is for.",
        .placeholder = "days? integer How far ahead to look.", add_argument, stage_document()});
}
