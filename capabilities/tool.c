#include "capabilities/tool.h"

#include "capabilities/toolsets.h"
#include "core/base/assets.h"
#include "core/base/text.h"
#include "core/docs/refs.h"
#include "core/docs/schema.h"

const char *const consequence_names[] = {"routine", "consequential", "grave"};

static const struct toolset *const toolsets[] = {&time_tools, &composer_tools, &deck_tools,
                                                 &map_tools};

static VEC(struct tool) tools;
static cJSON *pages;

static bool bind_one(const struct toolset *set, const char *scope, const cJSON *declaration,
                     struct error *err)
{
    struct tool tool = {
        .name = json_text_or(declaration, "name", ""),
        .description = json_text_or(declaration, "description", ""),
        .scope = scope,
        .set = set,
        .executor = set->executors,
    };
    while (tool.executor->name && !text_same(tool.executor->name, tool.name))
        tool.executor++;
    if (!tool.executor->name)
        return fail(err, "tool \"%s\" is declared but has no executor", tool.name);
    while (!text_same(consequence_names[tool.consequence], json_text(declaration, "consequence")))
        if (tool.consequence++ == GRAVE)
            return fail(err, "tool \"%s\" declares no consequence", tool.name);

    tool.wire_name = xstrdup(tool.name);
    for (char *dot; (dot = strchr(tool.wire_name, '.'));)
        *dot = '_';
    VEC_PUSH(tools, tool);
    return true;
}

bool tools_bind(const struct toolset *set, const cJSON *declarations, struct error *err)
{
    const cJSON *declared = json_get(declarations, "tools");
    for (const struct executor *executor = set->executors; executor->name; executor++)
        if (!json_find_by(declared, "name", executor->name))
            return fail(err, "tool \"%s\" has an executor but is not declared", executor->name);
    JSON_EACH (declaration, declared)
        if (!bind_one(set, json_text(declarations, "scope"), declaration, err))
            return false;
    if (json_text(declarations, "scope")) {
        pages = pages ? pages : json_array();
        cJSON_AddItemReferenceToArray(pages, (cJSON *)declarations);
    }
    return true;
}

static bool tool_exists(const char *name)
{
    return tool_find(name, NULL);
}

static bool surface_exists(const char *name)
{
    return tools_page(name);
}

bool tools_load(struct error *err)
{
    for (size_t i = 0; i < COUNT(toolsets); i++)
        if (!tools_bind(toolsets[i], asset_json(toolsets[i]->seed), err))
            return fail_in(err, "%s", toolsets[i]->seed);
    for (const struct asset *asset = assets; asset->name; asset++) {
        bool bound = !text_starts(asset->name, "seeds/tools/");
        for (size_t i = 0; i < COUNT(toolsets); i++)
            bound = bound || text_same(toolsets[i]->seed, asset->name);
        if (!bound)
            return fail(err, "%s declares tools that have no executors", asset->name);
    }
    refs_resolve_with("tool", tool_exists);
    refs_resolve_with("surface", surface_exists);
    return true;
}

struct tools tools_all(void)
{
    return (struct tools){tools.at, tools.count};
}

const struct tool *tool_find(const char *name, struct error *err)
{
    VEC_EACH (tool, tools)
        if (text_same(tool->name, name) || text_same(tool->wire_name, name))
            return tool;
    struct nearest nearest = {.word = name};
    for (size_t i = 0; err && i < tools.count; i++)
        text_consider(&nearest, tools.at[i].name);
    if (nearest.best)
        error_set(err, "there is no tool \"%s\"; did you mean \"%s\"?", name, nearest.best);
    else
        error_set(err, "there is no tool \"%.64s\"; use one of those on offer", name);
    return NULL;
}

const cJSON *tool_parameters(const struct tool *tool)
{
    AUTO_FREE char *name = xformat("parameters/%s", tool->name);
    return asset_json(name);
}

bool tool_listed(const struct tool *tool, const cJSON *names)
{
    return json_find(names, tool->name) || json_find(names, tool->wire_name);
}

const cJSON *tools_pages(void)
{
    return pages;
}

const cJSON *tools_page(const char *scope)
{
    return json_find_by(pages, "scope", scope);
}
