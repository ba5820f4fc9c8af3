#include "tui/shell/layout.h"

enum {
    USABLE_STAGE = 8,   /* rows, unless the stage says otherwise */
    ROOMY_STAGE = 14,   /* rows that a stage in use takes, if the dock stays usable */
    USABLE_DOCK = 8,    /* rows, frame included */
    SLIVER = 4,         /* a stage with fewer rows than this is not worth showing */
    GLIMPSE = 12,       /* columns of stage that side floats leave in view */
    USABLE_FLOAT = 36,  /* columns, frame included */
    SHARED_COLUMN = 16, /* rows that a tall float makes do with, under short ones */
    ANY_HEIGHT = 10000, /* more than any screen */
};

static enum dock_size dock_size;

void shell_size_dock(enum dock_size size)
{
    dock_size = size;
    shell_redraw_soon();
}

enum dock_size shell_dock_size(void)
{
    return dock_size;
}

static int inside_width(int width)
{
    return MAX(width - FRAME_COLUMNS, 0);
}

static int wanted_width(const struct panel *panel, int room)
{
    int share = CLAMP(room * 3 / 4, 64, 100);
    if (panel_is(panel, FLOATS))
        share = CLAMP(room * 2 / 5, 36, 72);
    int wanted = panel->ops->width ? panel->ops->width + FRAME_COLUMNS : share;
    if (panel->ops->widens)
        wanted = MAX(wanted, share);
    return panel_is(panel, COVERS) ? room : MIN(wanted, room);
}

static int wanted_height(struct panel *panel, int width)
{
    const struct panel_ops *ops = panel->ops;
    int rows = ops->height_for ? ops->height_for(panel, inside_width(width)) : ops->height;
    return rows > 0 && !panel_is(panel, COVERS) ? MIN(rows, ANY_HEIGHT) + FRAME_ROWS : ANY_HEIGHT;
}

static int shrunk_height(struct panel *dock, int width)
{
    const struct panel_ops *ops = dock->ops;
    return (ops->input_height ? ops->input_height(dock, inside_width(width)) : 1) + FRAME_ROWS;
}

static int usable_stage(int width)
{
    struct panel *stage = (struct panel *)stack_top(STAGES);
    if (!stage)
        return 0;
    int rows = stage->ops->height_for ? stage->ops->height_for(stage, width) : stage->ops->height;
    return rows ? rows : USABLE_STAGE;
}

static int dock_height(struct panel *dock, struct rect body, int stage_width)
{
    struct panel *working = (struct panel *)stack_recent(STAGES | FLOATS | DOCKS);
    int least = shrunk_height(dock, body.width);
    int wanted = dock_size == DOCK_SHRUNK ? least : MAX(wanted_height(dock, body.width), least);
    int spare = body.height - usable_stage(stage_width);
    int fair = MIN(wanted, MIN(body.height / 2 + 1, spare));
    bool cramped = fair < MIN(wanted, USABLE_DOCK);

    if (working == dock) {
        int height = cramped ? wanted : MAX(fair, least);
        return dock_size == DOCK_ZOOMED || body.height - height < SLIVER ? body.height : height;
    }
    fair = MIN(fair, MAX(body.height - ROOMY_STAGE, USABLE_DOCK));
    if (panel_is(working, FLOATS)) {
        int needed = wanted_height(working, wanted_width(working, stage_width));
        if (needed < ANY_HEIGHT || panel_is(working, COVERS))
            fair = MIN(fair, body.height - needed);
    }
    least = MIN(least, MAX(spare, 1 + FRAME_ROWS));
    int height = cramped ? least : MAX(fair, least);
    return body.height - height < SLIVER ? 0 : height;
}

static struct rect centred(struct rect room, int width, int height)
{
    height = MIN(height, room.height);
    return (struct rect){room.x + (room.width - width) / 2, room.y + (room.height - height) / 2,
                         width, height};
}

static bool is_tall(const struct panel *panel)
{
    return !panel->ops->height && !panel->ops->height_for;
}

/* The columns that the stage insists on, or 0. */
static int kept_clear(struct rect stage)
{
    const struct slot *top = stack_top(STAGES);
    int columns = top ? top->panel.ops->width : 0;
    return stage.width - columns > USABLE_FLOAT ? columns : 0;
}

/* Out of what is vacant, or else over the floats that are there. */
static struct rect new_column(enum placement side, int width, struct rect stage,
                              struct rect *vacant)
{
    int kept = kept_clear(stage);
    bool fits = width + MAX(kept, GLIMPSE) <= vacant->width;
    struct rect room = fits ? *vacant : stage;
    bool left = side == PLACE_LEFT && (fits || !kept);
    /* Or a sliver of what it covers would show. */
    if (!fits && kept)
        width = MAX(width, stage.x + stage.width - vacant->x - vacant->width);
    vacant->width -= fits ? width : 0;
    vacant->x += fits && left ? width : 0;
    return (struct rect){left ? room.x : room.x + room.width - width, room.y, width, room.height};
}

