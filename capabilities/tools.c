#include "capabilities/tools.h"

#include <ctype.h>

#include "capabilities/functioncalls/kinds.h"
#include "capabilities/mcp/services.h"
#include "capabilities/toolsets.h"
#include "core/base/assets.h"
#include "core/base/index.h"
#include "core/base/text.h"
#include "core/docs/draft.h"
#include "core/docs/refs.h"
#include "core/loop/observers.h"
#include "core/store/db.h"

/* The longest name that every provider takes. */
enum { WIRE_LIMIT = 64, WIRE_STEM = WIRE_LIMIT - 9 };

struct registry {
    VEC(struct tool) tools;
    struct index names; /* both of each */
    unsigned long stamp;
};

static struct registry built_in, by_view[2];
static VEC(const char *) scopes;
static VEC(const struct toolset *) pages; /* one for each scope */
static unsigned long version;
static VEC(struct timer *) waiting;
static struct observers observers;

/* Call it once the registry has `name`. */
static char *wire_name_for(const struct registry *registry, const char *name)
{
    char *plain = isalpha((unsigned char)*name) ? xstrdup(name) : xformat("_%s", name);
    for (char *at = plain; *at; at++)
        if ((*at & 0x80) || (!isalnum((unsigned char)*at) && *at != '-'))
            *at = '_';
    /* A functioncall that is really called so may be still to come. */
    bool taken = !text_same(plain, name) &&
                 (index_find(&registry->names, plain) >= 0 ||
                  (registry != &built_in && doc_find(functioncall_type, plain, NULL)));
    if (strlen(plain) <= WIRE_LIMIT && !taken)
        return plain;
    AUTO_FREE char *stem = plain;
    return xformat("%.*s_%08x", WIRE_STEM, stem, (unsigned)text_hash(name, strlen(name)));
}

/* False if the name is taken. */
static bool add(struct registry *registry, const char *name, struct tool tool)
{
    tool.name = xstrdup(name);
    if (!index_add(&registry->names, tool.name, registry->tools.count)) {
        free(tool.name);
        return false;
    }
    tool.ref = tool.ref ? xstrdup(tool.ref) : NULL;
    tool.wire_name = wire_name_for(registry, name);
    if (!text_same(tool.wire_name, name))
        index_add(&registry->names, tool.wire_name, registry->tools.count);
    VEC_PUSH(registry->tools, tool);
    return true;
}

static const struct tool *look_up(const struct registry *registry, const char *name)
{
    ssize_t at = index_find(&registry->names, name);
    return at < 0 ? NULL : &registry->tools.at[at];
}

static bool bind_one(const struct toolset *set, const char *scope, const char *name,
                     struct error *err)
{
    const struct executor *executor = set->executors;
    while (executor->name && !text_same(executor->name, name))
        executor++;
    if (!executor->name)
        return fail(err, "tool \"%s\" is declared but has no executor", name);
    return add(&built_in, name, (struct tool){.scope = scope, .set = set, .executor = executor}) ||
           fail(err, "tool \"%s\" is declared twice", name);
}

bool tools_bind(const struct toolset *set, const char *heads, struct error *err)
{
    const char *scope = *heads ? heads : NULL;
    while (*(heads += strlen(heads) + 1))
        if (!bind_one(set, scope, heads, err))
            return false;
    for (const struct executor *executor = set->executors; executor->name; executor++) {
        const struct tool *tool = look_up(&built_in, executor->name);
        if (!tool || tool->executor != executor)
            return fail(err, "tool \"%s\" has an executor but is not declared", executor->name);
    }
    if (scope) {
        VEC_PUSH(scopes, scope);
        VEC_PUSH(pages, set);
    }
    return true;
}

static bool own_tool_exists(const char *name)
{
    return look_up(&built_in, name) || doc_find(functioncall_type, name, NULL);
}

static bool matches_any(const char *pattern)
{
    struct tools tools = tools_in(VIEW_DRAFTS);
    VEC_EACH (tool, tools)
        if (tool_answers_to(tool, pattern))
            return true;
    return false;
}

