#include "capabilities/policy.h"

#include "capabilities/apps/app.h"
#include "capabilities/mcp/services.h"
#include "capabilities/scopes.h"
#include "core/apps/permission.h"
#include "core/base/text.h"
#include "core/chat/compile.h"

static void grant_one(struct policy *policy, const char *name, const char *toolbank)
{
    if (!name || !index_add(&policy->granted, name, policy->grants.count))
        return;
    VEC_PUSH(policy->grants, (struct grant){name, toolbank});
    policy->reaches_out = policy->reaches_out || !tools_find_built_in(name);
}

static void grant(struct policy *policy, const cJSON *names, const char *toolbank)
{
    JSON_EACH (name, names)
        grant_one(policy, name->valuestring, toolbank);
}

static bool is_app_alone(const struct caller *caller)
{
    return caller->app && !caller->persona && !caller->guest && !caller->only;
}

static void grant_toolbanks(struct policy *policy, const cJSON *body)
{
    JSON_EACH (name, json_get(body, "toolbanks")) {
        struct doc *bank = doc_find(toolbank_type, name->valuestring, NULL);
        if (bank)
            grant(policy, json_get(doc_authority(bank, policy->caller->view), "tools"), bank->name);
    }
}

static const char *holder_of(const struct policy *policy)
{
    return policy->caller->persona ? policy->caller->persona->name : caller_name(policy->caller);
}

static void mention_all(struct policy *policy, const cJSON *names)
{
    JSON_EACH (name, names)
        if (index_add(&policy->mentioned, name->valuestring, 0) && strchr(name->valuestring, '*'))
            VEC_PUSH(policy->patterns, name->valuestring);
}

static void mention(struct policy *policy, const cJSON *body)
{
    mention_all(policy, json_get(json_get(body, "capabilities"), "tools"));
    JSON_EACH (rule, json_get(body, "rules"))
        mention_all(policy, json_get(rule, "blocks"));
}

static bool is_in_force(const cJSON *rule, const struct doc *map, struct view view)
{
    return !json_true(rule, "off") &&
           !(map == view.off_map && text_same(json_text(rule, "id"), view.off_rule));
}

static void note_blocks(struct policy *policy, struct doc *map)
{
    struct view view = policy->caller->view;
    JSON_EACH (rule, json_get(doc_authority(map, view), "rules"))
        JSON_EACH (name, json_get(rule, "blocks"))
            if (is_in_force(rule, map, view))
                index_add(&policy->blocked, name->valuestring, 0);
}

struct policy policy_of(const struct caller *caller)
{
    struct policy policy = {caller, .pages = caller->sees_pages ? scopes_live() : json_array()};
    if (!caller_is_agent(caller))
        return policy;
    if (is_app_alone(caller)) {
        JSON_EACH (permission, app_permissions(caller->app))
            grant_one(&policy, permission_of("adapters", permission->valuestring), NULL);
        return policy;
    }
    policy.persona = caller->persona ? doc_authority(caller->persona, caller->view) : caller->guest;
    policy.maps = compile_active_maps(policy.persona, caller->view, policy.pages);
    if (caller->only) {
        grant(&policy, caller->only, NULL);
    } else {
        grant_toolbanks(&policy, policy.persona);
        grant_toolbanks(&policy, caller->persona ? caller->guest : NULL);
        grant(&policy, json_get(policy.persona, "functioncalls"), NULL);
    }
    mention(&policy, policy.persona);
    VEC_EACH (map, policy.maps) {
        mention(&policy, doc_authority(*map, caller->view));
        note_blocks(&policy, *map);
    }
    return policy;
}

void policy_free(struct policy *policy)
{
    cJSON_Delete(policy->pages);
    VEC_FREE(policy->maps);
    VEC_FREE(policy->grants);
    VEC_FREE(policy->patterns);
    index_free(&policy->granted);
    index_free(&policy->mentioned);
    index_free(&policy->blocked);
}

static ssize_t find_by_name(const struct index *names, const struct tool *tool)
{
    ssize_t at = index_find(names, tool->name);
    return at < 0 ? index_find(names, tool->wire_name) : at;
}

/* Its place among the grants, or -1. Unlike a restriction, a grant takes no pattern but FAMILY.*.
 */
