/* The coding agent's tools. They exist only where the caller's view has a project. */
#pragma once

#include "capabilities/tool.h"

/* For their `implied` and `available`. */
bool coding_implied(const cJSON *persona, struct view view);
bool coding_available(const struct tool *tool, struct view view, struct error *err);

bool coding_ran_commands(int64_t run);
/* A run's undo_files in a line, such as "Changed 2 files, +3 -1." It owns up to any commands. */
char *coding_summary(int64_t run) ALLOCATES;
/* The texts that a run's commands wrote after the event *last, which it moves on. */
cJSON *coding_output(int64_t run, int64_t *last) ALLOCATES;
