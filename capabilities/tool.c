#include "capabilities/tool.h"

#include "capabilities/mcp/services.h"
#include "capabilities/tools.h"
#include "core/base/assets.h"
#include "core/base/text.h"

const char *const consequence_names[] = {"routine", "consequential", "grave"};

static bool is_from(const struct tool *tool, const struct doctype *type)
{
    return tool->doc && tool->doc->type == type;
}

/* A functioncall, or an app's action, which is written and run as one. */
static bool is_bound(const struct tool *tool)
{
    return is_from(tool, functioncall_type) || is_from(tool, app_type);
}

const cJSON *tool_declaration(const struct tool *tool)
{
    if (is_from(tool, service_type) && !json_get(tool->declaration, "description"))
        service_describe(tool->doc, tool->view);
    if (tool->declaration)
        return tool->declaration;
    if (tool->doc)
        return doc_authority(tool->doc, tool->view);
    AUTO_FREE char *name = xformat("tools/%s", tool->name);
    return asset_json(name);
}

static const cJSON *binding_of(const struct tool *tool)
{
    return is_bound(tool) ? json_get(tool_declaration(tool), "executor") : NULL;
}

const char *tool_ref(const struct tool *tool)
{
    return tool->ref;
}

const struct tool *tool_target(const struct tool *tool, struct error *err)
{
    const char *ref = tool_ref(tool);
    const struct tool *target = ref ? tools_find_in(tool->view, ref, NULL) : NULL;
    if (target && !is_bound(target))
        return target;
    if (ref)
        error_set(err, "%s stands for \"%s\", which is not there now; do without it", tool->name,
                  ref);
    return NULL;
}

const cJSON *tool_pinned(const struct tool *tool)
{
    return tool_ref(tool) ? json_get(binding_of(tool), "config") : NULL;
}

const char *tool_description(const struct tool *tool)
{
    const char *own = json_text(tool_declaration(tool), "description");
    const struct tool *target = own ? NULL : tool_target(tool, NULL);
    return own ? own : target ? tool_description(target) : "";
}

enum consequence tool_consequence(const struct tool *tool)
{
    if (is_from(tool, service_type)) {
        const cJSON *routine = json_get(doc_authority(tool->doc, tool->view), "routine");
        bool marked = json_find(routine, "*") || json_find(routine, tool->name) ||
                      json_find(routine, json_text(tool->declaration, "name"));
        return marked ? ROUTINE : CONSEQUENTIAL;
    }
    const cJSON *declaration = tool_declaration(tool);
    const struct tool *target = tool_target(tool, NULL);
    enum consequence inherited = target ? tool_consequence(target) : CONSEQUENTIAL;
    for (enum consequence own = ROUTINE; own <= GRAVE; own++)
        if (text_same(consequence_names[own], json_text(declaration, "consequence")))
            /* Another name never makes a built-in lighter. */
            return target && target->set ? MAX(own, inherited) : own;
    return inherited;
}

cJSON *tool_parameters(const struct tool *tool)
{
    const cJSON *own = json_get(tool_declaration(tool), "parameters");
    const struct tool *target = own ? NULL : tool_target(tool, NULL);
    cJSON *schema = own ? json_copy(own) : target ? tool_parameters(target) : json_object();
    JSON_EACH (pinned, target ? tool_pinned(tool) : NULL) {
        cJSON *required = json_get(schema, "required"), *known = json_get(schema, "properties");
        json_remove(required, json_find(required, pinned->string));
        json_remove(known, json_get(known, pinned->string));
    }
    /* Providers refuse a tool without these. */
    if (!json_get(schema, "type"))
        json_set_text(schema, "type", "object");
    json_object_at(schema, "properties");
    return schema;
}

const char *tool_group(const struct tool *tool)
{
    if (tool->set)
        return json_text(asset_json(tool->set->seed), "title");
    return tool->doc && tool->doc->type->prefixes ? tool->doc->name : "Functioncalls";
}

bool tool_answers_to(const struct tool *tool, const char *name)
{
    const char *star = name ? strchr(name, '*') : NULL;
    if (!star || star[1])
        return text_same(tool->name, name) || text_same(tool->wire_name, name);
    size_t stem = (size_t)(star - name);
    return !strncmp(tool->name, name, stem) || !strncmp(tool->wire_name, name, stem);
}

bool tool_listed(const struct tool *tool, const cJSON *names)
{
    JSON_EACH (name, names)
        if (tool_answers_to(tool, cJSON_GetStringValue(name)))
            return true;
    return false;
}

struct tool *tool_copy(const struct tool *tool)
{
    struct tool *copy = xmalloc(sizeof *copy);
    *copy = *tool;
    copy->name = xstrdup(tool->name);
    copy->wire_name = xstrdup(tool->wire_name);
    copy->ref = tool->ref ? xstrdup(tool->ref) : NULL;
    copy->declaration = json_copy(tool_declaration(tool));
    return copy;
}

void tool_free(struct tool *copy)
{
    if (!copy)
        return;
    free(copy->name);
    free(copy->wire_name);
    free(copy->ref);
    cJSON_Delete((cJSON *)copy->declaration);
    free(copy);
}
