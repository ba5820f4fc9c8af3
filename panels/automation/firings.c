/* An automation's history. Each firing leads to its run's timeline. */
#include "capabilities/automation/firings.h"

#include "capabilities/watches/report.h"
#include "core/store/db.h"
#include "panels/automation/automation.h"
#include "panels/common/vacant.h"
#include "panels/runs/tab.h"

enum { MOST_FIRINGS = 200, DETAIL_ROWS = 2 };

struct firings {
    struct list list;
    struct doc *doc;
    cJSON *history;
    int64_t read_at; /* db_changes */
};

void firing_put(struct styled *out, const cJSON *firing)
{
    const char *status = json_text(firing, "status");
    bool done = text_same(status, "done"), cut = text_same(status, "cut");
    bool open = text_same(status, "waiting") || text_same(status, "running");
    AUTO_BUF struct buf line = {0};
    buf_put(&line, done ? "✓ " : open ? "… " : "✗ ");
    report_put_time(&line, json_long(firing, "time", 0));
    buf_format(&line, " by %s, %s", json_text(firing, "by"), cut ? "cut off" : status);
    if (json_long(firing, "count", 1) > 1)
        buf_format(&line, " %ld times", json_long(firing, "count", 1));
    const char *why = json_text(firing, "why");
    if (why)
        buf_format(&line, ": %.*s", (int)strcspn(why, "\n"), why);
    styled_put(out, done || open ? STYLE_TEXT : STYLE_DANGER, line.data);
}

static const cJSON *history_of(struct panel *panel)
{
    struct firings *firings = panel->state;
    int64_t changes = db_changes();
    if (!firings->history || firings->read_at != changes || firings->doc != stage_document()) {
        cJSON_Delete(firings->history);
        firings->doc = stage_document();
        firings->history =
            firings->doc ? firings_history(firings->doc, MOST_FIRINGS) : json_array();
        firings->read_at = changes;
    }
    return firings->history;
}

static const cJSON *selected(struct panel *panel)
{
    return cJSON_GetArrayItem(history_of(panel),
                              (int)((struct firings *)panel->state)->list.cursor);
}

static void draw_row(void *history, size_t index, struct pen *pen)
{
    AUTO_STYLED struct styled line = {0};
    firing_put(&line, cJSON_GetArrayItem(history, (int)index));
    pen_styled(pen, &line);
}

static void draw(struct panel *panel, struct canvas canvas)
{
    struct firings *firings = panel->state;
    size_t count = json_count(history_of(panel));
    styled_format(&panel->frame.title, STYLE_STRONG, "Firings of %s",
                  firings->doc ? firings->doc->name : "nothing");
    if (!count) {
        vacant_draw(canvas, "It has not fired yet.",
                    keys_in("{automation.fire} in the list fires it by hand."));
        return;
    }
    if (canvas.height > 2 * DETAIL_ROWS) {
        AUTO_FREE char *event =
            firing_event(json_long(selected(panel), "id", 0), (size_t)canvas.width * DETAIL_ROWS);
        pen_paragraph(canvas_take_bottom(&canvas, DETAIL_ROWS), STYLE_MUTED,
                      json_text_or(selected(panel), "why", event ? event : "It had no event."));
        canvas_take_bottom(&canvas, 1);
        frame_divide(&panel->frame, canvas.height);
    }
    panel->frame.scroll =
        list_draw(&firings->list, count, canvas, panel->focused, draw_row, firings->history);
}

static bool take_key(struct panel *panel, int key)
{
    return list_key(&((struct firings *)panel->state)->list, json_count(history_of(panel)), key);
}

static void close_panel(struct panel *panel)
{
    cJSON_Delete(((struct firings *)panel->state)->history);
}

static const char *why_no_steps(struct panel *panel)
{
    return json_long(selected(panel), "run", 0) ? NULL : "Nothing ran for this";
}

static void show_steps(struct panel *panel, int unused)
{
    timeline_open(json_long(selected(panel), "run", 0));
}

static const struct command commands[] = {
    {"firings.steps", "enter", "Show its steps", show_steps, "steps", .why_not = why_no_steps},
    {0},
};

const struct panel_ops firings_panel = {
    .name = "firings",
    .title = "Firings",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct firings),
    .commands = commands,
    .close = close_panel,
    .draw = draw,
    .key = take_key,
};
