#include "panels/runs/pruning.h"

#include "core/runs/prune.h"
#include "core/store/errand.h"
#include "tui/shell/dialog.h"

enum { DAY_MS = 24 * 3600 * 1000, MOST_DAYS = 36500, PAUSE_MS = 25 };

/* These outlive the tab, so that leaving it does not stop the work half way. */
static struct prune plan;
static struct timer next;
static int64_t before;
static bool planning; /* the plan is then the worker's */

static void prune_on(void *unused)
{
    struct error err;
    bool ok = prune_step(&plan, &err);
    if (ok && plan.done < plan.runs.count) {
        timer_start(&next, PAUSE_MS, prune_on, NULL);
        return;
    }
    if (ok)
        shell_toast(TOAST_OK, "Pruned %zu run%s", plan.done, plural(plan.done));
    else
        shell_toast(TOAST_ERROR, "Pruned only %zu of %zu: %s", plan.done, plan.runs.count,
                    err.text);
    prune_free(&plan);
}

static void prune_if_sure(void *unused, int option)
{
    if (option == 1)
        prune_on(NULL);
    else
        prune_free(&plan);
}

static void make_plan(void *unused)
{
    plan = prune_plan(before);
}

static void confirm(void *unused)
{
    planning = false;
    if (!plan.runs.count) {
        shell_toast(TOAST_INFO, "No run that has ended is that old");
        return;
    }
    AUTO_FREE char *title = xformat("Delete %zu run%s?", plan.runs.count, plural(plan.runs.count));
    AUTO_BUF struct buf text = {0};
    buf_put(&text, "Their timelines go for good. Conversations and spend stay.");
    if (plan.undoable)
        buf_format(&text, " The edits of %zu can then no longer be undone.", plan.undoable);
    dialog_choose(&(struct choice_dialog){title, text.data,
                                          .options = {{"n", "Keep them"}, {"y", "Delete them"}},
                                          .done = prune_if_sure});
}

static bool take_age(void *unused, const char *answer, struct error *err)
{
    if (!answer)
        return true;
    AUTO_FREE char *typed = text_trimmed(answer);
    int64_t days = text_whole(typed, MOST_DAYS);
    if (days < 0)
        return fail(err, "give a whole number of days, from 0 to %d", MOST_DAYS);
    before = loop_wall() - days * DAY_MS;
    planning = true;
    errand_run(make_plan, confirm, NULL);
    return true;
}

void pruning_ask(struct panel *panel, int unused)
{
    dialog_prompt(&(struct prompt_dialog){"Prune old runs", "Older than how many days?", "30",
                                          "days", take_age});
}

const char *pruning_busy(struct panel *panel)
{
    return planning || next.armed ? "Old runs are still being pruned" : NULL;
}
