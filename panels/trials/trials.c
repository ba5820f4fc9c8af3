#include "panels/trials/trials.h"

#include "capabilities/trials/report.h"
#include "core/trials/trial.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/composer/lines.h"
#include "panels/composer/try.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"
#include "tui/widgets/list.h"

enum { RATE_COLUMNS = 11, VERDICT_COLUMNS = 28, MOST_ROUNDS = 1000 };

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
    size_t rows_for; /* the batch's progress */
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

static struct trials_view *view_of(struct panel *panel)
{
    struct trials_view *view = panel->state;
    struct doc *persona = try_persona();
    if (view->persona != persona || view->version != docs_version() || view->rows_for == SIZE_MAX) {
        cJSON_Delete(view->trials);
        view->trials = persona ? trials_of(persona, VIEW_DRAFTS) : NULL;
        view->persona = persona;
        view->version = docs_version();
        view->stale = has_results(view) && batch_is_stale(&batch);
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
    /* While it runs the rows stay still. */
    if (view->rows.count && !batch.running)
        qsort(view->rows.at, view->rows.count, VEC_SIZE(view->rows), by_rank);
    return view;
}

static void progressed(void *context)
{
    if (batch.done && !shell_find(&trials_panel))
        shell_toast(TOAST_INFO, "The trials have finished; F9 shows them");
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
    return json_first(view_of(panel)->trials) ? NULL : "There are no trials yet; n makes one";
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
               : "It has not run yet; r runs the trials";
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
    {"trials.run", "r", "Run the trials, saved against draft", run, "run", .why_not = no_trials},
    {"trials.open", "enter", "Read its transcripts", open_runs, "transcripts", .why_not = no_runs},
    {"trials.back", "t", "Back from the rules to the trials", back_to_trials, "trials",
     .when = shows_rules},
    {"trials.new", "n", "New trial", make, "new", .why_not = no_persona},
    {"trials.ablate", "a", "Run without each rule in turn", ablate, "ablate", .why_not = no_trials},
    {"trials.edit", "e", "Edit the trial", alter, "edit", false, .why_not = no_trial_chosen},
    {"trials.remove", "x", "Remove the trial", alter, .value = true, .why_not = no_trial_chosen},
    {"trials.more", "+", "More runs of each", set_rounds, "runs", 1, "+-"},
    {"trials.fewer", "-", "Fewer runs of each", set_rounds, .value = -1},
    {"trials.rounds", "#", "Set the runs of each", set_rounds},
    {0},
};

static void put_rate(struct pen *pen, struct tally tally)
{
    AUTO_BUF struct buf rate = {0};
    report_put_rate(&rate, tally);
    bool any = tally.passed || tally.failed || tally.errors;
    int end = pen->x + RATE_COLUMNS;
    if (any)
        pen_format(pen,
                   tally.errors   ? STYLE_WARNING
                   : tally.failed ? STYLE_DANGER
                                  : STYLE_OK,
                   "%s %s ",
                   tally.errors   ? "!"
                   : tally.failed ? "✗"
                                  : "✓",
                   rate.data);
    pen_to(pen, end);
}

static int results_width(int width)
{
    return MIN(2 * RATE_COLUMNS + VERDICT_COLUMNS, width * 2 / 3);
}

static void draw_row(void *context, size_t index, struct pen *pen)
{
    const struct row *row = &((const struct trials_view *)context)->rows.at[index];
    const struct variant *variant =
        row->trial == SIZE_MAX ? NULL : &batch.variants.at[row->variant];
    struct pen results = pen_at(pen->canvas, pen->end - results_width(pen->canvas.width), pen->y);
    pen->end = results.x - 1;
    if (!row->entry && variant)
        pen_right(pen, STYLE_MUTED, "%ld tok", variant->rule_tokens);
    else if (json_text(json_get(json_get(row->entry, "trial"), "expect"), "judge"))
        pen_right(pen, STYLE_MUTED, "model-judged");
    pen_put(pen, STYLE_TEXT,
            variant && !row->entry ? variant->label : json_text(row->entry, "label"));
    if (!variant)
        return;
    struct tally before = batch_tally(&batch, row->trial, 0),
                 after = batch_tally(&batch, row->trial, row->variant);
    put_rate(&results, before);
    if (!row->variant)
        return;
    put_rate(&results, after);
    AUTO_BUF struct buf verdict = {0};
    if (row->entry)
        report_put_change(&verdict, before, after);
    else
        report_put_worth(&verdict, &batch, row->variant);
    enum change change = tally_change(before, after);
    bool real = change == CHANGE_WORSE || change == CHANGE_BETTER,
         good = (change == CHANGE_BETTER) == !!row->entry;
    pen_put(&results, !real ? STYLE_MUTED : good ? STYLE_OK : STYLE_DANGER, buf_text(&verdict));
}

static void draw_heading(const struct trials_view *view, struct canvas row)
{
    struct pen pen = pen_at(row, 2, 0);
    bool results = has_results(view);
    pen_put(&pen, STYLE_MUTED,
            results && ablation ? "rule, by the trial that it moves most" : "trial");
    for (size_t i = 0; results && i < MIN(batch.variants.count, 2); i++) {
        pen_to(&pen, row.width - results_width(row.width) + (int)i * RATE_COLUMNS);
        pen_put(&pen, STYLE_MUTED, !ablation ? batch.variants.at[i].label : i ? "without" : "with");
    }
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
        styled_put(&frame->note, STYLE_WARNING, "! It has changed since this run; r runs it again");
    else if (has_results(view))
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
                : "A trial is a message, and what a good reply does. Press n to write one, "
                  "or Alt+N in the composer to make one of the reply on screen.");
        return;
    }
    draw_heading(view, canvas_take_top(&canvas, 1));
    panel->frame.scroll =
        list_draw(&view->list, view->rows.count, canvas, panel->focused, draw_row, view);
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
