#include "capabilities/toolsets.h"

#include "capabilities/apps/checks.h"
#include "capabilities/automation/automations.h"
#include "capabilities/functioncalls/kinds.h"
#include "capabilities/pages/page.h"
#include "capabilities/skills/skills.h"
#include "core/base/assets.h"
#include "core/base/rows.h"
#include "core/chat/spend.h"
#include "core/docs/refs.h"

#define TOOLSETS(ROW)                                                                              \
    ROW(time_tools)                                                                                \
    ROW(math_tools)                                                                                \
    ROW(text_tools)                                                                                \
    ROW(json_tools)                                                                                \
    ROW(web_tools)                                                                                 \
    ROW(weather_tools)                                                                             \
    ROW(skill_tools)                                                                               \
    ROW(memory_tools)                                                                              \
    ROW(config_tools)                                                                              \
    ROW(services_tool)                                                                             \
    ROW(minds_tool)                                                                                \
    ROW(find_tools)                                                                                \
    ROW(file_tools)                                                                                \
    ROW(shell_tools)                                                                               \
    ROW(watch_tools)                                                                               \
    ROW(lever_tools)                                                                               \
    ROW(mark_tools)                                                                                \
    ROW(automation_tools)                                                                          \
    ROW(composer_tools)                                                                            \
    ROW(deck_tools)                                                                                \
    ROW(map_tools)

ROWS(struct toolset, listed_toolsets, TOOLSETS);

const struct toolset *const *toolsets_all(void)
{
    static const struct toolset *all[COUNT(listed_toolsets) + DOCTYPE_ROOM];
    if (*all)
        return all;
    size_t count = COUNT(listed_toolsets) - 1;
    memcpy(all, listed_toolsets, sizeof listed_toolsets);
    for (const struct doctype *type = doctypes; type->name; type++)
        if ((all[count] = page_tab_tools(type)))
            count++;
    return all;
}

const char *toolsets_scope_of(const struct doctype *type)
{
    for (const struct toolset *const *set = toolsets_all(); *set; set++)
        if ((*set)->edits && *(*set)->edits == type)
            return asset_find((*set)->seed)->heads;
    return NULL;
}

void toolsets_connect(void)
{
    doctype_add_check(functioncall_type, functioncall_check_binding);
    refs_doubt_with(spend_warn);
    skills_connect();
    automations_connect();
    app_checks_connect();
}
