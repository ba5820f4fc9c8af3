/* config_overview: all that a model must know to write a valid document at the first try. */
#include "capabilities/apps/app.h"
#include "capabilities/config/config_tools.h"
#include "capabilities/config/limits.h"
#include "capabilities/config/minds.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/skills/layers.h"
#include "core/skills/local.h"

static void list_documents(cJSON *rows, const struct doctype *type, struct doc *app)
{
    struct docs docs = docs_of(type);
    VEC_EACH (doc, docs) {
        const cJSON *saved = doc_saved(*doc);
        if (!saved || !app_sees(app, type, (*doc)->name))
            continue;
        cJSON *row = json_push(rows, json_object());
        json_set_text(row, "name", (*doc)->name);
        json_set_text(row, "description", json_text(saved, "description"));
        json_set(row, "tools", json_copy(json_get(saved, "tools")));
        if (!app)
            proposal_warn(*doc, row);
    }
}

static void list_built_ins(cJSON *result, struct doc *app)
{
    cJSON *names = json_array_at(result, "builtin_tools");
    struct tools tools = tools_built_in();
    VEC_EACH (tool, tools)
        if (!tool->scope && (!app || app_may(app, "adapters", tool->name)) &&
            (!tool->set->available || tool->set->available(tool, VIEW_SAVED, NULL)))
            json_push(names, json_string(tool->name));
    json_set(result, "grantable_builtins", app ? NULL : json_copy(config_limits()->grantable));
}

static void list_skills(cJSON *rows)
{
    AUTO_SKILLS struct skills skills = skills_list(VIEW_SAVED);
    VEC_EACH (skill, skills) {
        if (skill->off)
            continue;
        cJSON *row = json_push(rows, json_object());
        json_set_text(row, "name", skill->name);
        json_set_text(row, "layer", layer_names[skill->layer]);
        /* A built-in's would repeat the names of its tools. */
        if (skill->layer != LAYER_BUILT_IN)
            json_set_text(row, "description", json_text(skill->body, "description"));
    }
    const struct local_skills *project = local_skills_of(NULL);
    VEC_EACH (skill, project->skills) {
        if (!project->trusted || !skill->problem)
            continue;
        cJSON *row = json_push(rows, json_object());
        json_set_text(row, "name", skill->name);
        json_set_text(row, "invalid", skill->problem);
    }
}

/* Such as "all|allow|deny", "[text]" or "{mode: all|allow|deny, tools: [text]}". */
static void put_shape(struct buf *out, const cJSON *schema)
{
    const char *type = json_text_or(schema, "type", "string");
    if (json_get(schema, "enum")) {
        AUTO_BUF struct buf values = {0};
        json_join(&values, json_get(schema, "enum"), "|");
        buf_put(out, buf_text(&values));
    } else if (json_get(schema, "items")) {
        buf_char(out, '[');
        put_shape(out, json_get(schema, "items"));
        buf_char(out, ']');
    } else if (json_get(schema, "properties")) {
        JSON_EACH (property, json_get(schema, "properties")) {
            bool first = property == json_first(json_get(schema, "properties"));
            buf_format(out, "%s%s: ", first ? "{" : ", ", property->string);
            put_shape(out, property);
        }
        buf_char(out, '}');
    } else {
        buf_put(out, json_text_or(schema, "x-ref", text_same(type, "string") ? "text" : type));
    }
}

static void list_fields(cJSON *fields, const struct doctype *type)
{
    JSON_EACH (property, json_get(doctype_schema(type), "properties")) {
        const char *name = property->string;
        if (text_same(name, "type") || text_same(name, "extras") || text_same(name, "key_command"))
            continue;
        AUTO_BUF struct buf line = {0};
        put_shape(&line, property);
        buf_format(&line, ". %s", json_text_or(property, "description", ""));
        json_set_text(fields, name, line.data);
    }
}

bool config_overview(struct call *call, struct error *err)
{
    cJSON *result = call->result;
    struct doc *app = call->caller->app;
    list_documents(json_array_at(result, "agents"), persona_type, app);
    json_set(result, "profiles", app_sees(app, provider_type, NULL) ? minds_all() : json_array());
    list_documents(json_array_at(result, "maps"), map_type, app);
    list_documents(json_array_at(result, "toolbanks"), toolbank_type, app);
    list_documents(json_array_at(result, "functioncalls"), functioncall_type, app);
    list_documents(json_array_at(result, "services"), service_type, app);
    list_built_ins(result, app);
    cJSON *skills = json_array_at(result, "skills");
    if (app_sees(app, skill_type, NULL))
        list_skills(skills);
    list_fields(json_object_at(result, "agent_fields"), persona_type);
    if (config_limits()->profiles)
        list_fields(json_object_at(result, "profile_fields"), provider_type);
    json_set_text(result, "note",
                  "Only name is required. An agent's functioncalls may name built-in tools, "
                  "functioncalls, and a service's tools as SERVICE.tool or SERVICE.*. A save "
                  "replaces the whole document, so read an existing one first.");
    return true;
}
