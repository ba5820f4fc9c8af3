#include "panels/trials/results.h"

#include "capabilities/trials/report.h"
#include "core/base/text.h"
#include "core/trials/trial.h"
#include "panels/trials/detail.h"
#include "panels/trials/trials.h"

enum { GAP = 2, LEAST_LABEL = 12, LEAST_RATE = 9, SHORT_VERDICT = 20, WHOLE_VERDICT = 30 };

bool results_have_run(const struct results *table)
{
    return table->batch->count && table->batch->variants.at[0].persona == table->persona;
}

bool results_are_of_rules(const struct results *table)
{
    return results_have_run(table) && VEC_LAST(table->batch->variants).off_rule;
}

static int by_rank(const void *a, const void *b)
{
    const struct result_row *x = a, *y = b;
    return x->rank != y->rank ? x->rank - y->rank : x->order - y->order;
}

/* Regressions first; among equals, those that fail. */
static struct result_row make_row(const struct results *table, const cJSON *entry, size_t trial,
                                  size_t variant)
{
    struct tally after = batch_tally(table->batch, trial, variant);
    return (struct result_row){entry, trial, variant,
                               2 * (int)batch_change(table->batch, trial, variant) +
                                   !(after.failed || after.errors)};
}

static void add_row(struct results *table, struct result_row row)
{
    row.order = (int)table->rows.count;
    VEC_PUSH(table->rows, row);
}

static void add_trial_row(struct results *table, const cJSON *entry)
{
    size_t trial = 0;
    JSON_EACH (tried, results_have_run(table) ? table->batch->trials : NULL) {
        if (text_same(json_text(tried, "label"), json_text(entry, "label")) &&
            json_equal(json_get(tried, "trial"), json_get(entry, "trial"))) {
            add_row(table, make_row(table, entry, trial, table->batch->variants.count - 1));
            return;
        }
        trial++;
    }
    add_row(table, (struct result_row){entry, SIZE_MAX, 0, INT16_MAX});
}

static const char *label_of(const struct results *table, const struct result_row *row)
{
    return row->entry ? json_text(row->entry, "label")
                      : table->batch->variants.at[row->variant].label;
}

/* What stands to the right of the label, if anything. */
static char *aside_of(const struct results *table, const struct result_row *row)
{
    if (!row->entry)
        return xformat("%ld tok", table->batch->variants.at[row->variant].rule_tokens);
    return xstrdup(json_text(json_get(json_get(row->entry, "trial"), "expect"), "judge")
                       ? "model-judged"
                       : "");
}

/* Nothing, until a run has ended. */
static void put_rate(struct styled *out, struct tally tally)
{
    AUTO_BUF struct buf rate = {0};
    report_put_rate(&rate, tally);
    if (tally.errors)
        styled_format(out, STYLE_WARNING, "! %s", rate.data);
    else if (tally.failed)
        styled_format(out, STYLE_DANGER, "✗ %s", rate.data);
    else if (tally.passed)
        styled_format(out, STYLE_OK, "✓ %s", rate.data);
}

static void measure(struct results *table)
{
    table->label_columns = LEAST_LABEL;
    table->rate_columns = LEAST_RATE;
    VEC_EACH (row, table->rows) {
        AUTO_FREE char *aside = aside_of(table, row);
        AUTO_STYLED struct styled text = {0};
        styled_format(&text, STYLE_TEXT, "%s  %s", label_of(table, row), aside);
        table->label_columns = MAX(table->label_columns, styled_width(&text) + GAP);
        for (size_t side = 0; row->trial != SIZE_MAX && side < 2; side++) {
            styled_cut(&text, 0);
            put_rate(&text, batch_tally(table->batch, row->trial, side ? row->variant : 0));
            table->rate_columns = MAX(table->rate_columns, styled_width(&text) + GAP);
        }
    }
}

/* A run of the saved persona alone says nothing of a draft that was made since. */
static bool is_stale(const struct results *table)
{
    return batch_is_stale(table->batch) ||
           (!VEC_LAST(table->batch->variants).view.drafts && trials_has_two_sides(table->persona));
}

