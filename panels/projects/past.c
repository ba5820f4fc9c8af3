#include "panels/projects/past.h"

#include "capabilities/coding/undo.h"
#include "capabilities/selection.h"
#include "core/runs/follow.h"
#include "core/store/db.h"
#include "panels/common/marks.h"
#include "panels/projects/coding.h"
#include "panels/runs/tab.h"
#include "tui/widgets/list.h"

enum { MOST_RUNS = 200, STATUS_COLUMNS = 16 };

static struct {
    const struct doc *project;
    int64_t changes;
    struct runs_page page;
} cache;

static void record_changed(void *unused)
{
    if (cache.project)
        shell_redraw_soon();
    cache.project = NULL;
}

const struct runs_page *past_runs(const struct doc *project)
{
    static struct follower follower = {record_changed};
    int64_t changes = db_changes();
    if (project && cache.project == project && cache.changes == changes)
        return &cache.page;
    follow_start(&follower);
    cache.project = project;
    cache.changes = changes;
    runs_page_free(&cache.page);
    if (project && project->revision)
        runs_read(&cache.page, &(struct runs_filter){.project = project->name}, MOST_RUNS);
    return &cache.page;
}

static bool is_held(const struct run_row *run)
{
    struct holds holds = gate_holds();
    VEC_EACH (call, holds)
        if ((*call)->run == run->id)
            return true;
    return false;
}

void past_put_status(struct styled *out, const struct run_row *run)
{
    static const struct {
        enum style style;
        const char *sign;
    } looks[] = {[RUN_RUNNING] = {STYLE_ACCENT, "·"},
                 [RUN_DONE] = {STYLE_OK, "✓"},
                 [RUN_FAILED] = {STYLE_DANGER, "✗"},
                 [RUN_CANCELLED] = {STYLE_MUTED, "✗"},
                 [RUN_INTERRUPTED] = {STYLE_WARNING, "!"}};
    size_t look = MIN((size_t)run->status, COUNT(looks) - 1);
    if (is_held(run))
        styled_put(out, STYLE_WARNING, "! held");
    else
        styled_format(out, looks[look].style, "%s %s", looks[look].sign,
                      run_status_names[run->status]);
}

struct past {
    struct list list;
    int64_t chosen; /* so that a new run does not move another under the cursor */
};

static const struct runs_page *listed(void)
{
    return past_runs(selection_get(project_type));
}

static const struct run_row *chosen(struct panel *panel)
{
    struct past *past = panel->state;
    const struct runs_page *page = listed();
    past->list.cursor = 0;
    VEC_EACH (run, page->rows)
        if (run->id == past->chosen)
            past->list.cursor = (size_t)(run - page->rows.at);
    const struct run_row *run = page->rows.count ? &page->rows.at[past->list.cursor] : NULL;
    past->chosen = run ? run->id : 0;
    return run;
}

static const char *none(struct panel *panel)
{
    return chosen(panel) ? NULL : "This project has no runs yet";
}

static const char *no_transcript(struct panel *panel)
{
    return none(panel) || chosen(panel)->conversation ? none(panel) : "It has no conversation";
}

/* What another process, or a job, is doing is live only in the timeline. */
static void watch(struct panel *panel, int unused)
{
    int64_t run = chosen(panel)->id, conversation = chosen(panel)->conversation;
    const struct chat *chat = chat_find(conversation);
    bool elsewhere = chosen(panel)->status == RUN_RUNNING && !(chat && chat->turn);
    shell_close(panel);
    if (elsewhere)
        timeline_open(run);
    else
        coding_watch(conversation);
}

static void show_timeline(struct panel *panel, int unused)
{
    timeline_open(chosen(panel)->id);
}

static void undo(struct panel *panel, int unused)
{
    coding_undo(chosen(panel)->id);
}

static bool is_running(struct panel *panel)
{
    return chosen(panel) && chosen(panel)->status == RUN_RUNNING;
}

static void cancel(struct panel *panel, int unused)
{
    if (!coding_cancel(chosen(panel)->conversation))
        shell_toast(TOAST_INFO, "Another process runs it; cancel it there");
}

static const struct command commands[] = {
    {"past.watch", "enter", "Watch it, or follow it up, in the composer", watch, "watch",
     .why_not = no_transcript},
    {"past.cancel", "c ctrl+c", "Cancel the run", cancel, "cancel", .when = is_running},
    {"past.undo", "z", "Undo the run's edits", undo, "undo run", .why_not = none},
    {"past.timeline", "t", "Open its timeline", show_timeline, "timeline", .why_not = none},
    {0},
};

static void draw_run(void *context, size_t index, struct pen *pen)
{
    const struct run_row *run = &((const struct runs_page *)context)->rows.at[index];
    AUTO_STYLED struct styled status = {0};
    past_put_status(&status, run);
    marks_put_time(pen, run->started);
    size_t files = undo_pending(run->id);
    if (files)
        pen_right(pen, STYLE_DRAFT, "%zu file%s ", files, plural(files));
    pen_styled(pen, &status);
    pen_to(pen, STATUS_COLUMNS);
    pen_format(pen, STYLE_ASSISTANT, "%s  ", run->persona);
    pen_put(pen, STYLE_TEXT, run->title);
}

static void past_draw(struct panel *panel, struct canvas canvas)
{
    const struct doc *project = selection_get(project_type);
    styled_format(&panel->frame.title, STYLE_STRONG, "Runs in %s", project ? project->name : "");
    if (!chosen(panel))
        pen_line(canvas, 0, STYLE_MUTED, "There are none yet.");
    const struct runs_page *page = listed();
    panel->frame.scroll = list_draw(&((struct past *)panel->state)->list, page->rows.count, canvas,
                                    panel->focused, draw_run, (void *)page);
}

static bool past_key(struct panel *panel, int key)
{
    struct past *past = panel->state;
    if (!chosen(panel) || !list_key(&past->list, cache.page.rows.count, key))
        return false;
    past->chosen = cache.page.rows.at[past->list.cursor].id;
    return true;
}

const struct panel_ops past_panel = {
    .name = "past",
    .title = "A project's runs",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct past),
    .commands = commands,
    .draw = past_draw,
    .key = past_key,
};
