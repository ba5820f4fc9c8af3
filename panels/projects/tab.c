/* The Projects tab. */
#include "panels/catalogue/tabs.h"

struct catalogue projects_tab = {CATALOGUE("projects", "Projects", &project_type)};
