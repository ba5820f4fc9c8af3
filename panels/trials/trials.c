#include "panels/trials/trials.h"

#include "capabilities/trials/report.h"
#include "core/trials/trial.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/composer/lines.h"
#include "panels/composer/try.h"
#include "panels/trials/detail.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"
#include "tui/widgets/list.h"

enum { GAP = 2, LEAST_LABEL = 12, LEAST_RATE = 9, SHORT_VERDICT = 20, WHOLE_VERDICT = 30 };
enum { MOST_ROUNDS = 1000 };

#define JUDGED "model-judged"

/* A run outlives the panel, so that it goes on while the operator edits. */
static struct batch batch;
static bool ablation;
static size_t rounds = BATCH_ROUNDS;

struct row {
    const cJSON *entry;    /* NULL for a rule of an ablation */
    size_t trial, variant; /* in the batch; `trial` is SIZE_MAX without results */
    int rank;
};

struct trials_view {
    struct doc *persona;
    unsigned long version;
    cJSON *trials;
    bool stale;
    VEC(struct row) rows;
    size_t rows_for;                 /* the batch's progress */
    int label_columns, rate_columns; /* that the widest need, with a gap */
    struct list list;
};

bool trials_has_two_sides(struct doc *persona)
{
    return persona->revision && facts_of(persona)->trying_draft;
}

bool trials_cancel(void)
{
    bool running = batch.running;
    batch_cancel(&batch);
    return running;
}

static bool has_results(const struct trials_view *view)
{
    return batch.count && batch.variants.at[0].persona == view->persona;
}

static int by_rank(const void *a, const void *b)
{
    const struct row *x = a, *y = b;
    return x->rank != y->rank ? x->rank - y->rank
           : x->variant != y->variant
               ? (x->variant > y->variant) - (x->variant < y->variant)
               : (int)(json_long(x->entry, "order", 0) - json_long(y->entry, "order", 0));
}

/* Regressions first; among equals, those that fail. */
static struct row make_row(const cJSON *entry, size_t trial, size_t variant)
{
    struct tally before = batch_tally(&batch, trial, 0),
                 after = batch_tally(&batch, trial, variant);
    return (struct row){entry, trial, variant,
                        2 * (int)tally_change(before, after) + !(after.failed || after.errors)};
}

static void add_trial_row(struct trials_view *view, cJSON *entry)
{
    size_t trial = 0;
    json_set_number(entry, "order", (double)view->rows.count);
    JSON_EACH (tried, has_results(view) ? batch.trials : NULL) {
        if (text_same(json_text(tried, "label"), json_text(entry, "label")) &&
            json_equal(json_get(tried, "trial"), json_get(entry, "trial"))) {
            VEC_PUSH(view->rows, make_row(entry, trial, batch.variants.count - 1));
            return;
        }
        trial++;
    }
    VEC_PUSH(view->rows, (struct row){entry, SIZE_MAX, 0, INT16_MAX});
}

static const char *label_of(const struct row *row)
{
    return row->entry ? json_text(row->entry, "label") : batch.variants.at[row->variant].label;
}

