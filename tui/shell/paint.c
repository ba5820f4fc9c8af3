#include "tui/shell/paint.h"

#include "tui/shell/footer.h"
#include "tui/shell/layout.h"
#include "tui/widgets/list.h"

/* The smallest screens that have each part. */
enum { HEADER_ROWS = 8, FOOTER_ROWS = 5, DIGITS_COLUMNS = 48, RAIL_COLUMNS = 76 };
enum { NARROW_RAIL = 4 };

static void draw_header(struct canvas row)
{
    const struct shell_app *app = stack_app();
    AUTO_STYLED struct styled trail = {0};
    AUTO_STYLED struct styled more = {0};
    AUTO_STYLED struct styled status = {0};
    styled_format(&trail, STYLE_BRAND, " %s ", app->name);
    styled_format(&trail, STYLE_STRONG, " %s", app->tabs[shell_tab()].title);
    int essential = styled_width(&trail) + 2;
    if (app->breadcrumb)
        app->breadcrumb(&more);
    if (more.text.length)
        styled_put(&trail, STYLE_MUTED, " ▸ ");
    styled_append(&trail, &more);
    if (app->status)
        app->status(&status);

    canvas_take_right(&row, 1);
    int width = styled_width(&status);
    struct pen pen = pen_at(canvas_take_right(&row, MIN(width, row.width - essential)), 0, 0);
    pen_styled(&pen, &status);
    canvas_take_right(&row, 2);
    pen = pen_at(row, 0, 0);
    pen_styled(&pen, &trail);
}

static int rail_width(int screen_width)
{
    const struct tab *tabs = stack_app()->tabs;
    enum rail most = tabs[shell_tab()].rail;
    if (most == RAIL_HIDDEN || screen_width < DIGITS_COLUMNS || stack_tab_count() < 2)
        return 0;
    if (most == RAIL_NARROW || screen_width < RAIL_COLUMNS)
        return NARROW_RAIL;
    int widest = 0;
    for (const struct tab *tab = tabs; tab->id; tab++) {
        int width = glyph_width(tab->title);
        widest = MAX(widest, width);
    }
    return MIN(NARROW_RAIL + widest + 1, screen_width / 4);
}

static void put_tab(struct pen *pen, size_t tab, bool narrow)
{
    const char *title = stack_app()->tabs[tab].title;
    bool current = tab == shell_tab();
    enum style key = current ? STYLE_KEY : STYLE_MUTED;
    /* Past the tenth there is no digit, and without its title a tab would be a blank row. */
    if (tab < 10)
        pen_format(pen, key, "%c ", "1234567890"[tab]);
    else
        pen_put(pen, key, narrow ? "· " : "  ");
    if (!narrow)
        pen_put(pen, current ? STYLE_HEADING : STYLE_TEXT, title);
}

static void draw_rail(struct canvas rail)
{
    canvas_take_right(&rail, 1);
    if (rail.height > (int)stack_tab_count())
        canvas_take_top(&rail, 1);
    /* Keeps the next tab in view too, where there is room, to carry the arrow. */
    struct list list = {shell_tab() + (rail.height > 2)};
    struct scroll scroll = list_scroll(&list, stack_tab_count(), rail.height);
    for (size_t row = 0; row < scroll.shown; row++) {
        size_t tab = scroll.first + row;
        bool current = tab == shell_tab();
        struct pen pen = pen_at(rail, 0, (int)row);
        bool above = !row && tab, below = row + 1 == scroll.shown && tab + 1 < scroll.total;
        pen_put(&pen, STYLE_ACCENT, current ? "▌" : above ? "↑" : below ? "↓" : " ");
        put_tab(&pen, tab, rail.width < NARROW_RAIL);
    }
}

static void draw_panel(struct canvas screen, struct slot *slot)
{
    struct panel *panel = &slot->panel;
    panel->drawn = true;
    struct canvas canvas = canvas_part(screen, slot->place);
    if (!canvas.width || !canvas.height)
        return;
    frame_free(&panel->frame);
    if (panel_is(panel, STAGES)) {
        panel->ops->draw(panel, canvas);
        return;
    }
    if (panel_is(panel, MODALS)) {
        struct rect margin = {slot->place.x - 1, slot->place.y, canvas.width + 2, canvas.height};
        canvas_restyle(screen, STYLE_MUTED);
        canvas_clear(canvas_part(screen, margin));
    }
    canvas_clear(canvas);
    panel->frame.focused = panel->focused;
    panel->ops->draw(panel, frame_inside(canvas));
    if (!panel->frame.title.text.length)
        styled_put(&panel->frame.title, STYLE_STRONG, panel_title(panel));
    frame_draw(&panel->frame, canvas);
}

/* From the one raised first to the one raised last, and the focused one over all. */
static void draw_layer(struct canvas screen, unsigned places)
{
    for (unsigned long drawn = 0;;) {
        struct slot *next = NULL;
        EACH_SLOT (slot) {
            bool due = panel_is(&slot->panel, places) && slot->raised_at > drawn;
            if (due && !slot->panel.focused && (!next || slot->raised_at < next->raised_at))
                next = slot;
        }
        if (!next)
            break;
        draw_panel(screen, next);
        drawn = next->raised_at;
    }
    if (panel_is(shell_focused(), places))
        draw_panel(screen, (struct slot *)shell_focused());
}

void paint_screen(struct canvas screen)
{
    struct canvas body = screen;
    if (screen.height >= FOOTER_ROWS)
        footer_draw(&body);
    if (screen.height >= HEADER_ROWS)
        draw_header(canvas_take_top(&body, 1));
    draw_rail(canvas_part(screen, layout_panels(body.clip, rail_width(screen.width))));

    /* Places are in the screen's coordinates, and no panel may touch the header or the footer. */
    screen.clip = body.clip;
    static const unsigned layers[] = {STAGES, FLOATS, DOCKS, ALERTS, MODALS};
    for (size_t i = 0; i < COUNT(layers); i++)
        draw_layer(screen, layers[i]);
}
