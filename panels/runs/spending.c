#include "panels/runs/spending.h"

#include "core/chat/spend.h"
#include "core/runs/follow.h"
#include "core/runs/ledger.h"
#include "core/store/db.h"
#include "core/store/errand.h"
#include "panels/common/marks.h"
#include "panels/common/vacant.h"
#include "panels/runs/columns.h"
#include "panels/runs/tab.h"
#include "tui/widgets/chart.h"
#include "tui/widgets/pager.h"

enum { GLANCE_DAYS = 14, COST_COLUMNS = 10, TOKEN_COLUMNS = 8, WIDEST_NAME = 32, WIDEST_BAR = 60 };
enum { FRESH_MS = 60000 };

/* A ledger of many personas takes longer than a frame to read. */
static struct {
    struct ledger known, next; /* `next` is the worker's while it is `reading` */
    bool reading;
    int64_t fresh_until;   /* at most a minute on, since the day may turn */
    unsigned long version; /* of `known`; 0 before the first */
} books;

static void read_books(void *unused)
{
    books.next = ledger_read(NULL, NULL);
}

static void books_read(void *unused)
{
    ledger_free(&books.known);
    books.known = books.next;
    books.reading = false;
    books.version++;
    shell_redraw_soon();
}

static void record_changed(void *follower)
{
    /* No draw has asked since the last change, so it is not in view. */
    if (!books.fresh_until && !books.reading)
        follow_stop(follower);
    books.fresh_until = 0;
    shell_redraw_soon();
}

/* For a draw. A newer one brings another draw. */
static const struct ledger *ledger_now(void)
{
    static struct follower follower = {record_changed, &follower};
    if (!books.reading && loop_wall() >= books.fresh_until) {
        books.reading = true;
        books.fresh_until = loop_wall() + FRESH_MS;
        follow_start(&follower);
        if (db_writable(NULL)) {
            errand_run(read_books, books_read, NULL);
        } else {
            read_books(NULL);
            books_read(NULL);
        }
    }
    return &books.known;
}

struct spending {
    struct pager pager;
    /* What the pager's text was written for. The width is 0 once it is stale. */
    int width;
    unsigned long version;
    bool wants_tokens;
};

/* How one drawing of the ledger is laid out. */
struct sheet {
    struct styled *out;
    bool in_tokens;
    int name, bar, days;
};

static void put_spark(struct styled *out, const struct ledger_line *line, int days, bool in_tokens)
{
    double values[LEDGER_DAYS];
    for (int day = 0; day < days; day++)
        values[day] = ledger_measure(line->days[LEDGER_DAYS - days + day], in_tokens);
    chart_put_spark(out, STYLE_ACCENT, values, (size_t)days);
}

void spending_put_glance(struct styled *out)
{
    const struct ledger *ledger = ledger_now();
    if (!ledger->all.total.requests)
        return;
    struct ledger_sum today = ledger->all.days[LEDGER_DAYS - 1];
    put_spark(out, &ledger->all, GLANCE_DAYS, !ledger_is_priced(ledger));
    styled_put(out, STYLE_MUTED, " today ");
    if (ledger_is_priced(ledger))
        columns_put_cost(out, today.cost);
    else
        styled_format(out, STYLE_TEXT, "%s tok", marks_count(today.tokens));
}

static void put_figures(const struct sheet *sheet, const char *name, enum style style,
                        struct ledger_sum sum, double most)
{
    /* A name comes from outside, and a line end in it would start a row of its own. */
    size_t length = strcspn(name, "\n\t");
    bool cut = name[length] || glyph_span(name, length) >= sheet->name;
    styled_add(sheet->out, style, name, cut ? glyph_fit(name, length, sheet->name - 2) : length);
    styled_put(sheet->out, style, cut ? "…" : "");
    styled_pad(sheet->out, sheet->name);
    chart_put_bar(sheet->out, STYLE_ACCENT, ledger_measure(sum, sheet->in_tokens), most,
                  sheet->bar);
    AUTO_STYLED struct styled cost = {0};
    columns_put_cost(&cost, sum.cost);
    styled_pad(sheet->out, sheet->name + sheet->bar + COST_COLUMNS - styled_width(&cost));
    styled_append(sheet->out, &cost);
    styled_format(sheet->out, STYLE_TEXT, "%*s", TOKEN_COLUMNS, marks_count(sum.tokens));
}

static void put_heading(const struct sheet *sheet, const char *heading, bool has_days)
{
    styled_format(sheet->out, STYLE_HEADING, "\n%s", heading);
    styled_pad(sheet->out, sheet->name + sheet->bar);
    styled_format(sheet->out, STYLE_MUTED, "%*s%*s", COST_COLUMNS, "cost", TOKEN_COLUMNS, "tokens");
    if (has_days)
        styled_format(sheet->out, STYLE_MUTED, "  %d days", sheet->days);
    styled_put(sheet->out, STYLE_TEXT, "\n");
}