void results_update(struct results *table, const struct batch *batch, struct doc *persona)
{
    table->batch = batch;
    if (table->persona != persona || table->version != docs_version() ||
        table->rows_for == SIZE_MAX) {
        cJSON_Delete(table->trials);
        table->trials = persona ? trials_of(persona, VIEW_DRAFTS) : NULL;
        table->persona = persona;
        table->version = docs_version();
        table->stale = persona && results_have_run(table) && is_stale(table);
    } else if (table->rows_for == table->batch->finished) {
        return;
    }
    table->rows_for = table->batch->finished;
    table->rows.count = 0;
    for (size_t variant = 1; results_are_of_rules(table) && variant < table->batch->variants.count;
         variant++)
        add_row(table, make_row(table, NULL, batch_worst_trial(table->batch, variant), variant));
    JSON_EACH (entry, table->rows.count ? NULL : table->trials)
        add_trial_row(table, entry);
    measure(table);
    /* While it runs the rows stay still. */
    if (!table->batch->running)
        VEC_SORT(table->rows, by_rank);
}

static size_t sides(const struct results *table)
{
    return results_have_run(table) ? MIN(table->batch->variants.count, 2) : 0;
}

static int results_width(const struct results *table, int verdict)
{
    return (int)sides(table) * table->rate_columns + (sides(table) == 2 ? verdict : 0);
}

/* Results come before labels, and labels before expectations. */
static int results_column(const struct results *table, int width)
{
    int room = width - MAX(results_width(table, SHORT_VERDICT), width * 2 / 5);
    return MIN(table->label_columns, MAX(room, width / 4));
}

/* Beyond the width when there is no room for them. */
static int expects_column(const struct results *table, int width)
{
    int column = results_column(table, width) + results_width(table, WHOLE_VERDICT);
    return column + LEAST_LABEL > width || results_are_of_rules(table) ? width : column;
}

static void put_results(struct pen *pen, const struct results *table, const struct result_row *row)
{
    for (size_t side = 0; side < sides(table); side++) {
        int end = pen->x + table->rate_columns;
        AUTO_STYLED struct styled rate = {0};
        put_rate(&rate, batch_tally(table->batch, row->trial, side ? row->variant : 0));
        pen_styled(pen, &rate);
        pen_to(pen, end);
    }
    AUTO_STYLED struct styled change = {0};
    detail_put_change(&change, table->batch, row->trial, row->variant);
    /* The p is in the detail too, so it gives way whole. */
    const char *p = strstr(buf_text(&change.text), " (");
    if (p && pen->x + styled_width(&change) > pen->end)
        styled_cut(&change, (size_t)(p - change.text.data));
    pen_styled(pen, &change);
}

static void draw_row(void *context, size_t index, struct pen *pen)
{
    const struct results *table = context;
    const struct result_row *row = &table->rows.at[index];
    struct pen results = pen_at(pen->canvas, results_column(table, pen->canvas.width), pen->y);
    AUTO_FREE char *aside = aside_of(table, row);
    pen->end = results.x - GAP;
    if (*aside && pen->end - pen->x >= (int)strlen(aside) + LEAST_LABEL / 2)
        pen_right(pen, STYLE_MUTED, "%s", aside);
    pen_put(pen, STYLE_TEXT, label_of(table, row));
    if (row->trial != SIZE_MAX)
        put_results(&results, table, row);
    pen_to(&results, expects_column(table, pen->canvas.width));
    if (results.x >= results.end)
        return;
    AUTO_BUF struct buf expects = {0};
    trial_put_expectations(&expects, json_get(row->entry, "trial"), " · ");
    pen_put(&results, STYLE_MUTED, expects.data);
}

static void draw_heading(const struct results *table, struct canvas row)
{
    canvas_take_left(&row, GAP);
    struct pen pen = pen_at(row, 0, 0);
    pen_put(&pen, STYLE_MUTED, results_are_of_rules(table) ? "rule" : "trial");
    for (size_t i = 0; i < sides(table); i++) {
        pen_to(&pen, results_column(table, row.width) + (int)i * table->rate_columns);
        pen_put(&pen, STYLE_MUTED, detail_side(table->batch, i));
    }
    pen_to(&pen, expects_column(table, row.width));
    if (pen.x < pen.end)
        pen_put(&pen, STYLE_MUTED, "expects");
}

struct scroll results_draw(struct results *table, struct canvas canvas, bool focused)
{
    draw_heading(table, canvas_take_top(&canvas, 1));
    return list_draw(&table->list, table->rows.count, canvas, focused, draw_row, table);
}

void results_free(struct results *table)
{
    cJSON_Delete(table->trials);
    VEC_FREE(table->rows);
}
