/* A list that narrows as the user types. */
#include "tui/shell/commands.h"
#include "tui/shell/dialog.h"
#include "tui/text/fuzzy.h"
#include "tui/text/wrap.h"
#include "tui/widgets/list.h"

enum { FEWEST_ROWS = 3, MOST_ROWS = 16, ROW_MARGINS = 12, IN_LABEL = 1 << 20, EXACT = 1 << 21 };

struct item {
    char *label, *detail, *aside;
    bool muted;
    long value;
};

struct match {
    size_t item;
    int score;
    uint64_t hits;
};

struct picker {
    char *title, *placeholder, *note;
    enum style note_style;
    struct styled sample;
    bool accepts_typed;
    void (*done)(void *context, const struct pick *pick);
    void (*moved)(void *context, const struct pick *pick);
    void *context;

    struct editor query;
    VEC(struct item) items;
    int label_width;
    VEC(struct match) matches; /* best first */
    bool stale;
    bool offers_typed; /* as a last row, after the matches */
    char *wanted;      /* the label that the cursor goes to when the matches are next made */
    struct list list;
    bool picked;
};

static int by_score(const void *left, const void *right)
{
    const struct match *a = left, *b = right;
    if (a->score != b->score)
        return b->score - a->score;
    return a->item < b->item ? -1 : 1;
}

static struct match match_item(const struct picker *picker, size_t index)
{
    const struct item *item = &picker->items.at[index];
    const char *query = editor_text(&picker->query);
    struct match match = {index};
    match.score = fuzzy_score(query, item->label, &match.hits);
    if (match.score >= 0) {
        match.score += text_same(query, item->label) ? EXACT : IN_LABEL;
    } else if (item->detail) {
        AUTO_FREE char *both = xformat("%s %s", item->label, item->detail);
        match.score = fuzzy_score(query, both, NULL);
    }
    return match;
}

/* Brings the matches up to date, and gives the number of rows. */
static size_t count_rows(struct picker *picker)
{
    if (picker->stale) {
        picker->stale = false;
        picker->matches.count = picker->list.cursor = 0;
        picker->offers_typed = picker->accepts_typed && !text_blank(editor_text(&picker->query));
        for (size_t i = 0; i < picker->items.count; i++) {
            struct match match = match_item(picker, i);
            picker->offers_typed &= match.score < EXACT;
            if (match.score >= 0)
                VEC_PUSH(picker->matches, match);
        }
        VEC_SORT(picker->matches, by_score);
        for (size_t row = 0; row < picker->matches.count; row++)
            if (text_same(picker->items.at[picker->matches.at[row].item].label, picker->wanted))
                picker->list.cursor = row;
    }
    return picker->matches.count + picker->offers_typed;
}

/* NULL on the row that offers the typed text, and when there are no rows. */
static const struct item *item_at(const struct picker *picker, size_t row)
{
    return row < picker->matches.count ? &picker->items.at[picker->matches.at[row].item] : NULL;
}

static struct picker *changing(struct panel *panel)
{
    struct picker *picker = panel->state;
    picker->stale = true;
    shell_redraw_soon();
    return picker;
}

void picker_add(struct panel *picker, const struct pick *item)
{
    struct picker *state = changing(picker);
    struct item copy = {xstrdup(item->label), .muted = item->muted, .value = item->value};
    xreplace(&copy.detail, item->detail);
    xreplace(&copy.aside, item->aside);
    VEC_PUSH(state->items, copy);
    int width = glyph_width(item->label);
    state->label_width = MAX(state->label_width, width);
}

void picker_clear(struct panel *picker)
{
    struct picker *state = changing(picker);
    VEC_EACH (item, state->items) {
        free(item->label);
        free(item->detail);
        free(item->aside);
    }
    VEC_FREE(state->items);
    VEC_FREE(state->matches);
    state->label_width = 0;
}

void picker_select(struct panel *picker, const char *label)
{
    xreplace(&changing(picker)->wanted, label);
}

void picker_note(struct panel *picker, enum style style, const char *text)
{
    struct picker *state = picker->state;
    xreplace(&state->note, text);
    state->note_style = style;
    shell_redraw_soon();
}

static void picker_open(struct panel *panel, const void *argument)
{
    const struct picker_dialog *dialog = argument;
    struct picker *picker = panel->state;
    *picker = (struct picker){
        xstrdup(dialog->title),
        xstrdup(dialog->placeholder ? dialog->placeholder : "Type to search"),
        .accepts_typed = dialog->accepts_typed,
        .done = dialog->done,
        .moved = dialog->moved,
        .context = dialog->context,
    };
    picker->query.placeholder = picker->placeholder;
    if (dialog->sample)
        styled_append(&picker->sample, dialog->sample);
}

static void report(struct picker *picker, void (*to)(void *context, const struct pick *pick))
{
    bool any = count_rows(picker) > 0;
    AUTO_FREE char *typed = text_trimmed(editor_text(&picker->query));
    const struct item *item = item_at(picker, picker->list.cursor);
    struct pick pick = {typed};
    if (item)
        pick = (struct pick){item->label, item->detail, item->aside, item->muted, item->value};
    if (to)
        to(picker->context, any ? &pick : NULL);
}

static void picker_close(struct panel *panel)
{
    struct picker *picker = panel->state;
    if (picker->picked)
        report(picker, picker->done);
    else
        picker->done(picker->context, NULL);

    picker_clear(panel);
    editor_free(&picker->query);
    free(picker->title);
    free(picker->placeholder);
    free(picker->note);
    free(picker->wanted);
    styled_free(&picker->sample);
}

