#include "cli/serve/chat_capabilities.h"

#include "capabilities/policy.h"

enum { MOST_KIB = 256 };

/* Only a tool that this turn has is in the way, so a client may bring its own `read_file`. */
static bool check(const cJSON *list, const struct caller *caller, struct error *err)
{
    AUTO_POLICY struct policy policy = policy_of(caller);
    AUTO_FREE char *text = json_print(list);
    if (strlen(text) > MOST_KIB << 10)
        return fail(err, "the capabilities are larger than the limit of %d KiB", MOST_KIB);
    JSON_EACH (item, list) {
        const char *name = json_text(item, "name");
        if (json_find_by(list, "name", name) != item)
            return fail(err, "there are two capabilities called \"%s\"", name);
        if (policy_find(&policy, name, NULL))
            return fail(err, "\"%s\" is one of the persona's tools; give yours another name", name);
    }
    return true;
}

bool capabilities_read(struct tools *tools, const cJSON *list, const struct caller *caller,
                       const struct executor *executor, struct error *err)
{
    if (!check(list, caller, err))
        return false;
    capabilities_free(tools);
    struct tool *made = xcalloc(json_count(list) + 1, sizeof *made);
    JSON_EACH (item, list) {
        cJSON *declaration = json_copy(item);
        json_set_text(declaration, "consequence", consequence_names[ROUTINE]);
        char *name = json_get(declaration, "name")->valuestring;
        made[tools->count++] =
            (struct tool){name, name, .executor = executor, .declaration = declaration};
    }
    tools->at = made;
    return true;
}

void capabilities_free(struct tools *tools)
{
    VEC_EACH (tool, *tools)
        cJSON_Delete((cJSON *)tool->declaration);
    free((void *)tools->at);
    *tools = (struct tools){0};
}
