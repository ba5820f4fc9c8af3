/* What vi's commands do to the text. For vi.c. */
#pragma once

#include "tui/widgets/vi_motion.h"

/* Runs a command that has a verb. False when it does not apply, and then nothing has changed. */
bool vi_apply(struct editor *editor, const struct vi_command *command);
/* Inserts `text` so many times, or not at all if that would pass the editor's limit. */
bool vi_insert_times(struct editor *editor, const char *text, size_t count);
