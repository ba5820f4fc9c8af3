#include "core/formats/foreign/agent_tools.h"

#include <strings.h>

#include "core/base/text.h"
#include "core/docs/refs.h"
#include "core/formats/foreign/front.h"
#include "core/formats/restriction.h"
#include "core/projects/glob.h"

#define MCP_PREFIX "mcp__"
#define SERVICE_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

static const char *const allow_keys[] = {"tools", "allowedTools", "allowed-tools", NULL};
static const char *const deny_keys[] = {"disallowedTools", "disallowed-tools", "disallowed_tools",
                                        NULL};
static const char *const rule_keys[] = {"permission", "permissions", NULL};

struct reading {
    const struct tool_word *words;
    cJSON *policy;
    cJSON *notes;
};

static bool is_among(const char *const *names, const char *key)
{
    while (*names && strcasecmp(*names, key) != 0)
        names++;
    return *names;
}

const struct tool_word *agent_tools_find(const struct tool_word *words, const char *word)
{
    while (words->word && strcasecmp(words->word, word) != 0)
        words++;
    return words->word ? words : NULL;
}

static cJSON *names_in(const char *spaced)
{
    AUTO_JSON cJSON *text = json_string(spaced);
    return front_list(text);
}

static void set_listed(cJSON *list, const char *name, bool listed)
{
    cJSON *found = json_find(list, name);
    if (listed && !found)
        json_push(list, json_string(name));
    else if (!listed)
        json_remove(list, found);
}

static void set_covered(cJSON *list, const char *covers, bool listed)
{
    AUTO_JSON cJSON *names = names_in(covers);
    JSON_EACH (name, names)
        set_listed(list, name->valuestring, listed);
}

static bool is_everything(const char *pattern)
{
    return *pattern && !pattern[strspn(pattern, "*")];
}

/* The gate takes no wildcard but SERVICE.*, so denying by one leaves only the tools known to pass.
 */
static void turn_to_allow_list(cJSON **policy, const struct tool_word *words)
{
    AUTO_JSON cJSON *known = restriction_new(true);
    for (; words->word; words++)
        set_covered(json_get(known, "tools"), words->covers, true);
    if (!restriction_allows_only(*policy))
        restriction_narrow(policy, known);
}

/* mcp__server__tool is our server.tool, and mcp__server is all of its tools. */
static char *in_our_words(const char *word)
{
    if (!text_starts(word, MCP_PREFIX) || strchr(word, '('))
        return xstrdup(word);
    const char *server = word + strlen(MCP_PREFIX), *end = strstr(server, "__");
    return end ? xformat("%.*s.%s", (int)(end - server), server, end + 2) : xformat("%s.*", server);
}

/* The length of the SERVICE in SERVICE.tool, or 0. */
static size_t service_length(const char *tool)
{
    size_t length = strspn(tool, SERVICE_LETTERS);
    return tool[length] == '.' && tool[length + 1] && !strpbrk(tool, "/(,") ? length : 0;
}

/* A tool's name is no path, so its slashes must not stop a wildcard. */
static char *without_slashes(const char *name)
{
    char *flat = xstrdup(name);
    for (char *slash = flat; (slash = strchr(slash, '/'));)
        *slash = '\n';
    return flat;
}

static bool matches(const char *pattern, const char *name)
{
    AUTO_FREE char *flat_pattern = without_slashes(pattern);
    AUTO_FREE char *flat_name = without_slashes(name);
    return glob_match(flat_pattern, flat_name);
}

/* Lets what `given` names pass, or stops it, whatever earlier rules said. */
static void apply(cJSON **policy, const struct tool_word *words, const char *given, bool passes)
{
    AUTO_FREE char *word = in_our_words(given);
    if (is_everything(word)) {
        cJSON_Delete(*policy);
        *policy = restriction_new(!passes);
        return;
    }
    bool service = service_length(word) && text_same(word + service_length(word), ".*");
    bool wild = strpbrk(word, "*?") && !strchr(word, '(') && !service;
    if (wild && !passes)
        turn_to_allow_list(policy, words);
    cJSON *tools = json_get(*policy, "tools");
    bool listed = passes == restriction_allows_only(*policy);
    for (const struct tool_word *row = words; wild && !passes && row->word; row++)
        if (matches(word, row->word))
            set_covered(tools, row->covers, false);
    for (cJSON *tool = passes || listed ? NULL : tools->child, *next; tool; tool = next) {
        next = tool->next;
        if (matches(word, tool->valuestring) || matches(tool->valuestring, word) ||
            (wild && strpbrk(tool->valuestring, "*?")))
            json_remove(tools, tool);
    }
    const struct tool_word *row = agent_tools_find(words, word);
    if (row)
        set_covered(tools, row->covers, listed);
    else if (*word && !strpbrk(word, "\n\t"))
        set_listed(tools, word, listed);
}

