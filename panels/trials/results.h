/* The table in the trials panel: a row for each trial, or for each rule of an ablation. */
#pragma once

#include "capabilities/trials/batch.h"
#include "tui/widgets/list.h"

struct result_row {
    const cJSON *entry;    /* NULL for a rule of an ablation */
    size_t trial, variant; /* in the batch; `trial` is SIZE_MAX until it has run */
    int rank, order;
};

/* All zeros is empty. */
struct results {
    const struct batch *batch;
    struct doc *persona;
    unsigned long version;
    cJSON *trials;
    bool stale; /* the persona has changed since the run */
    VEC(struct result_row) rows;
    size_t rows_for;                 /* the batch's progress; set SIZE_MAX when it is replaced */
    int label_columns, rate_columns; /* that the widest need, with a gap */
    struct list list;
};

/* Call it before any other use. It costs nothing while nothing has changed. */
void results_update(struct results *table, const struct batch *batch, struct doc *persona);
void results_free(struct results *table);

/* Whether the batch is this persona's, and whether it is also an ablation. */
bool results_have_run(const struct results *table);
bool results_are_of_rules(const struct results *table);

struct scroll results_draw(struct results *table, struct canvas canvas, bool focused);
