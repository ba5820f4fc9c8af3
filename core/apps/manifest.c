#include "core/apps/manifest.h"

#include "core/apps/permission.h"
#include "core/base/text.h"
#include "core/docs/patch.h"
#include "core/formats/yaml.h"
#include "core/tools/functioncall.h"

/* The body is not yet checked, and what a sketch borrows is already in its standard form. */
static cJSON *open_actions(const cJSON *body)
{
    cJSON *actions = json_get(body, "actions");
    return cJSON_IsArray(actions) && !sketch_borrows(actions) ? actions : NULL;
}

void manifest_type_yaml(cJSON *tree)
{
    AUTO_JSON cJSON *actions = cJSON_DetachItemViaPointer(tree, open_actions(tree));
    yaml_type(tree, doctype_schema(app_type));
    JSON_EACH (action, actions)
        if (cJSON_IsObject(action))
            functioncall_type_yaml(action);
    if (actions)
        json_set(tree, "actions", actions);
    actions = NULL;
}

void manifest_complete(cJSON *body)
{
    JSON_EACH (action, open_actions(body))
        if (cJSON_IsObject(action) && !sketch_borrows(action))
            functioncall_complete(action);
}

static bool check_action(const cJSON *action, struct error *err)
{
    if (strchr(json_text(action, "name"), '*'))
        return fail(err, "name: * stands for all of them; choose another");
    AUTO_JSON cJSON *functioncall = json_copy(action);
    json_set_text(functioncall, "type", functioncall_type->name);
    /* Its own may be a built-in's too, since the app's name goes before it. */
    json_set_text(functioncall, "name", "action");
    return doctype_accept(functioncall_type, functioncall, NULL, err);
}

bool manifest_check(const cJSON *body, const cJSON **where, struct error *err)
{
    JSON_EACH (permission, json_get(body, "permissions")) {
        *where = permission;
        if (!permission_check(permission->valuestring, err))
            return fail_in(err, "permissions");
    }
    *where = json_get(body, "name");
    if (json_get(body, "actions") && strchr(json_text(body, "name"), '.'))
        return fail(err, "name: its actions are called NAME.action, so it cannot have a dot");
    JSON_EACH (action, open_actions(body)) {
        *where = action;
        if (!sketch_borrows(action) && !check_action(action, err))
            return fail_in(err, "action \"%s\"", json_text(action, "name"));
    }
    return true;
}