static void put_lines(const struct sheet *sheet, const char *heading, enum style style,
                      struct ledger_lines lines)
{
    double most = 0;
    VEC_EACH (line, lines)
        most = MAX(ledger_measure(line->total, sheet->in_tokens), most);
    put_heading(sheet, heading, true);
    VEC_EACH (line, lines) {
        put_figures(sheet, line->name, style, line->total, most);
        styled_put(sheet->out, STYLE_TEXT, "  ");
        put_spark(sheet->out, line, sheet->days, sheet->in_tokens);
        styled_put(sheet->out, STYLE_TEXT, "\n");
    }
}

static void put_days(const struct sheet *sheet, const struct ledger *ledger)
{
    double most = 0;
    for (int day = 0; day < LEDGER_DAYS; day++)
        most = MAX(ledger_measure(ledger->all.days[day], sheet->in_tokens), most);
    put_heading(sheet, "By day", false);
    for (int day = LEDGER_DAYS; day--;) {
        if (!ledger->all.days[day].requests)
            continue;
        put_figures(sheet, day == LEDGER_DAYS - 1 ? "today" : ledger->dates[day], STYLE_TEXT,
                    ledger->all.days[day], most);
        styled_put(sheet->out, STYLE_TEXT, "\n");
    }
}

static int widest_name(struct ledger_lines lines, int least)
{
    VEC_EACH (line, lines)
        least = MAX(least, glyph_width(line->name));
    return least;
}

static void write_sheet(struct spending *view, bool in_tokens)
{
    enum { WEEK = 7 };
    const struct ledger *ledger = &books.known;
    struct sheet sheet = {&view->pager.content, in_tokens};
    int room = view->width - COST_COLUMNS - TOKEN_COLUMNS - 2;
    int date = (int)sizeof *ledger->dates - 1;
    int name = widest_name(ledger->models, widest_name(ledger->personas, date));
    sheet.name = MIN(name, CLAMP(room * 2 / 5, date, WIDEST_NAME)) + 2;
    room -= sheet.name;
    sheet.days = room >= 2 * LEDGER_DAYS ? LEDGER_DAYS : room >= 4 * WEEK ? 2 * WEEK : WEEK;
    sheet.bar = CLAMP(room - sheet.days, 1, WIDEST_BAR);

    struct ledger_sum total = ledger->all.total;
    AUTO_BUF struct buf cost = {0};
    spend_put_cost(&cost, total.cost);
    styled_cut(sheet.out, 0);
    styled_put(sheet.out, STYLE_STRONG, cost.data);
    styled_format(sheet.out, STYLE_MUTED, " · %s tokens · %s request%s\n",
                  marks_count(total.tokens), marks_count(total.requests),
                  plural((size_t)total.requests));
    styled_format(sheet.out, STYLE_MUTED, "%s ", ledger->dates[0]);
    put_spark(sheet.out, &ledger->all, LEDGER_DAYS, in_tokens);
    styled_put(sheet.out, STYLE_MUTED, " today\n");
    put_lines(&sheet, "By persona", STYLE_ASSISTANT, ledger->personas);
    put_lines(&sheet, "By model", STYLE_TEXT, ledger->models);
    put_days(&sheet, ledger);
}

static void spending_draw(struct panel *panel, struct canvas canvas)
{
    struct spending *view = panel->state;
    const struct ledger *ledger = ledger_now();
    bool in_tokens = view->wants_tokens || !ledger_is_priced(ledger);
    styled_format(&panel->frame.title, STYLE_STRONG, "Spend in %d days", LEDGER_DAYS);
    if (!books.version)
        return;
    if (!ledger->all.total.requests) {
        vacant_draw(canvas, "No model was asked anything.",
                    "Spend is drawn here by persona, model and day.");
        return;
    }
    styled_format(&panel->frame.status, STYLE_MUTED, "bars show %s", in_tokens ? "tokens" : "cost");
    if (ledger->all.total.cost.unpriced && !in_tokens)
        styled_put(&panel->frame.note, STYLE_MUTED, "? and + mark a model with no known price");
    if (view->width != canvas.width || view->version != books.version) {
        view->version = books.version;
        view->width = canvas.width;
        write_sheet(view, in_tokens);
    }
    panel->frame.scroll = pager_draw(&view->pager, canvas);
}

static void flip(struct panel *panel, int unused)
{
    struct spending *view = panel->state;
    view->wants_tokens = !view->wants_tokens;
    view->width = 0;
}

static const char *unpriced(struct panel *panel)
{
    return ledger_is_priced(&books.known) ? NULL
                                          : "Nothing here has a cost, so the bars show tokens";
}

static const struct command commands[] = {
    {"spend.measure", "v", "Draw tokens, or cost", flip, "tokens or cost", .why_not = unpriced},
    {0},
};

static void spending_close(struct panel *panel)
{
    pager_free(&((struct spending *)panel->state)->pager);
}

static bool spending_key(struct panel *panel, int key)
{
    return pager_key(&((struct spending *)panel->state)->pager, key);
}

const struct panel_ops spending_panel = {
    .name = "spend",
    .title = "Spend",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct spending),
    .commands = commands,
    .close = spending_close,
    .draw = spending_draw,
    .key = spending_key,
};