/* Floats stack in a column at their side, then start another, and overlap as a last resort. */
static void place_side(enum placement side, struct rect stage, struct rect *vacant)
{
    struct rect column = {0};
    int kept = kept_clear(stage);
    /* For a stage that needs its columns, tall floats go last, into the rows that are left. */
    for (int late = 0; late <= 1; late++) {
        EACH_SLOT (slot) {
            if (slot->panel.ops->placement != side || late != (kept && is_tall(&slot->panel)))
                continue;
            int width = MIN(wanted_width(&slot->panel, stage.width), stage.width - kept);
            int rows = late ? SHARED_COLUMN : wanted_height(&slot->panel, MAX(width, column.width));
            if (width > column.width || rows > column.height)
                column = new_column(side, width, stage, vacant);
            int height = wanted_height(&slot->panel, column.width);
            slot->place = column;
            slot->place.height = MIN(height, column.height);
            column.y += slot->place.height;
            column.height -= slot->place.height;
        }
    }
}

struct rect layout_between_floats(struct rect stage, bool tall_only)
{
    const struct slot *top = stack_top(STAGES);
    int left = 0, right = stage.width;
    EACH_SLOT (slot) {
        int x = slot->place.x - top->place.x, end = x + slot->place.width;
        if (!panel_is(&slot->panel, FLOATS & ~COVERS) || (tall_only && !is_tall(&slot->panel)))
            continue;
        if (slot->panel.ops->placement == PLACE_LEFT && end < stage.width)
            left = MAX(left, end);
        else
            right = MIN(right, x);
    }
    return (struct rect){left, 0, MAX(right - left, 0), stage.height};
}

/*
 * An alert rests on the dock's input, where the eye is, and leaves the stage in view if it can.
 * While the user works on the stage it keeps below the middle of that. Gives the room for floats.
 */
static struct rect place_alerts(struct rect stage, struct rect room)
{
    bool yields = panel_is((struct panel *)stack_recent(ANY_PLACE & ~MODALS), STAGES | FLOATS);
    int bottom = room.y + room.height;
    if (yields) {
        room.y = stage.y + stage.height - stage.height / 2;
        room.height = bottom - room.y;
    }
    EACH_SLOT (slot) {
        if (!panel_is(&slot->panel, ALERTS))
            continue;
        slot->place = centred(room, room.width, wanted_height(&slot->panel, room.width));
        slot->place.y = MAX(bottom - slot->place.height, room.y);
        if (yields)
            stage.height = MIN(stage.height, slot->place.y - stage.y);
    }
    return stage;
}

/* A little above the middle, where the eye is. */
static struct rect modal_place(struct panel *modal, struct rect body)
{
    int width = wanted_width(modal, body.width);
    struct rect place = centred(body, width, wanted_height(modal, width));
    place.y = body.y + (body.height - place.height) / 3;
    return place;
}

/* The largest of the four strips of `area` around `hole`. */
static struct rect beside(struct rect area, struct rect hole)
{
    hole = rect_overlap(area, hole);
    if (!hole.width)
        return area;
    int right = hole.x + hole.width, bottom = hole.y + hole.height;
    struct rect strips[] = {
        {area.x, area.y, hole.x - area.x, area.height},
        {right, area.y, area.x + area.width - right, area.height},
        {area.x, area.y, area.width, hole.y - area.y},
        {area.x, bottom, area.width, area.y + area.height - bottom},
    };
    struct rect best = {area.x, area.y, 0, 0};
    for (size_t i = 0; i < COUNT(strips); i++)
        if (strips[i].width * strips[i].height > best.width * best.height)
            best = strips[i];
    return best;
}

static void find_uncovered(struct slot *stage)
{
    struct rect area = stage->place;
    EACH_SLOT (slot)
        if (panel_is(&slot->panel, FLOATS | ALERTS))
            area = beside(area, slot->place);
    area.x -= stage->place.x;
    area.y -= stage->place.y;
    stage->panel.uncovered = area;
}

static void find_above_alert(struct slot *dock)
{
    const struct slot *alert = stack_top(ALERTS);
    int rows = dock->place.height - FRAME_ROWS;
    if (alert)
        rows = MIN(rows, alert->place.y - dock->place.y - FRAME_ROWS / 2);
    dock->panel.uncovered = (struct rect){0, 0, inside_width(dock->place.width), MAX(rows, 0)};
}

struct rect layout_panels(struct rect body, int rail_width)
{
    struct rect stage = {body.x + rail_width, body.y, body.width - rail_width, body.height};
    struct rect above_input = body;
    struct slot *dock = stack_top(DOCKS);
    if (dock) {
        int height = dock_height(&dock->panel, body, stage.width);
        int input = shrunk_height(&dock->panel, body.width);
        stage.height -= height;
        above_input.height -= MIN(input, height);
        dock->place = (struct rect){body.x, body.y + stage.height, body.width, height};
    }

    struct rect floating = place_alerts(stage, above_input), vacant = floating;
    place_side(PLACE_RIGHT, floating, &vacant);
    place_side(PLACE_LEFT, floating, &vacant);
    bool stage_in_use = panel_is((struct panel *)stack_recent(STAGES | FLOATS | DOCKS), STAGES);
    EACH_SLOT (slot) {
        if (panel_is(&slot->panel, STAGES))
            slot->place = stage;
        else if (panel_is(&slot->panel, COVERS))
            slot->place = stage_in_use ? (struct rect){0} : floating;
        else if (panel_is(&slot->panel, MODALS))
            slot->place = modal_place(&slot->panel, body);
    }
    if (stack_top(STAGES))
        find_uncovered(stack_top(STAGES));
    if (dock)
        find_above_alert(dock);
    return (struct rect){body.x, body.y, rail_width, stage.height};
}