static int note_height(const struct picker *picker, int width)
{
    return picker->note ? wrap_height(picker->note, width) : 0;
}

/* By the items and not the matches, so that typing does not move the frame. */
static int picker_height(struct panel *panel, int width)
{
    const struct picker *picker = panel->state;
    size_t rows = CLAMP(picker->items.count + picker->accepts_typed, FEWEST_ROWS, MOST_ROWS);
    return 2 + (int)rows + note_height(picker, width) + (picker->sample.text.length ? 2 : 0);
}

static void draw_item(void *context, size_t row, struct pen *pen)
{
    const struct picker *picker = context;
    const struct item *item = item_at(picker, row);
    if (!item) {
        pen_put(pen, STYLE_MUTED, "Use ");
        pen_put(pen, STYLE_STRONG, editor_text(&picker->query));
        return;
    }
    int detail_column = MIN(picker->label_width, pen->end * 3 / 5);
    if (item->aside)
        pen_right(pen, item->muted ? STYLE_MUTED : STYLE_ACCENT, "%s ", item->aside);
    pen_matched(pen, item->muted ? STYLE_MUTED : STYLE_TEXT, item->label,
                picker->matches.at[row].hits);
    pen_to(pen, detail_column);
    if (item->detail)
        pen_format(pen, STYLE_MUTED, "  %s", item->detail);
}

/* Why the marked row is muted, whole, in rows that the matches leave free. */
static void draw_reason(const struct picker *picker, struct canvas canvas, int rows)
{
    const struct item *item = item_at(picker, picker->list.cursor);
    if (picker->note || !item || !item->muted || !item->detail ||
        picker->label_width + glyph_width(item->detail) < canvas.width - ROW_MARGINS)
        return;
    canvas_take_top(&canvas, rows + 1);
    pen_paragraph(canvas_inset(canvas, 2, 0), STYLE_MUTED, item->detail);
}

static void picker_draw(struct panel *panel, struct canvas canvas)
{
    struct picker *picker = panel->state;
    size_t rows = count_rows(picker);
    styled_put(&panel->frame.title, STYLE_STRONG, picker->title);
    if (picker->items.count)
        styled_format(&panel->frame.status, STYLE_MUTED, "%zu of %zu", picker->matches.count,
                      picker->items.count);

    struct canvas input = canvas_take_top(&canvas, 1);
    canvas_put(canvas_take_left(&input, 2), 0, 0, STYLE_KEY, U'›');
    editor_draw(&picker->query, input, panel->focused);
    canvas_take_top(&canvas, 1);
    frame_divide(&panel->frame, 1);

    if (picker->sample.text.length && canvas.height > FEWEST_ROWS + 2) {
        struct pen pen = pen_at(canvas_take_bottom(&canvas, 2), 0, 1);
        pen_styled(&pen, &picker->sample);
        frame_divide(&panel->frame, canvas.height + 2);
    }
    int note = note_height(picker, canvas.width);
    if (note)
        pen_paragraph(canvas_take_bottom(&canvas, MIN(note, canvas.height - 1)), picker->note_style,
                      picker->note);
    else if (!rows)
        pen_line(canvas, 0, STYLE_MUTED, "  Nothing matches");
    draw_reason(picker, canvas, (int)rows);
    panel->frame.scroll = list_draw(&picker->list, rows, canvas, true, draw_item, picker);
}

static struct editor *picker_editor(struct panel *panel)
{
    return &((struct picker *)panel->state)->query;
}

static void picker_edited(struct panel *panel)
{
    struct picker *picker = panel->state;
    picker_select(panel, NULL);
    if (picker->moved)
        report(picker, picker->moved);
}

/* Remembers the label under the cursor, so that it stays there when the items are replaced. */
static void move_to(struct picker *picker, size_t row)
{
    const struct item *item = item_at(picker, row);
    picker->list.cursor = row;
    xreplace(&picker->wanted, item ? item->label : NULL);
    report(picker, picker->moved);
}

static void step(struct panel *panel, int direction)
{
    struct picker *picker = panel->state;
    size_t rows = count_rows(picker);
    if (rows)
        move_to(picker, (picker->list.cursor + (direction > 0 ? 1 : rows - 1)) % rows);
}

static bool picker_key(struct panel *panel, int key)
{
    struct picker *picker = panel->state;
    if (!list_key(&picker->list, count_rows(picker), key))
        return false;
    move_to(picker, picker->list.cursor);
    return true;
}

static void take(struct panel *panel, int value)
{
    struct picker *picker = panel->state;
    picker->picked = count_rows(picker) > 0;
    if (picker->picked)
        shell_close(panel);
}

const struct command picker_commands[] = {
    {"picker.take", "enter", "Take the marked row", take, "choose"},
    {"picker.next", "down ctrl+n tab", "Next row", step, "move", 1, .label = "↑↓"},
    {"picker.previous", "up ctrl+p shift+tab", "Previous row", step, .value = -1},
    {0},
};

static const struct panel_ops picker_panel = {
    .name = "picker",
    .title = "List",
    .placement = PLACE_MODAL,
    .state_size = sizeof(struct picker),
    .commands = picker_commands,
    .height_for = picker_height,
    .open = picker_open,
    .close = picker_close,
    .draw = picker_draw,
    .editor = picker_editor,
    .edited = picker_edited,
    .key = picker_key,
};

struct panel *dialog_pick(const struct picker_dialog *dialog)
{
    return shell_open(&picker_panel, dialog, true);
}
