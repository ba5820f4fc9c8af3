#include "capabilities/coding/coding.h"

const struct toolset *const coding_toolsets[] = {&find_tools, &file_tools, &shell_tools, NULL};

bool coding_implied(const cJSON *persona, struct view view)
{
    return view.project;
}

bool coding_available(const struct tool *tool, struct view view, struct error *err)
{
    return view.project || fail(err,
                                "%s works only in a project; the operator starts a run in the "
                                "Projects tab, or with `levi run`",
                                tool->name);
}
