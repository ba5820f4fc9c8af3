#include "capabilities/toolsets.h"

#include "capabilities/apps/checks.h"
#include "capabilities/automation/automation_tools.h"
#include "capabilities/automation/automations.h"
#include "capabilities/functioncalls/kinds.h"
#include "capabilities/skills/skills.h"

const struct toolset *const *const toolsets[] = {
    adapter_toolsets, skill_toolsets, memory_toolsets,     config_toolsets, coding_toolsets,
    watch_toolsets,   mark_toolsets,  automation_toolsets, page_toolsets,   NULL,
};

void toolsets_connect(void)
{
    doctype_add_check(functioncall_type, functioncall_check_binding);
    skills_connect();
    automations_connect();
    app_checks_connect();
}
