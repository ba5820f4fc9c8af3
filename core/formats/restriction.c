#include "core/formats/restriction.h"

#include "core/base/text.h"
#include "core/chat/compile.h"

static bool has_mode(const cJSON *policy, const char *mode)
{
    return text_same(json_text(policy, "mode"), mode);
}

cJSON *restriction_new(bool allows)
{
    cJSON *policy = json_object();
    json_set_text(policy, "mode", allows ? "allow" : "deny");
    json_set(policy, "tools", json_array());
    return policy;
}

bool restriction_allows_only(const cJSON *policy)
{
    return has_mode(policy, "allow");
}

bool restriction_passes(const cJSON *policy, const char *tool)
{
    AUTO_FREE char *all = xformat("%.*s.*", (int)strcspn(tool, "."), tool);
    const cJSON *tools = json_get(policy, "tools");
    bool listed = json_find(tools, tool) || (strchr(tool, '.') && json_find(tools, all));
    return has_mode(policy, "allow") ? listed : !(listed && has_mode(policy, "deny"));
}

/* One list cannot say "all of a service's tools but these", so such a SERVICE.* must go. */
static bool denies_some(const cJSON *policy, const char *tool)
{
    size_t length = strcspn(tool, ".");
    JSON_EACH (name, has_mode(policy, "deny") && text_same(tool + length, ".*")
                         ? json_get(policy, "tools")
                         : NULL)
        if (!strncmp(name->valuestring, tool, length + 1))
            return true;
    return false;
}

cJSON *restriction_both(const cJSON *a, const cJSON *b)
{
    bool allows = has_mode(a, "allow") || has_mode(b, "allow");
    cJSON *both = restriction_new(allows);
    cJSON *tools = json_array_at(both, "tools");
    const cJSON *sides[] = {a, b};
    for (size_t i = 0; i < COUNT(sides); i++) {
        JSON_EACH (name, json_get(sides[i], "tools")) {
            const char *tool = name->valuestring;
            if ((restriction_passes(a, tool) && restriction_passes(b, tool)) == allows &&
                !json_find(tools, tool) &&
                !(allows && (denies_some(a, tool) || denies_some(b, tool))))
                json_push(tools, json_string(tool));
        }
    }
    if (allows || json_first(tools))
        return both;
    cJSON_Delete(both);
    return NULL;
}

static bool agree_on(const cJSON *tools, const cJSON *a, const cJSON *b)
{
    JSON_EACH (tool, tools)
        if (restriction_passes(a, tool->valuestring) != restriction_passes(b, tool->valuestring))
            return false;
    return true;
}

bool restriction_same(const cJSON *a, const cJSON *b)
{
    return has_mode(a, "allow") == has_mode(b, "allow") && agree_on(json_get(a, "tools"), a, b) &&
           agree_on(json_get(b, "tools"), a, b);
}

void restriction_narrow(cJSON **policy, const cJSON *by)
{
    AUTO_JSON cJSON *before = *policy;
    *policy = restriction_both(before, by);
}

static void add_own(cJSON **policy, const cJSON *body)
{
    restriction_narrow(policy, json_get(body, "capabilities"));
    JSON_EACH (rule, json_get(body, "rules")) {
        if (!json_get(rule, "blocks") || json_true(rule, "off"))
            continue;
        AUTO_JSON cJSON *blocked = restriction_new(false);
        json_set(blocked, "tools", json_copy(json_get(rule, "blocks")));
        restriction_narrow(policy, blocked);
    }
}

cJSON *restriction_of(const cJSON *body)
{
    cJSON *policy = NULL;
    add_own(&policy, body);
    struct users maps = compile_active_maps(body, VIEW_SAVED, NULL);
    VEC_EACH (map, maps)
        add_own(&policy, doc_saved(*map));
    VEC_FREE(maps);
    return policy;
}

bool restriction_widens(const cJSON *old, const cJSON *body)
{
    AUTO_JSON cJSON *asked = restriction_of(body);
    AUTO_JSON cJSON *before = restriction_of(old);
    AUTO_JSON cJSON *both = restriction_both(asked, before);
    return !restriction_same(asked, both);
}
