#include "panels/common/choices.h"

#include "capabilities/mcp/services.h"
#include "capabilities/tools.h"
#include "core/apps/permission.h"
#include "core/base/index.h"
#include "core/base/text.h"
#include "core/docs/draft.h"
#include "core/docs/refs.h"
#include "core/skills/layers.h"
#include "core/skills/local.h"

#define EVERY_TOOL "every tool that it has, now or later"

static void add(struct choices *choices, struct choice choice)
{
    choice.order = choices->all.count;
    VEC_PUSH(choices->all, choice);
}

static const char *kept(struct choices *choices, const char *text)
{
    choices->texts = choices->texts ? choices->texts : json_array();
    return json_push(choices->texts, json_string(text))->valuestring;
}

static void add_tool(struct choices *choices, const struct tool *tool, const char *wildcard)
{
    add(choices, (struct choice){tool->name, tool_description(tool), tool->wire_name, wildcard});
}

enum family { OWN, BUILT_IN, PAGES };

static void add_family(struct choices *choices, enum family family)
{
    struct tools tools = tools_in(VIEW_DRAFTS);
    const struct tool *last = NULL;
    VEC_EACH (tool, tools) {
        if (family == OWN ? !tool->doc || tool->doc->type != functioncall_type
                          : !tool->set || (family == PAGES) != !!tool->scope)
            continue;
        if (!last || last->set != tool->set)
            add(choices, (struct choice){tool_group(tool), .heading = true});
        add_tool(choices, tool, NULL);
        last = tool;
    }
}

/* A service that has not been asked for its tools can still be given whole. */
static void add_owners(struct choices *choices, const struct doctype *type, const char *noun)
{
    struct tools tools = tools_in(VIEW_DRAFTS);
    struct docs owners = docs_of(type);
    VEC_EACH (owner, owners) {
        if (type == app_type && !json_get(draft_body(*owner), "actions"))
            continue;
        AUTO_FREE char *title = xformat("%s %s", noun, (*owner)->name);
        AUTO_FREE char *name = xformat("%s.*", (*owner)->name);
        const char *wildcard = kept(choices, name);
        add(choices, (struct choice){kept(choices, title), .heading = true});
        add(choices, (struct choice){wildcard, EVERY_TOOL});
        VEC_EACH (tool, tools)
            if (tool->doc == *owner)
                add_tool(choices, tool, wildcard);
    }
}

static void add_pageless_tools(struct choices *choices)
{
    add_family(choices, OWN);
    add_family(choices, BUILT_IN);
    add_owners(choices, service_type, "Service");
    add_owners(choices, app_type, "App");
}

static const char *permission(struct choices *choices, const char *kind, const char *name,
                              const char *ending)
{
    AUTO_FREE char *text = xformat("%s:%s%s", kind, name, ending);
    return kept(choices, text);
}

static void add_permissions(struct choices *choices)
{
    struct docs personas = docs_of(persona_type);
    add(choices, (struct choice){"Personas", .heading = true});
    VEC_EACH (persona, personas)
        add(choices, (struct choice){permission(choices, "personas", (*persona)->name, ""),
                                     json_text(draft_body(*persona), "description")});
    size_t first = choices->all.count;
    add_pageless_tools(choices);
    for (size_t i = first; i < choices->all.count; i++) {
        struct choice *tool = &choices->all.at[i];
        if (tool->heading)
            continue;
        AUTO_FREE char *system = tool->wildcard || tools_find_built_in(tool->name)
                                     ? permission_system(tool->name)
                                     : NULL;
        tool->wildcard = system ? permission(choices, "adapters", system, "") : NULL;
        tool->name = permission(choices, "adapters", tool->name, "");
        tool->alias = NULL;
    }
    add(choices, (struct choice){"Documents", .heading = true});
    for (const struct doctype *type = doctypes; type->name; type++) {
        AUTO_FREE char *collection = xformat("%s%s", type->name, doctype_ending(type));
        const char *all = permission(choices, "db", collection, "");
        add(choices, (struct choice){permission(choices, "db", collection, ":read"), "read them",
                                     .wildcard = all});
        add(choices, (struct choice){all, "read, write and delete them"});
    }
}

