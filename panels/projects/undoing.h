/* Taking back a run's edits, with a report. For any run but the last, the operator is asked. */
#pragma once

#include "core/docs/doc.h"
#include "core/runs/runs.h"

void undoing_run(const struct run_row *run);
/* The latest that has edits to undo, in a conversation or with 0 in any. */
void undoing_latest(const struct doc *project, int64_t conversation);