static ssize_t find_grant(const struct policy *policy, const struct tool *tool)
{
    ssize_t at = find_by_name(&policy->granted, tool);
    if (at >= 0 || !policy->reaches_out ||
        (!tool->set && !(tool->doc && tool->doc->type->prefixes)))
        return at;
    AUTO_FREE char *all = permission_system(tool->name);
    at = index_find(&policy->granted, all);
    /* With a service called "web", "web.*" gives its tools and not ours. */
    return at >= 0 && tool->set && tools_service_of(policy->caller->view, all) ? -1 : at;
}

bool policy_grants(const struct policy *policy, const struct tool *tool)
{
    return find_grant(policy, tool) >= 0;
}

static bool is_mentioned(const struct policy *policy, const struct tool *tool)
{
    VEC_EACH (pattern, policy->patterns)
        if (tool_answers_to(tool, *pattern))
            return true;
    return find_by_name(&policy->mentioned, tool) >= 0;
}

const char *policy_toolbank(const struct policy *policy, const struct tool *tool)
{
    ssize_t at = find_grant(policy, tool);
    return at < 0 ? NULL : policy->grants.at[at].toolbank;
}

struct inquiry {
    const struct tool *tool;
    bool mentioned; /* if not, no list needs reading */
    /* It is called under a functioncall's name, which is the one that an allow list must have. */
    bool indirect;
};

static bool policy_passes(const cJSON *body, struct inquiry inquiry)
{
    const cJSON *capabilities = json_get(body, "capabilities");
    const char *mode = json_text_or(capabilities, "mode", "all");
    if (text_same(mode, "all") || (inquiry.indirect && text_same(mode, "allow")))
        return true;
    bool listed = inquiry.mentioned && tool_listed(inquiry.tool, json_get(capabilities, "tools"));
    return text_same(mode, listed ? "allow" : "deny");
}

static bool map_keeps(struct doc *map, struct view view, struct inquiry inquiry, struct error *err)
{
    const struct tool *tool = inquiry.tool;
    const cJSON *body = doc_authority(map, view);
    JSON_EACH (rule, inquiry.mentioned ? json_get(body, "rules") : NULL) {
        if (!tool_listed(tool, json_get(rule, "blocks")) || !is_in_force(rule, map, view))
            continue;
        const char *why = json_text(rule, "why");
        return fail(err, "%s is blocked by a rule of map \"%s\": never \"%s\"%s%s%s; do without it",
                    tool->name, map->name, json_text_or(rule, "text", ""), why ? " because \"" : "",
                    why ? why : "", why ? "\"" : "");
    }
    return policy_passes(body, inquiry) ||
           fail(err,
                "the policy of map \"%s\" does not allow %s; do without it, or ask the "
                "operator",
                map->name, tool->name);
}

bool policy_map_keeps(struct doc *map, struct view view, const struct tool *tool)
{
    return map_keeps(map, view, (struct inquiry){tool, .mentioned = true}, NULL);
}

static bool keeps(const struct policy *policy, const struct tool *tool, bool indirect,
                  struct error *err)
{
    /* An offer asks about every tool, and needs no rule's words. */
    if (!err && find_by_name(&policy->blocked, tool) >= 0)
        return false;
    struct inquiry inquiry = {tool, is_mentioned(policy, tool), indirect};
    if (!policy_passes(policy->persona, inquiry))
        return fail(err,
                    "the policy of persona \"%s\" does not allow %s; do without it, or ask "
                    "the operator",
                    holder_of(policy), tool->name);
    VEC_EACH (map, policy->maps)
        if (!map_keeps(*map, policy->caller->view, inquiry, err))
            return false;
    return true;
}

bool policy_keeps(const struct policy *policy, const struct tool *tool)
{
    return keeps(policy, tool, false, NULL);
}