/* A service that has not been asked yet may have any tool. */
static bool tool_exists(const char *name)
{
    if (tools_find_in(VIEW_DRAFTS, name, NULL) || doc_find(functioncall_type, name, NULL))
        return true;
    struct doc *service = tools_service_of(VIEW_DRAFTS, name);
    bool all = text_same(strchr(name, '.'), ".*");
    return (service && (all || !service_tools(service, VIEW_DRAFTS))) ||
           (strchr(name, '*') && matches_any(name));
}

/* A functioncall may be given any name, so no pattern grants one. */
static bool means_a_family(const char *pattern)
{
    if (!text_same(strchr(pattern, '.'), ".*"))
        return false;
    AUTO_FREE char *family = xstrndup(pattern, strlen(pattern) - 2);
    return doc_find(service_type, family, NULL) || doc_find(app_type, family, NULL) ||
           refs_known(REFS_SYSTEM, pattern);
}

static void warn_of_patterns(const struct doctype *type, const cJSON *body, cJSON *warnings)
{
    const char *field = type == persona_type ? "functioncalls" : "tools";
    JSON_EACH (name, type == persona_type || type == toolbank_type ? json_get(body, field) : NULL) {
        const char *text = name->valuestring;
        if (!strchr(text, '*') || means_a_family(text) || !tool_exists(text))
            continue;
        AUTO_FREE char *warning =
            xformat("%s: \"%s\" gives nothing; name each tool, or a whole family such as time.*",
                    field, text);
        json_push(warnings, json_string(warning));
    }
}

static bool surface_exists(const char *name)
{
    return tools_page(name);
}

bool tools_load(struct error *err)
{
    AUTO_INDEX struct index bound = {0};
    for (const struct toolset *const *set = toolsets_all(); *set; set++) {
        const struct asset *seed = asset_find((*set)->seed);
        if (!(seed ? tools_bind(*set, seed->heads, err) : fail(err, "it is not built in")))
            return fail_in(err, "%s", (*set)->seed);
        index_add(&bound, (*set)->seed, 0);
    }
    for (const struct asset *asset = assets; asset->name; asset++)
        if (asset->heads && index_find(&bound, asset->name) < 0)
            return fail(err, "%s declares tools that have no executors", asset->name);
    refs_resolve_with("tool", tool_exists);
    refs_resolve_with(REFS_OWN_TOOL, own_tool_exists);
    refs_doubt_with(warn_of_patterns);
    refs_resolve_with("surface", surface_exists);
    toolsets_connect();
    return true;
}

struct tools tools_built_in(void)
{
    return (struct tools){built_in.tools.at, built_in.tools.count};
}

const struct tool *tools_find_built_in(const char *name)
{
    return look_up(&built_in, name);
}

static bool is_in_view(struct doc *doc, struct view view)
{
    return doc->revision || (view.drafts && draft_trusted(doc));
}

/* Reads no saved body, so that hundreds of functioncalls cost little until they are offered. */
static void add_functioncalls(struct registry *registry, struct view view)
{
    struct docs docs = docs_of(functioncall_type);
    if (!docs.count)
        return;
    AUTO_INDEX struct index places = {0};
    AUTO_FREE bool *known = xcalloc(docs.count, sizeof *known);
    AUTO_FREE char **refs = xcalloc(docs.count, sizeof *refs);
    for (size_t i = 0; i < docs.count; i++)
        index_add(&places, docs.at[i]->id, i);
    AUTO_QUERY struct query query =
        db_query("SELECT id, revision, refs.name FROM documents LEFT JOIN refs ON document = id"
                 " AND NOT EXISTS(SELECT 1 FROM refs WHERE document = id AND +kind = 'action')"
                 " WHERE type = 'functioncall'");
    while (db_row(&query)) {
        ssize_t at = index_find(&places, db_text(&query, 0));
        if (at >= 0 && docs.at[at]->revision == db_int(&query, 1)) {
            known[at] = !view.drafts || !draft_changed(docs.at[at]);
            xreplace(&refs[at], text_filled(db_text(&query, 2)));
        }
    }
    for (size_t i = 0; i < docs.count; i++) {
        struct doc *doc = docs.at[i];
        if (!known[i])
            xreplace(&refs[i], json_text(json_get(doc_authority(doc, view), "executor"), "ref"));
        if (is_in_view(doc, view))
            add(registry, doc->name,
                (struct tool){.doc = doc, .executor = &functioncall_executor, refs[i], view});
        free(refs[i]);
    }
}