static void add_skills(struct choices *choices)
{
    AUTO_SKILLS struct skills skills = skills_list(VIEW_DRAFTS);
    static const char *const titles[LAYERS] = {"This folder's", "Yours", "Built in"};
    for (enum layer layer = 0; layer < LAYERS; layer++) {
        size_t before = choices->all.count;
        VEC_EACH (skill, skills) {
            if (skill->layer != layer)
                continue;
            if (choices->all.count == before)
                add(choices, (struct choice){titles[layer], .heading = true});
            const char *detail =
                skill->off ? "switched off" : json_text_or(skill->body, "description", "");
            add(choices, (struct choice){kept(choices, skill->name), kept(choices, detail),
                                         .unknown = skill->off});
        }
    }
}

static void add_served(struct choices *choices, struct doc *service)
{
    add(choices, (struct choice){"*", EVERY_TOOL});
    service_describe(service, VIEW_DRAFTS);
    JSON_EACH (tool, service_tools(service, VIEW_DRAFTS))
        add(choices, (struct choice){json_text(tool, "name"), json_text(tool, "description"),
                                     .wildcard = "*"});
}

void choices_fill(struct choices *choices, const char *kind, struct doc *doc, bool pages_first)
{
    choices_free(choices);
    const struct doctype *type = doctype_of_kind(kind);
    struct docs docs = type ? docs_of(type) : (struct docs){0};
    VEC_EACH (other, docs)
        add(choices, (struct choice){(*other)->name, json_text(draft_body(*other), "description")});
    struct scopes scopes = text_same(kind, "surface") ? tools_scopes() : (struct scopes){0};
    VEC_EACH (scope, scopes)
        add(choices, (struct choice){*scope, json_text(tools_page(*scope), "title")});
    if (text_same(kind, "skill"))
        add_skills(choices);
    if (text_same(kind, KIND_SERVED))
        add_served(choices, doc);
    if (text_same(kind, KIND_PERMISSION))
        add_permissions(choices);
    if (!text_same(kind, "tool"))
        return;
    if (pages_first)
        add_family(choices, PAGES);
    add_pageless_tools(choices);
    if (!pages_first)
        add_family(choices, PAGES);
}

void choices_add_strangers(struct choices *choices, const char *kind, const cJSON *names)
{
    AUTO_INDEX struct index known = {0};
    VEC_EACH (choice, choices->all) {
        if (!choice->heading)
            index_add(&known, choice->name, 0);
        if (choice->alias)
            index_add(&known, choice->alias, 0);
    }
    bool titled = !choices->all.count || !choices->all.at[0].heading;
    JSON_EACH (name, names) {
        if (index_find(&known, name->valuestring) >= 0)
            continue;
        if (!titled)
            add(choices, (struct choice){"Others", .heading = true});
        titled = true;
        const char *granted =
            text_same(kind, KIND_PERMISSION) ? permission_of("adapters", name->valuestring) : NULL;
        if (granted && refs_known(REFS_SYSTEM, granted)) {
            add(choices, (struct choice){name->valuestring, EVERY_TOOL});
            continue;
        }
        bool awaited = granted ? refs_known("tool", granted)
                               : text_same(kind, "tool") && refs_known(kind, name->valuestring);
        add(choices,
            (struct choice){name->valuestring,
                            awaited ? "its service has not been asked yet" : "unknown here",
                            .unknown = !awaited});
    }
}

void choices_free(struct choices *choices)
{
    VEC_FREE(choices->all);
    cJSON_Delete(choices->texts);
    choices->texts = NULL;
}

unsigned long choices_version(void)
{
    return docs_version() + tools_version() + local_skills_version();
}
