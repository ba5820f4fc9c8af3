/* What the files of /api/coding share. */
#pragma once

#include "cli/serve/visit.h"
#include "core/runs/runs.h"

/* The run as GET shows it: its row, its files, and its last words or why it stopped. */
cJSON *coding_run_json(const struct run_row *row) ALLOCATES;
/* Answers with the run's events after the one that the client names, and follows it to its end. */
void coding_stream(struct visit *visit, int64_t run);
