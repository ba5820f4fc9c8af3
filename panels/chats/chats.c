#include "panels/chats/chats.h"

#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/chats/scan.h"
#include "core/loop/worker.h"
#include "panels/common/marks.h"
#include "panels/common/vacant.h"
#include "tui/shell/shell.h"
#include "tui/widgets/list.h"

enum { FIRST_SLICE_MS = 10, SLICE_MS = 100, TYPING_MS = 120 };
enum { PROGRAM_COLUMNS = 8, FOLDER_COLUMNS = 16, ROOMY_COLUMNS = 70, DETAIL_ROWS = 2 };
enum { GLANCE_ROWS = 6, WORKING_ROWS = 16 };

struct chats_view {
    chatlogs shown;
    struct reading *reading; /* while it lists or searches */
    struct timer waiting;
    size_t read, total, unreadable;
    struct editor query;
    bool typing, stopped;
    struct list list;
};

/* Belongs to the worker's callbacks, and so outlives a view that has cancelled it. */
struct reading {
    struct chats_view *view;
    struct scan *scan;
    bool more;
};

static void work(void *context)
{
    struct reading *reading = context;
    int64_t until = loop_now() + (reading->scan->next ? SLICE_MS : FIRST_SLICE_MS);
    while ((reading->more = scan_step(reading->scan)) && loop_now() < until)
        continue;
}

static void worked(void *context)
{
    struct reading *reading = context;
    struct scan *scan = reading->scan;
    if (!scan->cancelled) {
        struct chats_view *view = reading->view;
        VEC_EACH (log, scan->found)
            VEC_PUSH(view->shown, *log);
        scan->found.count = 0;
        view->read = scan->next;
        view->total = scan->all.count;
        view->unreadable = scan->unreadable;
        view->reading = reading->more ? reading : NULL;
        shell_redraw_soon();
    }
    if (reading->more && !scan->cancelled) {
        worker_run(work, worked, reading);
        return;
    }
    scan_free(scan);
    free(reading);
}

static void cancel(struct chats_view *view)
{
    timer_stop(&view->waiting);
    if (view->reading)
        view->reading->scan->cancelled = true;
    view->reading = NULL;
}

static void start(void *context)
{
    struct chats_view *view = context;
    view->reading = xmalloc(sizeof *view->reading);
    *view->reading = (struct reading){view, scan_new(editor_text(&view->query))};
    worker_run(work, worked, view->reading);
}

static void restart(struct panel *panel, int after_ms)
{
    struct chats_view *view = panel->state;
    cancel(view);
    chatlogs_free(&view->shown);
    view->list = (struct list){0};
    view->read = view->total = view->unreadable = 0;
    view->stopped = false;
    timer_start(&view->waiting, after_ms, start, view);
}

static bool is_busy(struct panel *panel)
{
    const struct chats_view *view = panel->state;
    return view->reading || view->waiting.armed;
}

static bool is_typing(struct panel *panel)
{
    return ((struct chats_view *)panel->state)->typing;
}

static void stop(struct panel *panel, int unused)
{
    cancel(panel->state);
    ((struct chats_view *)panel->state)->stopped = true;
}

static void set_typing(struct panel *panel, int on)
{
    struct chats_view *view = panel->state;
    view->typing = on;
    if (on || !*editor_text(&view->query))
        return;
    editor_set(&view->query, "");
    restart(panel, 0);
}

static const struct chatlog *chosen(const struct chats_view *view)
{
    return view->list.cursor < view->shown.count ? &view->shown.at[view->list.cursor] : NULL;
}

static const char *nothing_chosen(struct panel *panel)
{
    return chosen(panel->state) ? NULL : "There is no chat here";
}

static void read_chosen(struct panel *panel, int unused)
{
    struct chats_view *view = panel->state;
    shell_close(shell_find(&chats_reader_panel));
    shell_open(&chats_reader_panel, &(struct chats_choice){chosen(view), editor_text(&view->query)},
               true);
}

static const struct command commands[] = {
    {"chats.open", "enter", "Read the chat, at the hit if there is one", read_chosen, "read",
     .why_not = nothing_chosen},
    {"chats.back", "esc", "Leave the search", set_typing, "back", false, .when = is_typing,
     .unlisted = true},
    {"chats.stop", "ctrl+c", "Stop looking, and keep what was found", stop, "stop",
     .when = is_busy},
    {"chats.search", "/", "Search every local chat", set_typing, "search", true},
    {"chats.refresh", "R", "Look for chats again", restart, "refresh"},
    {0},
};

