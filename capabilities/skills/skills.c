#include "capabilities/skills/skills.h"

#include "capabilities/toolsets.h"

const struct toolset *const skill_toolsets[] = {NULL};

void skills_connect(void)
{
}
