/* The tools of each page. */
#pragma once

#include "capabilities/toolsets.h"

extern const struct toolset composer_tools, deck_tools, map_tools;
extern const struct toolset tools_tab_tools, skills_tab_tools, services_tab_tools;
extern const struct toolset toolbanks_tab_tools, providers_tab_tools, projects_tab_tools;
extern const struct toolset apps_tab_tools;
extern const struct toolset watches_tab_tools;
extern const struct toolset automation_tab_tools;

/* The scope of the page on which documents of this type are edited, or NULL. */
const char *pages_scope_of(const struct doctype *type);
