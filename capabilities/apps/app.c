#include "capabilities/apps/app.h"

#include "capabilities/tool.h"
#include "core/apps/permission.h"
#include "core/base/index.h"
#include "core/base/text.h"

bool app_stands(const struct doc *app)
{
    return app && app->revision && app->approved;
}

const cJSON *app_permissions(struct doc *app)
{
    return app_stands(app) ? json_get(doc_saved(app), "permissions") : NULL;
}

static bool may_reach(const cJSON *permissions, const char *collection, bool to_write)
{
    const struct doctype *type = collection ? doctype_find(collection, NULL) : NULL;
    JSON_EACH (permission, type ? permissions : NULL) {
        const char *rest = permission_of("db", permission->valuestring);
        bool writes = false;
        if (rest && permission_collection(rest, &writes, NULL) == type && (writes || !to_write))
            return true;
    }
    return false;
}

/* Every tool is asked about for one app in a row, so the last app's permissions are indexed. */
static bool has(struct doc *app, const char *kind, const char *name)
{
    static struct index permissions;
    static const struct doc *indexed;
    static unsigned long version;
    if (indexed != app || version != app->version) {
        index_free(&permissions);
        JSON_EACH (permission, app_permissions(app))
            index_add(&permissions, permission->valuestring, 0);
        indexed = app;
        version = app->version;
    }
    AUTO_FREE char *wanted = xformat("%s:%s", kind, name);
    return index_find(&permissions, wanted) >= 0;
}

/* A functioncall may be given any name, so only that very name grants one. */
static bool has_system_of(struct doc *app, const char *tool)
{
    AUTO_FREE char *all = permission_system(tool);
    return all && has(app, "adapters", all) && !doc_find(functioncall_type, tool, NULL);
}

bool app_may(struct doc *app, const char *kind, const char *name)
{
    if (text_same(kind, "db"))
        return may_reach(app_permissions(app), name, false);
    return name && app_stands(app) &&
           (has(app, kind, name) || (text_same(kind, "adapters") && has_system_of(app, name)));
}

bool app_may_write(struct doc *app, const char *collection)
{
    return may_reach(app_permissions(app), collection, true);
}

struct doc *app_persona(struct doc *app, const char *name)
{
    struct doc *persona =
        app_may(app, "personas", name) ? doc_find(persona_type, name, NULL) : NULL;
    return persona && persona->revision ? persona : NULL;
}

bool app_sees(struct doc *app, const struct doctype *type, const char *name)
{
    return !app || app_may(app, "db", type->name) ||
           (type == persona_type && app_may(app, "personas", name)) ||
           (type == functioncall_type && app_may(app, "adapters", name));
}

bool app_covers(const cJSON *permissions, const struct tool *tool, struct error *err)
{
    AUTO_BUF struct buf lacking = {0};
    JSON_EACH (collection, tool->set ? json_get(tool_declaration(tool), "tells_of") : NULL)
        if (!may_reach(permissions, collection->valuestring, false))
            buf_format(&lacking, "%sdb:%s:read", lacking.length ? ", " : "",
                       collection->valuestring);
    return !lacking.length || fail(err, "%s tells of other documents, so the app also needs %s",
                                   tool->name, lacking.data);
}

struct caller app_caller(struct doc *app)
{
    return (struct caller){.app = app, .view.app = app, .consent = CONSENT_ASK};
}
