/* The Tools tab. */
#include "panels/catalogue/tabs.h"

struct catalogue tools_tab = {CATALOGUE("tools", "Tools", &functioncall_type)};
