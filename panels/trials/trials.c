#include "panels/trials/trials.h"

#include "core/trials/trial.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/common/vacant.h"
#include "panels/composer/lines.h"
#include "panels/composer/try.h"
#include "panels/trials/detail.h"
#include "panels/trials/results.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

enum { MOST_ROUNDS = 1000 };

/* A run outlives the panel, so that it goes on while the operator edits. */
static struct batch batch;
static size_t rounds = BATCH_ROUNDS;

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

static struct results *results_of(struct panel *panel)
{
    results_update(panel->state, &batch, try_persona());
    return panel->state;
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

static void forget_run(struct panel *unused_panel, int unused)
{
    struct panel *panel = shell_find(&trials_panel);
    shell_close(shell_find(&transcripts_panel));
    batch_free(&batch);
    if (panel)
        ((struct results *)panel->state)->rows_for = SIZE_MAX;
}

static void start(struct doc *persona, bool ablating)
{
    struct error err;
    forget_run(NULL, 0);
    batch = plan(persona, ablating);
    if (!batch_start(&batch, &err))
        shell_toast(TOAST_ERROR, "Not started: %s", err.text);
}

static const char *no_persona(struct panel *panel)
{
    return results_of(panel)->persona ? NULL
                                      : "No persona uses this, so there is none to try it on";
}

static const char *no_trials(struct panel *panel)
{
    return json_first(results_of(panel)->trials)
               ? NULL
               : keys_in("There are no trials yet; {trials.new} makes one");
}

static void run(struct panel *panel, int unused)
{
    start(results_of(panel)->persona, false);
}

static void ablation_answered(void *persona, int option)
{
    if (option == 1)
        start(persona, true);
}

static void ablate(struct panel *panel, int unused)
{
    struct batch planned = plan(results_of(panel)->persona, true);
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
                                              .context = results_of(panel)->persona});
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

static const struct result_row *chosen(struct panel *panel)
{
    const struct results *table = results_of(panel);
    return table->list.cursor < table->rows.count ? &table->rows.at[table->list.cursor] : NULL;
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
    transcripts_open(&batch, chosen(panel)->trial, chosen(panel)->variant);
}

static void make(struct panel *panel, int unused)
{
    trials_make_new(results_of(panel)->persona);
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
    return results_are_of_rules(results_of(panel)) && !batch.running;
}

static const struct command commands[] = {
    {"trials.stop", "ctrl+c", "Stop the run", stop, "stop", .when = running},
    {"trials.run", "t", "Run the trials, saved against draft", run, "run", .why_not = no_trials},
    {"trials.open", "enter", "Read its transcripts", open_runs, "transcripts", .why_not = no_runs},
    {"trials.back", "v", "Back from the rules to the trials", forget_run, "trials",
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

static void label(struct frame *frame, const struct results *table)
{
    styled_put(&frame->title, STYLE_STRONG, "Trials");
    if (table->persona)
        styled_format(&frame->title, STYLE_MUTED, " · %s", marks_name(table->persona));
    if (batch.running)
        styled_format(&frame->status, STYLE_ACCENT, "running %zu of %zu", batch.finished,
                      batch.count);
    else
        styled_format(&frame->status, STYLE_MUTED, "%zu run%s of each", rounds, plural(rounds));
    if (table->stale)
        styled_put(&frame->note, STYLE_WARNING,
                   keys_in("! It has changed since this run; {trials.run} runs it again"));
    if (table->stale || !results_have_run(table))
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
    struct results *table = results_of(panel);
    label(&panel->frame, table);
    if (!table->rows.count) {
        vacant_draw(canvas, "No trials yet.",
                    no_persona(panel)
                        ? no_persona(panel)
                        : keys_in("Press {trials.new} to write one, or {composer.trial} in the "
                                  "composer to make one of the reply on screen. A trial is a "
                                  "message, and what a good reply does."));
        return;
    }
    int height = MIN((int)table->rows.count + 1, MAX(canvas.height * 3 / 5, 3));
    panel->frame.scroll = results_draw(table, canvas_take_top(&canvas, height), panel->focused);
    if (canvas.height < 2)
        return;
    frame_divide(&panel->frame, height);
    canvas_take_top(&canvas, 1);
    const struct result_row *row = chosen(panel);
    if (row->trial == SIZE_MAX)
        detail_draw_trial(canvas, row->entry);
    else
        detail_draw_result(canvas, &batch, row->trial, row->variant);
}

static bool trials_key(struct panel *panel, int key)
{
    struct results *table = results_of(panel);
    return list_key(&table->list, table->rows.count, key);
}

static void trials_close(struct panel *panel)
{
    results_free(panel->state);
}

const struct panel_ops trials_panel = {
    .name = "trials",
    .title = "Trials",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct results),
    .commands = commands,
    .draw = trials_draw,
    .key = trials_key,
    .close = trials_close,
};
