/* What the files of /api/coding share. */
#pragma once

#include "cli/serve/visit.h"
#include "core/runs/runs.h"

#define CODING_WRITES "db:projects"
#define CODING_READS "db:projects:read"

struct paging {
    int64_t limit, before;
};

/* From the query. Or it answers the visit. */
bool coding_paging(struct visit *visit, struct paging *paging);
/* The {id} of its route, or a number that nothing has. */
int64_t coding_path_id(const struct visit *visit);

/* The run as GET shows it: its row, its files, and its last words or why it stopped. */
cJSON *coding_run_json(const struct run_row *row) ALLOCATES;
/* Answers with the run's events after the one that the client names, and follows it to its end. */
void coding_stream(struct visit *visit, int64_t run);
