#include "panels/runs/tab.h"

static const struct doctype *const no_type;
static const struct command commands[] = {{0}};

static void draw(struct panel *panel, struct canvas canvas)
{
    pen_line(canvas, 0, STYLE_MUTED, "No runs yet.");
}

const struct panel_ops runs_tab = {
    .name = "runs-tab", .title = "Runs", .data = &no_type, .commands = commands, .draw = draw};
const struct panel_ops timeline_panel = {.name = "timeline",
                                         .title = "Timeline",
                                         .placement = PLACE_COVER,
                                         .commands = commands,
                                         .draw = draw};
const struct panel_ops spending_panel = {.name = "spending",
                                         .title = "Spend",
                                         .placement = PLACE_COVER,
                                         .commands = commands,
                                         .draw = draw};

void timeline_open(int64_t run)
{
    shell_open(&timeline_panel, &run, true);
}

void runs_tab_follow(void)
{
    shell_redraw_soon();
}
