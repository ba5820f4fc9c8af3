#include "panels/runs/columns.h"

#include <time.h>

#include "capabilities/gate.h"
#include "core/chat/spend.h"
#include "panels/common/marks.h"
#include "tui/shell/shell.h"

enum { MARGIN = 2, SECOND_MS = 1000 };

static void redraw(void *unused)
{
    shell_redraw_soon();
}

void columns_tick(void)
{
    static struct timer tick;
    if (!tick.armed)
        timer_start(&tick, SECOND_MS, redraw, NULL);
}

static bool is_held(const struct run_row *row)
{
    struct holds holds = gate_holds();
    VEC_EACH (call, holds)
        if ((*call)->run == row->id)
            return true;
    return false;
}

void columns_put_status(struct styled *out, const struct run_row *row)
{
    static const struct {
        const char *sign;
        enum style style;
    } looks[RUN_STATUSES] = {
        [RUN_RUNNING] = {"●", STYLE_ACCENT},      [RUN_DONE] = {"✓", STYLE_OK},
        [RUN_FAILED] = {"✗", STYLE_DANGER},       [RUN_CANCELLED] = {"○", STYLE_MUTED},
        [RUN_INTERRUPTED] = {"!", STYLE_WARNING},
    };
    if (is_held(row))
        styled_put(out, STYLE_WARNING | STYLE_BOLD, "! held");
    else
        styled_format(out, looks[row->status].style, "%s %s", looks[row->status].sign,
                      run_status_names[row->status]);
}

void columns_put_cost(struct styled *out, struct usage usage)
{
    AUTO_BUF struct buf cost = {0};
    spend_put_cost(&cost, (struct usage){.usd = usage.usd});
    if (usage.unpriced && usage.usd == 0)
        styled_put(out, STYLE_MUTED, "unknown");
    else
        styled_format(out, usage.usd > 0 ? STYLE_TEXT : STYLE_MUTED, "%s%s", cost.data,
                      usage.unpriced ? "+" : "");
}

static void put_sign(struct styled *out, const struct run_row *row)
{
    columns_put_status(out, row);
    styled_cut(out, strcspn(out->text.data, " "));
}

static void put_id(struct styled *out, const struct run_row *row)
{
    styled_format(out, STYLE_MUTED, "%lld", (long long)row->id);
}

static void put_kind(struct styled *out, const struct run_row *row)
{
    styled_put(out, STYLE_MUTED, run_kind_names[row->kind]);
}

static void put_persona(struct styled *out, const struct run_row *row)
{
    if (*row->persona)
        styled_put(out, STYLE_ASSISTANT, row->persona);
    else if (!*row->behalf)
        styled_put(out, STYLE_MUTED, row->caller);
}

/* Only the name, since the column is narrow. The timeline has the rest. */
static void put_behalf(struct styled *out, const struct run_row *row)
{
    const char *space = strchr(row->behalf, ' ');
    styled_put(out, STYLE_ACCENT, space ? space + 1 : "");
}

static void put_bare_title(struct styled *out, const struct run_row *row)
{
    styled_put(out, STYLE_TEXT, row->title);
}

static void put_title(struct styled *out, const struct run_row *row)
{
    if (*row->project)
        styled_format(out, STYLE_ACCENT, "%s: ", row->project);
    put_bare_title(out, row);
}

static void put_model(struct styled *out, const struct run_row *row)
{
    /* A gateway's prefix would fill the column with what its models have in common. */
    const char *slash = strrchr(row->model, '/');
    styled_put(out, STYLE_MUTED, slash ? slash + 1 : row->model);
}

static void put_started(struct styled *out, const struct run_row *row)
{
    time_t then = (time_t)(row->started / SECOND_MS), now = (time_t)(loop_wall() / SECOND_MS);
    struct tm local, today;
    char text[32] = "";
    if (localtime_r(&then, &local) && localtime_r(&now, &today))
        strftime(text, sizeof text,
                 local.tm_year != today.tm_year   ? "%Y"
                 : local.tm_yday != today.tm_yday ? "%d %b"
                                                  : "%H:%M",
                 &local);
    styled_put(out, STYLE_MUTED, text);
}

static void put_duration(struct styled *out, const struct run_row *row)
{
    AUTO_BUF struct buf text = {0};
    run_put_duration(&text, row);
    styled_put(out, STYLE_MUTED, buf_text(&text));
    if (row->status == RUN_RUNNING)
        columns_tick();
}

static void put_tokens(struct styled *out, const struct run_row *row)
{
    long tokens = row->usage.input + row->usage.output;
    styled_put(out, STYLE_TEXT, tokens ? marks_count(tokens) : "");
}