static bool is_live(const struct policy *policy, const struct tool *tool, struct error *err)
{
    if (tool->scope && !json_find_by(policy->pages, "surface", tool->scope)) {
        const cJSON *page = err ? tools_page(tool->scope) : NULL;
        if (!policy->caller->sees_pages && scope_state(tool->scope) == SCOPE_LIVE)
            return fail(err, "%s belongs to the %s, and this turn runs without the panels' tools",
                        tool->name, json_text(page, "title"));
        return fail(err, "%s is live only while the %s is open; the operator opens it with %s",
                    tool->name, json_text(page, "title"), json_text(page, "opened_by"));
    }
    if (tool->doc && !tool->doc->approved) {
        AUTO_FREE char *command = doc_approval_command(tool->doc);
        return fail(err, "%s was imported, and is inert until the operator runs: %s", tool->name,
                    command);
    }
    return !tool->set || !tool->set->available ||
           tool->set->available(tool, policy->caller->view, err);
}

static bool is_given(const struct policy *policy, const struct tool *tool, struct error *err)
{
    const struct caller *caller = policy->caller;
    if (caller->app && !app_may(caller->app, "adapters", tool->name))
        return tools_unknown(tool->name, err);
    if (caller->app && !app_covers(app_permissions(caller->app), tool, err))
        return false;
    if (!caller_is_agent(caller) || is_app_alone(caller))
        return true;
    if (!policy->persona)
        return fail(err, "persona \"%s\" no longer exists", holder_of(policy));
    if (caller->only)
        return policy_grants(policy, tool) ||
               fail(err, "%s is not on offer for this; use one of those that are", tool->name);
    return tool->scope || policy_grants(policy, tool) ||
           (tool->set && tool->set->implied && tool->set->implied(policy->persona, caller->view)) ||
           fail(err, "%s is in none of the toolbanks of \"%s\"; ask the operator to bind one",
                tool->name, holder_of(policy));
}

static const struct tool *find_lent(const struct caller *caller, const char *name)
{
    for (size_t i = 0; caller->lent && i < caller->lent->count; i++)
        if (text_same(caller->lent->at[i].name, name))
            return &caller->lent->at[i];
    return NULL;
}

bool policy_allows(const struct policy *policy, const struct tool *tool, struct error *err)
{
    if (!tool->set && !tool->doc && find_lent(policy->caller, tool->name))
        return keeps(policy, tool, false, err);
    if (!is_given(policy, tool, err) || !is_live(policy, tool, err) ||
        !keeps(policy, tool, false, err))
        return false;
    const struct tool *target = tool_target(tool, err);
    return target ? is_live(policy, target, err) && keeps(policy, target, true, err)
                  : !tool_ref(tool);
}

bool policy_shows(const struct policy *policy, const char *name)
{
    struct doc *app = policy->caller->app;
    if (!app || app_may(app, "adapters", name))
        return true;
    if (text_same(strchr(name, '.'), ".*")) {
        AUTO_FREE char *stem = xformat("adapters:%.*s", (int)strlen(name) - 1, name);
        JSON_EACH (permission, app_permissions(app))
            if (text_starts(permission->valuestring, stem))
                return true;
    }
    const struct tool *tool = tools_find_in(policy->caller->view, name, NULL);
    return tool && app_may(app, "adapters", tool->name);
}

const struct tool *policy_find(const struct policy *policy, const char *name, struct error *err)
{
    struct view view = policy->caller->view;
    const struct doc *app = policy->caller->app;
    const struct tool *tool = tools_find_in(view, name, app ? NULL : err);
    if (app)
        tools_unknown(name, err);
    bool shown = policy_shows(policy, name);
    if (shown && tool && policy_allows(policy, tool, err))
        return tool;
    const struct tool *lent = find_lent(policy->caller, name);
    if (lent || !shown)
        return lent && policy_allows(policy, lent, err) ? lent : NULL;
    struct doc *service = tools_service_of(view, tool ? tool_ref(tool) : name);
    struct error why;
    if (service && !service_tools(service, view) &&
        service_state(service, view, &why) >= SERVICE_FAILED)
        error_set(err, "service \"%s\" has no tools now: %s", service->name, why.text);
    return NULL;
}

struct tools policy_candidates(const struct policy *policy)
{
    return policy->reaches_out || !caller_is_agent(policy->caller) ? tools_in(policy->caller->view)
                                                                   : tools_built_in();
}

size_t policy_count(const struct policy *policy)
{
    size_t count = 0;
    struct tools tools = policy_candidates(policy);
    VEC_EACH (tool, tools)
        count += policy_allows(policy, tool, NULL);
    return count;
}
