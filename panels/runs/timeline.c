/* One run: what was asked, what it cost, and its steps. */
#include "capabilities/coding/coding.h"
#include "capabilities/coding/undo.h"
#include "core/runs/follow.h"
#include "panels/common/marks.h"
#include "panels/composer/lines.h"
#include "panels/runs/actions.h"
#include "panels/runs/columns.h"
#include "panels/runs/steps.h"
#include "panels/runs/tab.h"

struct timeline_view {
    struct run_subject subject;
    struct run_row row;
    bool is_gone;
    int64_t purges; /* when the steps were begun */
    struct run_steps steps;
    struct follower follower;
    struct timer reading;
    cJSON *files;   /* from undo_files */
    char *ending;   /* of a coding run that wrote no file */
    size_t counted; /* the steps' `writes` when that was read */
};

static struct run_steps *steps_of(struct panel *panel)
{
    return &((struct timeline_view *)panel->state)->steps;
}

static const struct run_row *shown(struct panel *panel)
{
    const struct timeline_view *view = panel->state;
    return view->is_gone ? NULL : &view->row;
}

static void read_on(void *context)
{
    struct timeline_view *view = context;
    int64_t run = view->steps.timeline.run, purges = runs_purges();
    if (purges != view->purges) {
        view->purges = purges;
        steps_free(&view->steps);
        view->steps.timeline.run = run;
    }
    /* The row comes first, so that one which has ended is never shown with events to come. */
    run_row_free(&view->row);
    view->is_gone = !runs_get(run, &view->row, NULL);
    xreplace(&view->ending, NULL);
    if (steps_read(&view->steps)) {
        timer_start(&view->reading, 0, read_on, view);
    } else if (view->counted != view->steps.writes) {
        view->counted = view->steps.writes;
        cJSON_Delete(view->files);
        view->files = undo_files(view->row.id);
    } else if (!view->counted && view->row.kind == RUN_CODING && view->row.ended) {
        view->ending = coding_summary(view->row.id);
    }
    shell_redraw_soon();
}

static void fold(struct panel *panel, int how)
{
    if (!steps_fold(steps_of(panel), (enum folding)how))
        shell_toast(TOAST_INFO, "There is no more to this step");
}

static void skip(struct panel *panel, int way)
{
    steps_skip(steps_of(panel), way);
}

static void fold_files(struct panel *panel, int unused)
{
    steps_fold_files(steps_of(panel));
}

static const char *no_files(struct panel *panel)
{
    return steps_of(panel)->writes ? NULL : "This run changed no file";
}

static const struct command commands[] = {
    {"timeline.fold", "enter space", "Fold or unfold the step", fold, "unfold", FOLD_EITHER_WAY},
    {"timeline.unfold", "l right", "Unfold the step", fold, .value = UNFOLD, .unlisted = true},
    {"timeline.shut", "h left", "Fold the step", fold, .value = FOLD, .unlisted = true},
    {"timeline.diffs", "d", "Fold or unfold every diff", fold_files, "diffs", .why_not = no_files},
    ACTIONS_ROWS("timeline"),
    {"timeline.next", "}", "Next step", skip, .value = 1, .unlisted = true},
    {"timeline.previous", "{", "Previous step", skip, .value = -1, .unlisted = true},
    {0},
};

static void put_files(struct styled *out, const struct timeline_view *view)
{
    long added = 0, removed = 0;
    size_t count = json_count(view->files), undone = 0;
    JSON_EACH (file, view->files) {
        added += json_long(file, "added", 0);
        removed += json_long(file, "removed", 0);
        undone += json_true(file, "undone");
    }
    if (count) {
        styled_format(out, STYLE_TEXT, "%zu file%s changed ", count, plural(count));
        styled_format(out, STYLE_ADDED, "+%ld ", added);
        styled_format(out, STYLE_REMOVED, "−%ld", removed);
    } else if (view->ending) {
        styled_put(out, STYLE_MUTED, view->ending);
    }
    if (undone)
        styled_format(out, STYLE_WARNING, " · %zu undone", undone);
}

static void draw_head(const struct run_row *row, struct canvas canvas)
{
    struct pen pen = pen_at(canvas, 0, 0);
    marks_put_time(&pen, row->started);
    pen_put(&pen, STYLE_STRONG, *row->title ? row->title : row->caller);

    AUTO_STYLED struct styled facts = {0};
    if (*row->behalf)
        styled_format(&facts, STYLE_ACCENT, "for %s%s", row->behalf, *row->model ? " · " : "");
    else if (!*row->model)
        styled_format(&facts, STYLE_MUTED, "a call by %s", row->caller);
    if (*row->model) {
        lines_put_usage(&facts, row->usage);
        styled_format(&facts, STYLE_MUTED, " · %s/%s", row->provider, row->model);
    }
    pen = pen_at(canvas, 0, 1);
    pen_styled(&pen, &facts);
}

static void label_frame(struct frame *frame, const struct timeline_view *view)
{
    const struct run_row *row = &view->row;
    if (*row->persona)
        styled_format(&frame->title, STYLE_ASSISTANT, " · %s", row->persona);
    styled_format(&frame->title, STYLE_MUTED, "%s%s", *row->project ? " in " : " · ",
                  *row->project ? row->project : run_kind_names[row->kind]);
    AUTO_BUF struct buf took = {0};
    run_put_duration(&took, row);
    columns_put_status(&frame->status, row);
    styled_format(&frame->status, STYLE_MUTED, " · %s", buf_text(&took));
    if (row->status == RUN_RUNNING)
        columns_tick();
    put_files(&frame->note, view);
}

static void timeline_draw(struct panel *panel, struct canvas canvas)
{
    enum { HEAD_ROWS = 2 };
    struct timeline_view *view = panel->state;
    styled_format(&panel->frame.title, STYLE_STRONG, "Run %lld",
                  (long long)view->steps.timeline.run);
    if (view->is_gone) {
        pen_line(canvas, 0, STYLE_MUTED, "This run is no longer on record.");
        return;
    }
    label_frame(&panel->frame, view);
    draw_head(&view->row, canvas_take_top(&canvas, HEAD_ROWS + 1));
    frame_divide(&panel->frame, HEAD_ROWS);
    if (!view->steps.all.count)
        pen_line(canvas, 0, STYLE_MUTED, "Nothing is on record for it.");
    panel->frame.scroll = steps_draw(&view->steps, view->row.started, canvas, panel->focused);
}

static bool timeline_key(struct panel *panel, int key)
{
    return steps_key(steps_of(panel), key);
}

static void timeline_start(struct panel *panel, const void *run)
{
    struct timeline_view *view = panel->state;
    view->subject.row = shown;
    view->steps.timeline.run = *(const int64_t *)run;
    view->follower = (struct follower){read_on, view};
    follow_start(&view->follower);
    read_on(view);
    view->steps.follows = actions_running(panel);
}

static void timeline_close(struct panel *panel)
{
    struct timeline_view *view = panel->state;
    follow_stop(&view->follower);
    timer_stop(&view->reading);
    steps_free(&view->steps);
    run_row_free(&view->row);
    cJSON_Delete(view->files);
    free(view->ending);
}

const struct panel_ops timeline_panel = {
    .name = "timeline",
    .title = "Timeline",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct timeline_view),
    .commands = commands,
    .open = timeline_start,
    .close = timeline_close,
    .draw = timeline_draw,
    .key = timeline_key,
};

void timeline_open(int64_t run)
{
    shell_close(shell_find(&timeline_panel));
    shell_open(&timeline_panel, &run, true);
}
