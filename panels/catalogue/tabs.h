/* The tabs that are catalogues. */
#pragma once

#include "panels/catalogue/catalogue.h"

extern struct catalogue tools_tab, skills_tab, services_tab, toolbanks_tab, providers_tab;
extern struct catalogue projects_tab;
