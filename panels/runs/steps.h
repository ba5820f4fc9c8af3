/* A timeline as rows: one for each step, and under an unfolded step, its text. */
#pragma once

#include "core/runs/timeline.h"
#include "tui/widgets/list.h"

/* Start with {.timeline.run = id}. */
struct run_steps {
    struct run_timeline timeline;
    struct list list; /* over `rows` */
    bool follows;     /* the cursor keeps to the last row */
    size_t writes;    /* how many entries are of files */

    VEC(struct step) all;
    VEC(struct step_row) rows;
    int width;  /* that `rows` is for */
    bool stale; /* entries have come since */
};

/* As timeline_read. */
bool steps_read(struct run_steps *steps);
/* Times are shown from `started`. */
struct scroll steps_draw(struct run_steps *steps, int64_t started, struct canvas canvas,
                         bool focused);
/* As list_key. The last row follows the end, and any other stays put. */
bool steps_key(struct run_steps *steps, int key);

enum folding { FOLD, UNFOLD, FOLD_EITHER_WAY };
/* Of the step under the cursor. False if it has nothing to unfold. */
bool steps_fold(struct run_steps *steps, enum folding how);
/* Unfolds every change to a file, or folds them if they all are. */
void steps_fold_files(struct run_steps *steps);
/* Goes to the next step, or with a negative `way` to the one before. */
void steps_skip(struct run_steps *steps, int way);
void steps_free(struct run_steps *steps);