static void give_up(struct reading *reading, const char *key)
{
    AUTO_JSON cJSON *nothing = restriction_new(true);
    restriction_narrow(&reading->policy, nothing);
    format_note(reading->notes, "\"%s\" could not be understood, so no tool is allowed", key);
}

static void note_whole(const struct reading *reading, const char *word)
{
    format_note(reading->notes,
                "\"%s\" is limited by a pattern or by asking first, which a policy cannot say, so "
                "all of it counts as denied",
                word);
}

static void read_list(struct reading *reading, const cJSON *value, bool allows)
{
    AUTO_JSON cJSON *list = front_list(value);
    AUTO_JSON cJSON *policy = restriction_new(allows);
    bool understood = cJSON_IsArray(value) || cJSON_IsString(value) || cJSON_IsNull(value);
    JSON_EACH (item, list) {
        const char *word = cJSON_IsString(item) ? item->valuestring : "";
        AUTO_FREE char *tool = xstrndup(word, strcspn(word, "("));
        understood = understood && cJSON_IsString(item);
        if (strchr(word, '(') && !(allows && json_find(list, tool)))
            note_whole(reading, tool);
        apply(&policy, reading->words, allows ? word : tool, allows);
    }
    restriction_narrow(&reading->policy, policy);
    if (!understood)
        give_up(reading, value->string);
}

static bool grants(const cJSON *effect)
{
    return cJSON_IsTrue(effect) || text_same(cJSON_GetStringValue(effect), "allow");
}

static void apply_rule(const struct reading *reading, cJSON **policy, const char *action,
                       const char *resource, const cJSON *effect)
{
    bool whole = is_everything(resource);
    if (whole || !grants(effect))
        apply(policy, reading->words, action, grants(effect));
    if ((!whole && !grants(effect)) || text_same(cJSON_GetStringValue(effect), "ask"))
        note_whole(reading, action);
}

/* The last rule that matches wins. */
static void read_rules(struct reading *reading, const cJSON *rules)
{
    AUTO_JSON cJSON *policy = restriction_new(false);
    const char *effect = cJSON_GetStringValue(rules);
    bool understood = !effect || text_same(effect, "deny") || text_same(effect, "ask");
    if (!cJSON_IsObject(rules) && !cJSON_IsArray(rules) && !cJSON_IsNull(rules))
        apply_rule(reading, &policy, "*", "*", rules);
    JSON_EACH (rule, rules) {
        if (cJSON_IsArray(rules) && json_text(rule, "action"))
            apply_rule(reading, &policy, json_text(rule, "action"),
                       json_get(rule, "resource") ? json_text_or(rule, "resource", "") : "*",
                       json_get(rule, "effect"));
        else if (cJSON_IsArray(rules))
            understood = false;
        else if (!cJSON_IsObject(rule))
            apply_rule(reading, &policy, rule->string, "*", rule);
        else
            JSON_EACH (pattern, rule)
                apply_rule(reading, &policy, rule->string, pattern->string, pattern);
    }
    restriction_narrow(&reading->policy, policy);
    if (!understood && !grants(rules))
        give_up(reading, rules->string);
}

static void deny(struct reading *reading, const char *covers)
{
    AUTO_JSON cJSON *policy = restriction_new(false);
    set_covered(json_get(policy, "tools"), covers, true);
    restriction_narrow(&reading->policy, policy);
}

/* Their words overlap, and one that is switched off stays off wherever it stands. */
static void read_switches(struct reading *reading, const cJSON *switches)
{
    read_rules(reading, switches);
    JSON_EACH (item, switches) {
        const struct tool_word *row = agent_tools_find(reading->words, item->string);
        if (row && !grants(item))
            deny(reading, row->covers);
    }
}

