#include "capabilities/pages/pages.h"

#include "core/base/assets.h"

const struct toolset *const page_toolsets[] = {&composer_tools,
                                               &deck_tools,
                                               &map_tools,
                                               &tools_tab_tools,
                                               &skills_tab_tools,
                                               &services_tab_tools,
                                               &toolbanks_tab_tools,
                                               &providers_tab_tools,
                                               &projects_tab_tools,
                                               &apps_tab_tools,
                                               &watches_tab_tools,
                                               &automation_tab_tools,
                                               NULL};

const char *pages_scope_of(const struct doctype *type)
{
    for (const struct toolset *const *set = page_toolsets; *set; set++)
        if ((*set)->edits && *(*set)->edits == type)
            return asset_find((*set)->seed)->heads;
    return NULL;
}