static void draw_row(void *context, size_t index, struct pen *pen)
{
    const struct chatlog *log = &((struct chats_view *)context)->shown.at[index];
    marks_put_time(pen, log->time);
    pen_put(pen, log->format == &codex_format ? STYLE_ACCENT : STYLE_ASSISTANT, log->format->name);
    pen_to(pen, PROGRAM_COLUMNS);
    if (pen->canvas.width >= ROOMY_COLUMNS) {
        const char *folder = log->folder ? log->folder : "", *last = strrchr(folder, '/');
        struct canvas column =
            canvas_part(pen->canvas, (struct rect){pen->x, 0, FOLDER_COLUMNS, 1});
        pen_line(column, 0, STYLE_MUTED, "%s", last && last[1] ? last + 1 : folder);
        pen_to(pen, PROGRAM_COLUMNS + FOLDER_COLUMNS + 1);
    }
    struct pen title = *pen;
    title.end = log->excerpt ? pen->x + (pen->end - pen->x) * 2 / 5 : pen->end;
    pen_put(&title, STYLE_TEXT, log->title);
    pen_to(pen, title.end + 1);
    if (log->excerpt)
        pen_put(pen, STYLE_MUTED, log->excerpt);
}

static void draw_detail(const struct chatlog *log, struct canvas canvas)
{
    pen_line(canvas, 0, STYLE_MUTED, "%s%s%s%s%s", log->format->title,
             log->archived ? " · archived" : "", log->subagent ? " · subagent" : "",
             log->folder ? " · " : "", log->folder ? log->folder : "");
    pen_line(canvas, 1, log->excerpt ? STYLE_TEXT : STYLE_MUTED, "%s",
             log->excerpt ? log->excerpt : log->id);
}

static void put_status(struct panel *panel, struct styled *out)
{
    const struct chats_view *view = panel->state;
    styled_format(out, STYLE_MUTED, "%zu chat%s", view->shown.count, plural(view->shown.count));
    if (is_busy(panel) || view->stopped)
        styled_format(out, STYLE_ACCENT, " · %s %zu/%zu", view->stopped ? "stopped at" : "reading",
                      view->read, view->total);
    if (view->unreadable)
        styled_format(out, STYLE_WARNING, " · %zu unreadable", view->unreadable);
}

static void draw(struct panel *panel, struct canvas canvas)
{
    struct chats_view *view = panel->state;
    AUTO_FRAME struct frame frame = {.focused = panel->focused};
    struct canvas inside = frame_inside(canvas);
    int height = inside.height;
    styled_put(&frame.title, STYLE_STRONG, panel->ops->title);
    put_status(panel, &frame.status);
    if (view->typing) {
        editor_draw_filter(&view->query, canvas_take_top(&inside, 1), panel->focused);
        frame_divide(&frame, 1);
        canvas_take_top(&inside, 1);
    }
    if (chosen(view) && inside.height > 2 * DETAIL_ROWS + 1) {
        draw_detail(chosen(view), canvas_take_bottom(&inside, DETAIL_ROWS));
        frame_divide(&frame, height - DETAIL_ROWS - 1);
        canvas_take_bottom(&inside, 1);
    }
    bool none = !view->shown.count && !is_busy(panel) && !view->stopped;
    if (none && text_blank(editor_text(&view->query)))
        vacant_draw(inside, PLACES_EMPTY, PLACES_LOOKED_IN);
    else if (none)
        vacant_draw(inside, SCAN_NO_HIT, keys_in("{chats.back} lists every chat."));
    frame.scroll =
        list_draw(&view->list, view->shown.count, inside, panel->focused, draw_row, view);
    frame_draw(&frame, canvas);
}

static bool take_key(struct panel *panel, int key)
{
    struct chats_view *view = panel->state;
    return list_key(&view->list, view->shown.count, key);
}

static struct editor *query_editor(struct panel *panel)
{
    return is_typing(panel) ? &((struct chats_view *)panel->state)->query : NULL;
}

static void query_edited(struct panel *panel)
{
    restart(panel, TYPING_MS);
}

static void open_tab(struct panel *panel, const void *argument)
{
    ((struct chats_view *)panel->state)->query.placeholder = "words that one message holds";
    route_name_keys();
    restart(panel, 0);
}

static void close_tab(struct panel *panel)
{
    struct chats_view *view = panel->state;
    cancel(view);
    chatlogs_free(&view->shown);
    editor_free(&view->query);
}

/* A list is all that is here, so the composer gives way while it is in use. */
static int height(struct panel *panel, int width)
{
    return panel->focused ? WORKING_ROWS : GLANCE_ROWS;
}

const struct panel_ops chats_panel = {
    .name = "chats",
    .title = "Local chats",
    .state_size = sizeof(struct chats_view),
    .commands = commands,
    .height_for = height,
    .open = open_tab,
    .close = close_tab,
    .draw = draw,
    .editor = query_editor,
    .edited = query_edited,
    .key = take_key,
};
