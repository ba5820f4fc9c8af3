#include "capabilities/policy.h"

#include "capabilities/scopes.h"
#include "core/base/text.h"
#include "core/chat/compile.h"

struct policy policy_of(const struct caller *caller)
{
    struct policy policy = {caller, .pages = caller->sees_pages ? scopes_live() : json_array()};
    if (caller->persona) {
        policy.persona = doc_authority(caller->persona, caller->view);
        policy.maps = compile_active_maps(policy.persona, caller->view, policy.pages);
    }
    return policy;
}

void policy_free(struct policy *policy)
{
    cJSON_Delete(policy->pages);
    VEC_FREE(policy->maps);
}

static bool policy_passes(const cJSON *body, const struct tool *tool)
{
    const cJSON *capabilities = json_get(body, "capabilities");
    const char *mode = json_text_or(capabilities, "mode", "all");
    bool listed = tool_listed(tool, json_get(capabilities, "tools"));
    return text_same(mode, "all") || text_same(mode, listed ? "allow" : "deny");
}

const char *policy_toolbank(const struct policy *policy, const struct tool *tool)
{
    JSON_EACH (name, json_get(policy->persona, "toolbanks")) {
        struct doc *bank = doc_find(toolbank_type, name->valuestring, NULL);
        if (bank && tool_listed(tool, json_get(doc_authority(bank, policy->caller->view), "tools")))
            return bank->name;
    }
    return NULL;
}

bool policy_map_keeps(struct doc *map, struct view view, const struct tool *tool, struct error *err)
{
    const cJSON *body = doc_authority(map, view);
    JSON_EACH (rule, json_get(body, "rules")) {
        if (!tool_listed(tool, json_get(rule, "blocks")) || json_true(rule, "off") ||
            (map == view.off_map && text_same(json_text(rule, "id"), view.off_rule)))
            continue;
        const char *why = json_text(rule, "why");
        return fail(err, "%s is blocked by a rule of map \"%s\": never \"%s\"%s%s%s; do without it",
                    tool->name, map->name, json_text_or(rule, "text", ""), why ? " because \"" : "",
                    why ? why : "", why ? "\"" : "");
    }
    return policy_passes(body, tool) ||
           fail(err,
                "the policy of map \"%s\" does not allow %s; do without it, or ask the "
                "operator",
                map->name, tool->name);
}

bool policy_keeps(const struct policy *policy, const struct tool *tool, struct error *err)
{
    const struct caller *caller = policy->caller;
    if (!policy_passes(policy->persona, tool))
        return fail(err,
                    "the policy of persona \"%s\" does not allow %s; do without it, or ask "
                    "the operator",
                    caller->persona->name, tool->name);
    VEC_EACH (map, policy->maps)
        if (!policy_map_keeps(*map, caller->view, tool, err))
            return false;
    return true;
}

bool policy_allows(const struct policy *policy, const struct tool *tool, struct error *err)
{
    const struct caller *caller = policy->caller;
    if (tool->scope && !json_find_by(policy->pages, "surface", tool->scope)) {
        const cJSON *page = err ? tools_page(tool->scope) : NULL;
        return fail(err, "%s is live only while the %s is open; the operator opens it with %s",
                    tool->name, json_text(page, "title"), json_text(page, "opened_by"));
    }
    if (!caller->persona)
        return true;
    if (!policy->persona)
        return fail(err, "persona \"%s\" no longer exists", caller->persona->name);
    if (!tool->scope && !policy_toolbank(policy, tool) &&
        !tool_listed(tool, json_get(policy->persona, "functioncalls")))
        return fail(err, "%s is in none of the toolbanks of \"%s\"; ask the operator to bind one",
                    tool->name, caller->persona->name);
    return policy_keeps(policy, tool, err);
}

size_t policy_count(const struct policy *policy)
{
    size_t count = 0;
    struct tools tools = tools_all();
    VEC_EACH (tool, tools)
        count += policy_allows(policy, tool, NULL);
    return count;
}
