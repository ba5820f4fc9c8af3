#include "capabilities/apps/checks.h"

#include "capabilities/apps/app.h"
#include "capabilities/tools.h"
#include "core/apps/permission.h"
#include "core/base/text.h"
#include "core/docs/refs.h"
#include "core/store/db.h"

/* Longer than any save takes to report, and short enough that `levi doctor` does not repeat it. */
enum { JUST_SAVED_MS = 5000 };

static bool check_app(const cJSON *body, const cJSON **where, struct error *err)
{
    const char *name = json_text(body, "name");
    if (!json_get(body, "actions"))
        return true;
    *where = json_get(body, "name");
    AUTO_FREE char *all = xformat("%s.*", name);
    if (refs_known(REFS_SYSTEM, all) || doc_find(service_type, name, NULL))
        return fail(err, "name: other tools are already called %s; choose another", all);
    JSON_EACH (action, json_get(body, "actions")) {
        AUTO_FREE char *tool = xformat("%s.%s", name, json_text(action, "name"));
        *where = action;
        if (refs_known(REFS_OWN_TOOL, tool))
            return fail(err, "actions: a functioncall is already called \"%s\"", tool);
    }
    return true;
}

static const cJSON *actions_of(const char *name)
{
    struct doc *app = doc_find(app_type, name, NULL);
    return app ? json_get(doc_saved(app), "actions") : NULL;
}

static bool check_service(const cJSON *body, const cJSON **where, struct error *err)
{
    const char *name = json_text(body, "name");
    *where = json_get(body, "name");
    return !actions_of(name) ||
           fail(err, "name: the actions of app \"%s\" are called %s.*; choose another", name, name);
}

static bool check_functioncall(const cJSON *body, const cJSON **where, struct error *err)
{
    const char *name = json_text(body, "name"), *dot = strchr(name, '.');
    AUTO_FREE char *app = dot ? xstrndup(name, (size_t)(dot - name)) : NULL;
    *where = json_get(body, "name");
    return !app || !json_find_by(actions_of(app), "name", dot + 1) ||
           fail(err, "name: an action of app \"%s\" has it; choose another", app);
}

static bool is_usable(const struct tool *tool, const char *name, const cJSON *permissions,
                      struct error *err)
{
    if (!text_same(tool->name, name))
        return fail(err,
                    "%s is only how models spell a tool, and grants nothing; write its name with "
                    "the dot",
                    name);
    if (tool->scope)
        return fail(err, "%s is live only on a page of the HUD, which no app sees", name);
    return app_covers(permissions, tool, err);
}

static void warn_of_tools(const cJSON *body, cJSON *warnings)
{
    const cJSON *permissions = json_get(body, "permissions");
    JSON_EACH (permission, permissions) {
        const char *name = permission_of("adapters", permission->valuestring);
        const struct tool *tool = name ? tools_find_in(VIEW_DRAFTS, name, NULL) : NULL;
        struct error doubt;
        if (tool && !is_usable(tool, name, permissions, &doubt)) {
            error_prefix(&doubt, "permissions");
            json_push(warnings, json_string(doubt.text));
        }
    }
}

/* Whether its latest save, a moment ago, gave it a name that the app was granted before. */
static bool just_took_name(const struct doc *doc, const struct doc *app)
{
    return db_run("SELECT 1 FROM revisions new WHERE document = ?1 AND revision = ?2 AND time > ?3"
                  " AND rowid > (SELECT max(rowid) FROM revisions WHERE document = ?4)"
                  " AND NOT EXISTS (SELECT 1 FROM revisions WHERE document = ?1"
                  " AND revision = ?2 - 1 AND json_extract(body, '$.name') = ?5)",
                  DB_TEXT(doc->id), DB_INT(doc->revision), DB_INT(loop_wall() - JUST_SAVED_MS),
                  DB_TEXT(app->id), DB_TEXT(doc->name));
}

static void warn_of_heirs(const struct doctype *type, const char *name, cJSON *warnings)
{
    const struct doc *doc = doc_find(type, name, NULL);
    struct users users = refs_users(type->name, name, VIEW_SAVED);
    VEC_EACH (user, users) {
        if ((*user)->type != app_type || *user == doc ||
            (doc && doc->revision && !just_took_name(doc, *user)))
            continue;
        AUTO_FREE char *warning = xformat(
            "name: app \"%s\" was granted this name earlier, and so may use it", (*user)->name);
        json_push(warnings, json_string(warning));
    }
    VEC_FREE(users);
}

static void warn(const struct doctype *type, const cJSON *body, cJSON *warnings)
{
    if (type == app_type)
        warn_of_tools(body, warnings);
    if (type == persona_type || text_same(type->known_as, "tool"))
        warn_of_heirs(type, json_text_or(body, "name", ""), warnings);
}

static bool is_granted(const char *functioncall)
{
    return db_run("SELECT 1 FROM refs JOIN documents ON id = document"
                  " WHERE kind = 'tool' AND refs.name = ? AND type = 'app'",
                  DB_TEXT(functioncall));
}

static bool is_system(const char *name)
{
    if (!text_same(strchr(name, '.'), ".*"))
        return false;
    struct tools tools = tools_built_in();
    VEC_EACH (tool, tools) {
        AUTO_FREE char *system = permission_system(tool->name);
        if (text_same(system, name))
            return true;
    }
    return false;
}

void app_checks_connect(void)
{
    doctype_add_check(app_type, check_app);
    doctype_add_check(service_type, check_service);
    doctype_add_check(functioncall_type, check_functioncall);
    refs_resolve_with(REFS_GRANTED, is_granted);
    refs_resolve_with(REFS_SYSTEM, is_system);
    refs_doubt_with(warn);
}