static void add_actions(struct registry *registry, struct view view)
{
    struct docs apps = docs_of(app_type);
    VEC_EACH (app, apps) {
        JSON_EACH (action, json_get(doc_authority(*app, view), "actions")) {
            AUTO_FREE char *name = xformat("%s.%s", (*app)->name, json_text(action, "name"));
            char *ref = cJSON_GetStringValue(json_get(json_get(action, "executor"), "ref"));
            add(registry, name,
                (struct tool){.doc = *app, .executor = &functioncall_executor, ref, view, action});
        }
    }
}

static void fill(struct registry *registry, struct view view)
{
    VEC_EACH (tool, built_in.tools)
        add(registry, tool->name, *tool);
    add_functioncalls(registry, view);
    struct docs services = docs_of(service_type);
    VEC_EACH (doc, services) {
        JSON_EACH (listed, is_in_view(*doc, view) ? service_tools(*doc, view) : NULL) {
            AUTO_FREE char *name = xformat("%s.%s", (*doc)->name, json_text(listed, "name"));
            add(registry, name,
                (struct tool){.doc = *doc, .executor = &service_executor, NULL, view, listed});
        }
    }
    add_actions(registry, view);
}

unsigned long tools_stamp(void)
{
    return version + docs_version_of(functioncall_type) + docs_version_of(service_type) +
           docs_version_of(app_type);
}

static const struct registry *registry_for(struct view view)
{
    struct registry *registry = &by_view[view.drafts];
    unsigned long stamp = 1 + tools_stamp();
    if (registry->stamp == stamp)
        return registry;
    VEC_EACH (tool, registry->tools) {
        free(tool->name);
        free(tool->wire_name);
        free(tool->ref);
    }
    index_free(&registry->names);
    registry->tools.count = 0;
    registry->stamp = stamp;
    fill(registry, (struct view){view.drafts});
    return registry;
}

struct tools tools_in(struct view view)
{
    const struct registry *registry = registry_for(view);
    return (struct tools){registry->tools.at, registry->tools.count};
}

const struct tool *tools_find_in(struct view view, const char *name, struct error *err)
{
    const struct tool *found = look_up(&built_in, name);
    found = found ? found : look_up(registry_for(view), name);
    if (found || !err)
        return found;
    struct nearest nearest = {.word = name};
    VEC_EACH (tool, registry_for(view)->tools)
        text_consider(&nearest, tool->name);
    if (nearest.best)
        error_set(err, "there is no tool \"%s\"; did you mean \"%s\"?", name, nearest.best);
    else
        tools_unknown(name, err);
    return NULL;
}

bool tools_unknown(const char *name, struct error *err)
{
    return fail(err, "there is no tool \"%.64s\"; use one of those on offer", name);
}

struct doc *tools_service_of(struct view view, const char *name)
{
    if (!name || !strchr(name, '.') || own_tool_exists(name))
        return NULL;
    AUTO_FREE char *prefix = xstrndup(name, strcspn(name, "."));
    struct doc *service = doc_find(service_type, prefix, NULL);
    return service && is_in_view(service, view) ? service : NULL;
}

struct scopes tools_scopes(void)
{
    return (struct scopes){scopes.at, scopes.count};
}

const cJSON *tools_page(const char *scope)
{
    for (size_t i = 0; i < scopes.count; i++)
        if (text_same(scopes.at[i], scope))
            return asset_json(pages.at[i]->seed);
    return NULL;
}

void tools_changed(void)
{
    version++;
    VEC_EACH (timer, waiting)
        timer_start(*timer, 0, (*timer)->fire, (*timer)->context);
    waiting.count = 0;
    observers_tell(&observers);
}

void tools_observe(loop_fn *changed, void *context)
{
    observers_add(&observers, changed, context);
}

unsigned long tools_version(void)
{
    return version;
}

void tools_await(struct timer *timer, loop_fn *fire, void *context)
{
    tools_cancel_wait(timer);
    timer->fire = fire;
    timer->context = context;
    VEC_PUSH(waiting, timer);
}

void tools_cancel_wait(struct timer *timer)
{
    timer_stop(timer);
    VEC_DROP(waiting, timer);
}
