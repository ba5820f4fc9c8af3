#include "cli/serve/chat_capabilities.h"

#include "capabilities/apps/app.h"

enum { MOST_KIB = 256 };

/* To refuse a name that the app was not granted would tell it that there is such a tool. */
static bool is_ours(const char *name, struct doc *app)
{
    const struct tool *tool = tools_find_in(VIEW_SAVED, name, NULL);
    return tool && (tool->set || app_may(app, "adapters", tool->name));
}

static bool check(const cJSON *list, struct doc *app, struct error *err)
{
    AUTO_FREE char *text = json_print(list);
    if (strlen(text) > MOST_KIB << 10)
        return fail(err, "the capabilities are larger than the limit of %d KiB", MOST_KIB);
    JSON_EACH (item, list) {
        const char *name = json_text(item, "name");
        if (json_find_by(list, "name", name) != item)
            return fail(err, "there are two capabilities called \"%s\"", name);
        if (is_ours(name, app))
            return fail(err, "\"%s\" is one of levi's tools; give the capability another name",
                        name);
    }
    return true;
}

bool capabilities_read(struct tools *tools, const cJSON *list, struct doc *app,
                       const struct executor *executor, struct error *err)
{
    if (!check(list, app, err))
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