/* What stands to the right of the label, if anything. */
static char *aside_of(const struct row *row)
{
    if (!row->entry)
        return xformat("%ld tok", batch.variants.at[row->variant].rule_tokens);
    return xstrdup(json_text(json_get(json_get(row->entry, "trial"), "expect"), "judge") ? JUDGED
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

static void measure(struct trials_view *view)
{
    view->label_columns = LEAST_LABEL;
    view->rate_columns = LEAST_RATE;
    VEC_EACH (row, view->rows) {
        AUTO_FREE char *aside = aside_of(row);
        AUTO_STYLED struct styled text = {0};
        styled_format(&text, STYLE_TEXT, "%s  %s", label_of(row), aside);
        view->label_columns = MAX(view->label_columns, styled_width(&text) + GAP);
        for (size_t side = 0; row->trial != SIZE_MAX && side < 2; side++) {
            styled_cut(&text, 0);
            put_rate(&text, batch_tally(&batch, row->trial, side ? row->variant : 0));
            view->rate_columns = MAX(view->rate_columns, styled_width(&text) + GAP);
        }
    }
}

/* A run of the saved persona alone says nothing of a draft that was made since. */
static bool is_stale(struct doc *persona)
{
    return batch_is_stale(&batch) ||
           (!VEC_LAST(batch.variants).view.drafts && trials_has_two_sides(persona));
}

static struct trials_view *view_of(struct panel *panel)
{
    struct trials_view *view = panel->state;
    struct doc *persona = try_persona();
    if (view->persona != persona || view->version != docs_version() || view->rows_for == SIZE_MAX) {
        cJSON_Delete(view->trials);
        view->trials = persona ? trials_of(persona, VIEW_DRAFTS) : NULL;
        view->persona = persona;
        view->version = docs_version();
        view->stale = persona && has_results(view) && is_stale(persona);
    } else if (view->rows_for == batch.finished) {
        return view;
    }
    view->rows_for = batch.finished;
    view->rows.count = 0;
    for (size_t variant = 1; ablation && has_results(view) && variant < batch.variants.count;
         variant++)
        VEC_PUSH(view->rows, make_row(NULL, batch_worst_trial(&batch, variant), variant));
    JSON_EACH (entry, view->rows.count ? NULL : view->trials)
        add_trial_row(view, entry);
    measure(view);
    /* While it runs the rows stay still. */
    if (view->rows.count && !batch.running)
        qsort(view->rows.at, view->rows.count, VEC_SIZE(view->rows), by_rank);
    return view;
}

static void progressed(void *context)
{
    if (batch.done && !shell_find(&trials_panel))
        shell_toast(TOAST_INFO, "The trials have finished; %s shows them", keys_in("{hud.trials}"));
    shell_redraw_soon();
}

static struct batch plan(struct doc *persona, bool ablating)
{
    struct batch planned = {trials_of(persona, VIEW_DRAFTS), .repeat = rounds, BATCH_CONCURRENCY,
                            "trial", .changed = progressed};
    if (ablating) {
        batch_add_ablations(&planned, persona, VIEW_DRAFTS);
        return planned;
    }
    if (persona->revision)
        batch_add_variant(&planned, "saved", persona, VIEW_SAVED, NULL);
    if (!persona->revision || trials_has_two_sides(persona))
        batch_add_variant(&planned, "draft", persona, VIEW_DRAFTS, NULL);
    return planned;
}

static void start(struct doc *persona, bool ablating)
{
    struct panel *panel = shell_find(&trials_panel);
    struct error err;
    shell_close(shell_find(&runs_panel));
    batch_free(&batch);
    batch = plan(persona, ablating);
    ablation = ablating;
    if (!batch_start(&batch, &err))
        shell_toast(TOAST_ERROR, "Not started: %s", err.text);
    if (panel)
        ((struct trials_view *)panel->state)->rows_for = SIZE_MAX;
}

static const char *no_persona(struct panel *panel)
{
    return view_of(panel)->persona ? NULL : "No persona uses this, so there is none to try it on";
}

static const char *no_trials(struct panel *panel)
{
    return json_first(view_of(panel)->trials)
               ? NULL
               : keys_in("There are no trials yet; {trials.new} makes one");
}

static void run(struct panel *panel, int unused)
{
    start(view_of(panel)->persona, false);
}

static void ablation_answered(void *persona, int option)
{
    if (option == 1)
        start(persona, true);
}

static void ablate(struct panel *panel, int unused)
{
    struct batch planned = plan(view_of(panel)->persona, true);
    size_t rules = planned.variants.count - 1, trials = json_count(planned.trials);
    AUTO_FREE char *text =
        xformat("This runs %zu trial%s %zu time%s with every rule, and again without each "
                "of the %zu. That is at least %zu requests.",
                trials, plural(trials), rounds, plural(rounds), rules, batch_requests(&planned));
    batch_free(&planned);
    if (!rules)
        shell_toast(TOAST_INFO, "This persona has no rules to leave out");
    else
        dialog_choose(&(struct choice_dialog){"Which rules earn their tokens?", text,
                                              .options = {{"n", "Not now"}, {"y", "Run them"}},
                                              .done = ablation_answered,
                                              .context = view_of(panel)->persona});
}

static bool rounds_given(void *context, const char *answer, struct error *err)
{
    char *end = NULL;
    long count = answer ? strtol(answer, &end, 10) : (long)rounds;
    if (!text_blank(end) || count < 1 || count > MOST_ROUNDS)
        return fail(err, "give a number from 1 to %d", MOST_ROUNDS);
    rounds = (size_t)count;
    return true;
}

static void set_rounds(struct panel *panel, int step)
{
    rounds = (size_t)CLAMP((long)rounds + step, 1, MOST_ROUNDS);
    if (!step)
        dialog_prompt(&(struct prompt_dialog){"Runs of each trial",
                                              "With fewer than four, no difference can be real.",
                                              NULL, "5", rounds_given});
}

static const struct row *chosen(struct panel *panel)
{
    const struct trials_view *view = view_of(panel);
    return view->list.cursor < view->rows.count ? &view->rows.at[view->list.cursor] : NULL;
}

static const char *no_runs(struct panel *panel)
{
    return chosen(panel) && chosen(panel)->trial != SIZE_MAX
               ? NULL
               : keys_in("It has not run yet; {trials.run} runs the trials");
}

static const char *no_trial_chosen(struct panel *panel)
{
    return chosen(panel) && chosen(panel)->entry ? NULL : "No trial is selected";
}

static void open_runs(struct panel *panel, int unused)
{
    runs_open(&batch, chosen(panel)->trial, chosen(panel)->variant);
}

static void make(struct panel *panel, int unused)
{
    trials_make_new(view_of(panel)->persona);
}

static void alter(struct panel *panel, int remove)
{
    (remove ? trials_remove : trials_edit)(chosen(panel)->entry);
}

static bool running(struct panel *panel)
{
    return batch.running;
}

static void stop(struct panel *panel, int unused)
{
    trials_cancel();
}

static bool shows_rules(struct panel *panel)
{
    return ablation && has_results(view_of(panel)) && !batch.running;
}

static void back_to_trials(struct panel *panel, int unused)
{
    shell_close(shell_find(&runs_panel));
    batch_free(&batch);
    ((struct trials_view *)panel->state)->rows_for = SIZE_MAX;
}

static const struct command commands[] = {
    {"trials.stop", "ctrl+c", "Stop the run", stop, "stop", .when = running},
    {"trials.run", "t", "Run the trials, saved against draft", run, "run", .why_not = no_trials},
    {"trials.open", "enter", "Read its transcripts", open_runs, "transcripts", .why_not = no_runs},
    {"trials.back", "v", "Back from the rules to the trials", back_to_trials, "trials",
     .when = shows_rules},
    {"trials.new", "n", "New trial", make, "new", .why_not = no_persona},
    {"trials.ablate", "w", "Run without each rule in turn", ablate, "ablate", .why_not = no_trials},
    {"trials.edit", "e", "Edit the trial", alter, "edit", false, .why_not = no_trial_chosen},
    {"trials.remove", "x", "Remove the trial", alter, .value = true, .why_not = no_trial_chosen},
    {"trials.more", "+", "More runs of each", set_rounds, "runs", 1, "+-"},
    {"trials.fewer", "-", "Fewer runs of each", set_rounds, .value = -1},
    {"trials.rounds", "#", "Set the runs of each", set_rounds},
    {0},
};

static size_t sides(const struct trials_view *view)
{
    return has_results(view) ? MIN(batch.variants.count, 2) : 0;
}

static int results_width(const struct trials_view *view, int verdict)
{
    return (int)sides(view) * view->rate_columns + (sides(view) == 2 ? verdict : 0);
}

/* Results come before labels, and labels before expectations. */
static int results_column(const struct trials_view *view, int width)
{
    int room = width - MAX(results_width(view, SHORT_VERDICT), width * 2 / 5);
    return MIN(view->label_columns, MAX(room, width / 4));
}

/* Beyond the width when there is no room for them. */
static int expects_column(const struct trials_view *view, int width)
{
    int column = results_column(view, width) + results_width(view, WHOLE_VERDICT);
    return column + LEAST_LABEL > width || (ablation && sides(view)) ? width : column;
}

static void put_results(struct pen *pen, const struct trials_view *view, const struct row *row)
{
    for (size_t side = 0; side < sides(view); side++) {
        int end = pen->x + view->rate_columns;
        AUTO_STYLED struct styled rate = {0};
        put_rate(&rate, batch_tally(&batch, row->trial, side ? row->variant : 0));
        pen_styled(pen, &rate);
        pen_to(pen, end);
    }
    AUTO_STYLED struct styled change = {0};
    detail_put_change(&change, &batch, row->trial, row->variant);
    /* The p is in the detail too, so it gives way whole. */
    const char *p = strstr(buf_text(&change.text), " (");
    if (p && pen->x + styled_width(&change) > pen->end)
        styled_cut(&change, (size_t)(p - change.text.data));
    pen_styled(pen, &change);
}

static void draw_row(void *context, size_t index, struct pen *pen)
{
    const struct trials_view *view = context;
    const struct row *row = &view->rows.at[index];
    struct pen results = pen_at(pen->canvas, results_column(view, pen->canvas.width), pen->y);
    AUTO_FREE char *aside = aside_of(row);
    pen->end = results.x - GAP;
    if (*aside && pen->end - pen->x >= (int)strlen(aside) + LEAST_LABEL / 2)
        pen_right(pen, STYLE_MUTED, "%s", aside);
    pen_put(pen, STYLE_TEXT, label_of(row));
    if (row->trial != SIZE_MAX)
        put_results(&results, view, row);
    pen_to(&results, expects_column(view, pen->canvas.width));
    if (results.x >= results.end)
        return;
    AUTO_BUF struct buf expects = {0};
    trial_put_expectations(&expects, json_get(row->entry, "trial"), " · ");
    pen_put(&results, STYLE_MUTED, expects.data);
}

static void draw_heading(const struct trials_view *view, struct canvas row)
{
    canvas_take_left(&row, GAP);
    struct pen pen = pen_at(row, 0, 0);
    pen_put(&pen, STYLE_MUTED, sides(view) && ablation ? "rule" : "trial");
    for (size_t i = 0; i < sides(view); i++) {
        pen_to(&pen, results_column(view, row.width) + (int)i * view->rate_columns);
        pen_put(&pen, STYLE_MUTED, detail_side(&batch, i));
    }
    pen_to(&pen, expects_column(view, row.width));
    if (pen.x < pen.end)
        pen_put(&pen, STYLE_MUTED, "expects");
}

static void label(struct frame *frame, const struct trials_view *view)
{
    styled_put(&frame->title, STYLE_STRONG, "Trials");
    if (view->persona)
        styled_format(&frame->title, STYLE_MUTED, " · %s", marks_name(view->persona));
    if (batch.running)
        styled_format(&frame->status, STYLE_ACCENT, "running %zu of %zu", batch.finished,
                      batch.count);
    else
        styled_format(&frame->status, STYLE_MUTED, "%zu run%s of each", rounds, plural(rounds));
    if (view->stale)
        styled_put(&frame->note, STYLE_WARNING,
                   keys_in("! It has changed since this run; {trials.run} runs it again"));
    if (view->stale || !has_results(view))
        return;
    size_t done = 0;
    for (size_t i = 0; i < batch.count; i++)
        done += batch.attempts[i].state == ATTEMPT_DONE;
    if (batch.done && done < batch.count)
        styled_format(&frame->note, STYLE_WARNING, "stopped after %zu of %zu · ", done,
                      batch.count);
    lines_put_usage(&frame->note, batch_usage(&batch));
}

static void trials_draw(struct panel *panel, struct canvas canvas)
{
    struct trials_view *view = view_of(panel);
    label(&panel->frame, view);
    if (!view->rows.count) {
        pen_paragraph(
            canvas, STYLE_MUTED,
            no_persona(panel)
                ? no_persona(panel)
                : keys_in(
                      "A trial is a message, and what a good reply does. Press {trials.new} to "
                      "write one, "
                      "or {composer.trial} in the composer to make one of the reply on screen."));
        return;
    }
    int height = MIN((int)view->rows.count + 1, MAX(canvas.height * 3 / 5, 3));
    struct canvas grid = canvas_take_top(&canvas, height);
    draw_heading(view, canvas_take_top(&grid, 1));
    panel->frame.scroll =
        list_draw(&view->list, view->rows.count, grid, panel->focused, draw_row, view);
    if (canvas.height < 2)
        return;
    frame_divide(&panel->frame, height);
    canvas_take_top(&canvas, 1);
    const struct row *row = chosen(panel);
    if (row->trial == SIZE_MAX)
        detail_draw_trial(canvas, row->entry);
    else
        detail_draw_result(canvas, &batch, row->trial, row->variant);
}

static bool trials_key(struct panel *panel, int key)
{
    struct trials_view *view = view_of(panel);
    return list_key(&view->list, view->rows.count, key);
}

static void trials_close(struct panel *panel)
{
    struct trials_view *view = panel->state;
    cJSON_Delete(view->trials);
    VEC_FREE(view->rows);
}

const struct panel_ops trials_panel = {
    .name = "trials",
    .title = "Trials",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct trials_view),
    .commands = commands,
    .draw = trials_draw,
    .key = trials_key,
    .close = trials_close,
};