static void put_cost(struct styled *out, const struct run_row *row)
{
    if (*row->model)
        columns_put_cost(out, row->usage);
}

static const struct column {
    const char *heading;
    void (*put)(struct styled *out, const struct run_row *row);
    int from;       /* the width of the narrowest table that has it */
    int least;      /* what it keeps when the table is short of room; 0 for all that it needs */
    int until;      /* the width from which another replaces it, or 0 */
    bool is_figure; /* so aligned on the right */
    bool is_rare;   /* so left out unless a row in view has it */
} columns[] = {
    {"run", put_id, 104, .is_figure = true},
    {"", put_sign, 0, .until = 76},
    {"status", columns_put_status, 76, 9},
    {"kind", put_kind, 116},
    {"for", put_behalf, 58, 8, .is_rare = true},
    {"persona", put_persona, 0, 8},
    {"asked", put_title, 0, 14},
    {"model", put_model, 66, 8},
    {"when", put_started, 0, .is_figure = true},
    {"took", put_duration, 100, .is_figure = true},
    {"tokens", put_tokens, 88, .is_figure = true},
    {"cost", put_cost, 0, .is_figure = true},
};

struct table {
    const struct run_row *rows;
    bool of_one_project;
    int widths[COUNT(columns)]; /* 0 for one that is left out */
    int gap;
};

static void put_cell(const struct table *table, size_t c, struct styled *out,
                     const struct run_row *row)
{
    (columns[c].put == put_title && table->of_one_project ? put_bare_title : columns[c].put)(out,
                                                                                             row);
}

/* Each gets what the rows in view need. Then the widest text gives way, until it fits. */
static void measure(struct table *table, struct scroll view, int width)
{
    enum { ROOMY = 96, TITLE_WEIGHT = 2 };
    table->gap = width < ROOMY ? 1 : 2;
    int spare = width - MARGIN + table->gap, *widths = table->widths;
    size_t title = 0;
    for (size_t c = 0; c < COUNT(columns); c++) {
        if (width < columns[c].from || (columns[c].until && width >= columns[c].until))
            continue;
        for (size_t i = view.first; i < view.first + view.shown; i++) {
            AUTO_STYLED struct styled cell = {0};
            put_cell(table, c, &cell, &table->rows[i]);
            widths[c] = MAX(widths[c], MIN(styled_width(&cell), width));
        }
        if (columns[c].is_rare && !widths[c])
            continue;
        widths[c] = MAX(widths[c], glyph_width(columns[c].heading));
        spare -= widths[c] + table->gap;
        title = columns[c].put == put_title ? c : title;
    }
    for (; spare < 0; spare++) {
        size_t widest = title;
        int most = 0;
        for (size_t c = 0; c < COUNT(columns); c++) {
            int size = c == title ? widths[c] / TITLE_WEIGHT : widths[c];
            if (columns[c].least && widths[c] > columns[c].least && size > most) {
                widest = c;
                most = size;
            }
        }
        widths[widest] = MAX(widths[widest] - 1, 1);
    }
    widths[title] += spare;
}

/* With no row, it draws the headings. */
static void draw_cells(const struct table *table, const struct run_row *row, struct canvas line)
{
    for (size_t c = 0; c < COUNT(columns); c++) {
        if (!table->widths[c])
            continue;
        AUTO_STYLED struct styled text = {0};
        if (row)
            put_cell(table, c, &text, row);
        else
            styled_put(&text, STYLE_MUTED | STYLE_BOLD, columns[c].heading);
        struct canvas cell = canvas_take_left(&line, table->widths[c]);
        canvas_take_left(&line, table->gap);
        struct pen pen = pen_at(cell, 0, 0);
        pen_to(&pen, columns[c].is_figure ? cell.width - styled_width(&text) : 0);
        pen_styled(&pen, &text);
    }
}

static void draw_row(void *context, size_t index, struct pen *pen)
{
    const struct table *table = context;
    draw_cells(table, &table->rows[index], pen->canvas);
}

struct scroll columns_draw(struct runs_listing *listing, struct canvas canvas, bool focused)
{
    struct list *list = &listing->list;
    const struct runs_page *page = &listing->page;
    struct table table = {page->rows.at, listing->filter.project};
    struct canvas headings = canvas_take_top(&canvas, 1);
    measure(&table, list_scroll(list, page->rows.count, canvas.height), canvas.width);
    canvas_take_left(&headings, MARGIN);
    draw_cells(&table, NULL, headings);
    return list_draw(list, page->rows.count, canvas, focused, draw_row, &table);
}