bool agent_tools_check(const cJSON *keys, struct error *err)
{
    JSON_EACH (value, keys)
        if ((is_among(allow_keys, value->string) || is_among(deny_keys, value->string) ||
             is_among(rule_keys, value->string)) &&
            !front_check_tools(value, err))
            return false;
    return true;
}

cJSON *agent_tools_read(const cJSON *keys, const struct tool_word *words, cJSON *notes)
{
    AUTO_JSON cJSON *unheard = json_array();
    struct reading reading = {words, NULL, notes ? notes : unheard};
    JSON_EACH (value, keys) {
        bool allows = is_among(allow_keys, value->string);
        if (allows && cJSON_IsObject(value))
            read_switches(&reading, value);
        else if (allows || is_among(deny_keys, value->string))
            read_list(&reading, value, allows);
        else if (is_among(rule_keys, value->string))
            read_rules(&reading, value);
    }
    if (text_same(json_text(keys, "permissionMode"), "plan"))
        deny(&reading, "write_file edit_file run_shell");
    AUTO_JSON cJSON *agents = front_list(json_get(keys, "agents"));
    if (json_get(keys, "agents") && !json_find(agents, "*"))
        deny(&reading, "Task");
    return reading.policy;
}

void agent_tools_clear(cJSON *keys, bool denials_too)
{
    for (cJSON *value = keys->child, *next; value; value = next) {
        next = value->next;
        if (is_among(allow_keys, value->string) ||
            (denials_too && is_among(deny_keys, value->string)) ||
            is_among(rule_keys, value->string))
            json_remove(keys, value);
    }
}

/* To allow, the first word that covers the tool and nothing forbidden; to deny, any that does. */
static const char *word_for(const struct tool_word *words, const cJSON *policy, const char *tool,
                            bool *known)
{
    for (; words->word; words++) {
        AUTO_JSON cJSON *names = names_in(words->covers);
        if (!json_find(names, tool))
            continue;
        bool safe = *known = true;
        JSON_EACH (name, restriction_allows_only(policy) ? names : NULL)
            safe = safe && restriction_passes(policy, name->valuestring);
        if (safe)
            return words->word;
    }
    return NULL;
}

/* A service's tool as they name it, or NULL. Only Claude Code's names were changed on import. */
static char *in_their_words(const struct outlet *outlet, const char *tool, const char *separator)
{
    int length = (int)service_length(tool);
    AUTO_FREE char *service = xstrndup(tool, (size_t)length);
    bool claude = text_same(separator, "__");
    bool from_claude = json_get(json_get(outlet->body, "extras"), "claude-agent");
    if (!length || !(doc_find(service_type, service, NULL) ||
                     ((claude || from_claude) && !refs_known("tool", tool))))
        return NULL;
    if (claude && text_same(tool + length, ".*"))
        return xformat(MCP_PREFIX "%s", service);
    return xformat("%s%s%s%s", claude ? MCP_PREFIX : "", service, separator, tool + length + 1);
}

cJSON *agent_tools_write(struct outlet *outlet, const struct tool_word *words,
                         const char *separator)
{
    cJSON *list = json_array();
    bool allows = restriction_allows_only(outlet->policy);
    bool from_elsewhere = json_first(json_get(outlet->body, "extras")) && !outlet->extras;
    outlet->policy_kept = true;
    JSON_EACH (item, json_get(outlet->policy, "tools")) {
        const char *tool = item->valuestring;
        bool known = false;
        AUTO_FREE char *served = in_their_words(outlet, tool, separator);
        const char *word = served ? served : word_for(words, outlet->policy, tool, &known);
        bool means_more = known || agent_tools_find(words, tool) || *tool == '*' ||
                          (strchr(tool, ',') && !strchr(tool, '('));
        if (!word && allows && means_more) {
            format_note(outlet->notes, "%s is left out, since its name there would allow more",
                        tool);
            continue;
        }
        set_listed(list, word ? word : tool, true);
        if (!word && !allows && from_elsewhere && !refs_known("tool", tool)) {
            format_note(outlet->notes, "the denied tool \"%s\" has no known name there", tool);
            outlet->policy_kept = false;
        }
    }
    return list;
}
