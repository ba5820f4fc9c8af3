#include "cli/serve/documents_write.h"

#include "capabilities/apps/app.h"
#include "capabilities/config/widening.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/docs/refs.h"
#include "core/docs/save.h"
#include "core/formats/restriction.h"
#include "core/formats/yaml.h"

static bool is_named(const char *kind, const char *name)
{
    struct users users = refs_users(kind, name, VIEW_SAVED);
    free(users.at);
    return users.count;
}

/* Before any other check, whose message could tell whether the thing exists. */
static bool check_names(struct doc *app, const struct doctype *type, const cJSON *saved,
                        const cJSON *body, struct error *err)
{
    AUTO_REFS struct refs refs = refs_in(type, body);
    VEC_EACH (ref, refs) {
        const struct doctype *needed = ref_needs(ref);
        const char *name = ref_name(ref);
        if (saved && refs_names(type, saved, ref->kind, name))
            continue;
        if (needed ? !app_sees(app, needed, name) || !doc_find(needed, name, NULL)
                   : type == functioncall_type && text_same(ref->kind, "tool") &&
                         !app_may(app, "adapters", name))
            return fail(err, "%s: there is no %s \"%.128s\", or this app was not granted it",
                        ref->field, ref->kind, name);
    }
    return true;
}

/* A list may name a tool that is not there, and would then grant whatever took that name. */
static bool check_tool_name(const char *name, struct error *err)
{
    AUTO_FREE char *wire_name = xstrdup(name);
    for (char *dot = wire_name; (dot = strchr(dot, '.'));)
        *dot = '_';
    return !(is_named("tool", name) || is_named("tool", wire_name) ||
             tools_service_of(VIEW_SAVED, name) || tools_find_in(VIEW_SAVED, name, NULL)) ||
           fail(err, "name: only the operator can give a tool this name");
}

/* An inert or deleted map still has its blocks, but no longer loads on its screens. */
static bool check_map(struct doc *map, const cJSON *body, struct error *err)
{
    const cJSON *saved = doc_saved(map);
    JSON_EACH (rule, json_get(saved, "rules"))
        if (json_true(rule, "locked") &&
            !json_equal(rule, json_find_by(json_get(body, "rules"), "id", json_text(rule, "id"))))
            return fail(err, "rule \"%s\" is locked", json_text(rule, "id"));
    const cJSON *surfaces = json_get(saved, "surfaces");
    if (map->approved && json_first(surfaces) && !json_equal(surfaces, json_get(body, "surfaces")))
        return fail(err, "surfaces: only the operator can move a map that is bound to a screen");
    return !body || !restriction_widens(saved, body) ||
           fail(err, "only the operator can let a map allow more tools");
}

static bool check_toolbank(struct doc *bank, const cJSON *body, struct error *err)
{
    JSON_EACH (tool, is_named("toolbank", bank->name) ? json_get(body, "tools") : NULL)
        if (!json_find(json_get(doc_saved(bank), "tools"), tool->valuestring))
            return fail(err, "tools: only the operator can add to a toolbank that is in use");
    return true;
}

/* Without it, every persona on `auto` would send its words to the next provider. */
static bool check_spare(const struct doc *doc, struct error *err)
{
    if (doc->type != provider_type)
        return true;
    AUTO_ROUTE struct route route = route_of_provider("auto");
    return !route.endpoint || !text_same(route.endpoint->name, doc->name) ||
           fail(err, "only the operator can take away the provider that `auto` stands for");
}

/* The first field whose change may allow more, or NULL. */
static char *widened_field(const struct doctype *type, const cJSON *saved, const cJSON *body)
{
    AUTO_JSON cJSON *baseline = widening_baseline(type, saved, body);
    AUTO_BUF struct buf diff = {0};
    if (baseline)
        widening_diff(&diff, type, baseline, body, !saved);
    const char *field = diff.length ? diff.data + strlen("@@ ") : NULL;
    return field ? xstrndup(field, strcspn(field, "\n")) : NULL;
}

static bool check_authority(const struct doctype *type, struct doc *doc, const cJSON *body,
                            const char *widened, struct error *err)
{
    /* An export hands these to another program, to which they may be hooks or servers. */
    if (!json_equal(json_get(doc ? doc_saved(doc) : NULL, "extras"), json_get(body, "extras")))
        return fail(err, "extras: only an import or the operator can set these");
    if (!doc && type == functioncall_type)
        return check_tool_name(json_text(body, "name"), err);
    if (doc && type == map_type)
        return check_map(doc, body, err);
    if (doc && type == toolbank_type)
        return check_toolbank(doc, body, err);
    /* Without the fields that need approval, an app and a watch can do nothing. */
    if (!widened || type == app_type || type == watch_type)
        return true;
    AUTO_JSON cJSON *to_approve = doctype_to_approve(type, body);
    if (doc && to_approve)
        return check_spare(doc, err);
    return fail(err, "%s: only the operator can make this change, since it may allow more",
                widened);
}

/* What a change is judged against. Stopping allows nothing, so it is no change of authority. */
static cJSON *baseline_for(const cJSON *saved, const cJSON *body)
{
    cJSON *baseline = json_copy(saved);
    if (baseline && json_true(body, "stopped"))
        json_set_bool(baseline, "stopped", true);
    return baseline;
}

static bool keeps_approval(struct doc *doc, const cJSON *baseline, const cJSON *body, bool widened)
{
    AUTO_JSON cJSON *before = doctype_to_approve(doc->type, baseline);
    AUTO_JSON cJSON *after = doctype_to_approve(doc->type, body);
    /* check_map has found that a map allows no more, which widening_diff cannot always tell. */
    return doc->approved && json_equal(before, after) && (!widened || doc->type == map_type);
}

int documents_write(struct doc *app, const struct doctype *type, struct doc *doc, cJSON *body,
                    struct error *err)
{
    const cJSON *saved = doc ? doc_saved(doc) : NULL;
    if (!yaml_holds(body, err))
        return 400;
    if (type->complete)
        type->complete(body);
    if (!check_names(app, type, saved, body, err) || !doctype_accept(type, body, NULL, err) ||
        !save_check_references(type, body, err))
        return 400;
    if (json_equal(saved, body))
        return 0;
    AUTO_JSON cJSON *baseline = baseline_for(saved, body);
    AUTO_FREE char *widened = widened_field(type, baseline, body);
    if (!check_authority(type, doc, body, widened, err))
        return 403;
    char id[ID_SIZE];
    id_new(id);
    AUTO_FREE char *author = xformat("app %s", app->name);
    save_body(type, doc ? doc->id : id, body, author,
              doc && keeps_approval(doc, baseline, body, widened));
    return 0;
}

int documents_delete(struct doc *doc, struct error *err)
{
    if (!check_spare(doc, err) || (doc->type == map_type && !check_map(doc, NULL, err)))
        return 403;
    if (save_deletion(doc, err))
        return 0;
    /* Its users may be in collections that the app was not granted. */
    char *users = strstr(err->text, " is used by ");
    if (!users)
        return 503;
    users[strlen(" is used")] = '\0';
    return 409;
}
