/* The metrics of `levi serve` as sparklines, with their watches and the latest lever pulls. */
#include <math.h>

#include "capabilities/watches/board.h"
#include "capabilities/watches/report.h"
#include "capabilities/watches/samples.h"
#include "core/base/chart.h"
#include "panels/watches/figures.h"
#include "panels/watches/watches.h"
#include "tui/widgets/chart.h"
#include "tui/widgets/pager.h"

enum { NAME_COLUMNS = 21, VALUE_COLUMNS = 8, WIDEST_SPARK = 120 };
enum { FIGURE_COLUMNS = NAME_COLUMNS + 2 * VALUE_COLUMNS + 1 };
enum { ABOUT_COLUMNS = 56, LEAST_SPARK_WITH_ABOUT = 30 };

static const struct scale {
    int64_t column_ms;
    const char *name;
} scales[] = {{SAMPLE_MS, "5 s"}, {60000, "a minute"}, {900000, "15 minutes"}};

struct monitor {
    struct pager pager;
    size_t scale;
    bool explains; /* each metric has its meaning in place of its sparkline */
    struct timer sliding;
    /* What the pager's text was written for. The width is 0 once it is stale. */
    int width;
    unsigned long version;
};

/* How one drawing is laid out. */
struct sheet {
    struct styled *out;
    const cJSON *report;
    size_t columns;
    bool with_spark, with_about;
    int64_t column_ms, known_until;
};

/* Its red watch, or else any. NULL when it has none. */
static const cJSON *worst_watch(const cJSON *report, const char *metric)
{
    const cJSON *worst = NULL;
    JSON_EACH (watch, json_get(report, "watches"))
        if (text_same(json_text(watch, "metric"), metric) && !json_get(worst, "since"))
            worst = watch;
    return worst;
}

static void put_number(struct styled *out, enum style style, int columns, double number)
{
    AUTO_BUF struct buf text = {0};
    report_put_number(&text, number);
    styled_format(out, style, " %*s", columns - 1, text.data);
}

static void put_metric(const struct sheet *sheet, const cJSON *metric)
{
    const char *name = json_text(metric, "name");
    const cJSON *watch = worst_watch(sheet->report, name);
    const struct colour_look *look = figures_look(watch);
    bool red = json_get(watch, "since");
    double values[WIDEST_SPARK];
    size_t unknown = samples_read(name, values, sheet->columns, sheet->column_ms, loop_wall(),
                                  sheet->known_until);
    styled_format(sheet->out, look->style, "%s ", watch ? look->sign : " ");
    styled_put(sheet->out, red ? STYLE_DANGER | STYLE_BOLD : STYLE_TEXT, name);
    styled_pad(sheet->out, NAME_COLUMNS);
    put_number(sheet->out, red ? STYLE_DANGER : STYLE_STRONG, VALUE_COLUMNS, report_value(metric));
    if (!sheet->with_spark) {
        styled_put(sheet->out, STYLE_TEXT, " ");
        styled_hang(sheet->out);
        styled_format(sheet->out, STYLE_MUTED, "%s\n", json_text(metric, "about"));
        return;
    }
    put_number(sheet->out, STYLE_MUTED, VALUE_COLUMNS,
               unknown < sheet->columns ? chart_most(values, sheet->columns) : NAN);
    styled_pad(sheet->out, FIGURE_COLUMNS);
    chart_put_spark_to(sheet->out, red ? STYLE_DANGER : STYLE_ACCENT, values + unknown,
                       sheet->columns - unknown, chart_ceiling(values, sheet->columns));
    if (sheet->with_about) {
        styled_pad(sheet->out, FIGURE_COLUMNS + (int)sheet->columns);
        styled_format(sheet->out, STYLE_MUTED, "  %s", json_text(metric, "about"));
    }
    styled_put(sheet->out, STYLE_TEXT, "\n");
}

static void put_watches(const struct sheet *sheet, bool red)
{
    JSON_EACH (watch, json_get(sheet->report, "watches")) {
        const struct colour_look *look = figures_look(watch);
        if (red != (json_get(watch, "since") != NULL))
            continue;
        AUTO_BUF struct buf words = {0};
        report_put_watch(&words, watch);
        styled_format(sheet->out, look->style, "%s %s ", look->sign, look->colour);
        styled_hang(sheet->out);
        styled_format(sheet->out, STYLE_TEXT, "%s\n", words.data);
        JSON_EACH (line, report_cause(sheet->report, watch)) {
            styled_put(sheet->out, STYLE_TEXT, "      ");
            styled_hang(sheet->out);
            styled_format(sheet->out, STYLE_MUTED, "%s\n", line->valuestring);
        }
    }
}

static void put_pulls(const struct sheet *sheet)
{
    const cJSON *pulls = json_get(sheet->report, "pulls");
    if (json_first(pulls))
        styled_put(sheet->out, STYLE_HEADING, "\nLevers pulled\n");
    JSON_EACH (pull, pulls) {
        AUTO_BUF struct buf words = {0};
        report_put_pull(&words, pull);
        styled_format(sheet->out, STYLE_TEXT, "%s\n", words.data);
    }
}

static size_t count_red(const cJSON *report)
{
    size_t red = 0;
    JSON_EACH (watch, json_get(report, "watches"))
        red += json_get(watch, "since") != NULL;
    return red;
}

static void write_sheet(struct monitor *view, const cJSON *report)
{
    AUTO_BOARD struct board board = board_read();
    int room = view->width - FIGURE_COLUMNS;
    bool with_about = room >= ABOUT_COLUMNS + LEAST_SPARK_WITH_ABOUT;
    struct sheet sheet = {&view->pager.content,
                          report,
                          (size_t)CLAMP(room - (with_about ? ABOUT_COLUMNS : 0), 1, WIDEST_SPARK),
                          !view->explains,
                          with_about,
                          scales[view->scale].column_ms,
                          json_first(board.posts) ? INT64_MAX : board.time};
    styled_cut(sheet.out, 0);
    if (!json_first(board.posts))
        styled_put(sheet.out, STYLE_WARNING, WATCHES_UNREAD "\n");
    /* On a short screen, what comes after the metrics is out of sight. */
    put_watches(&sheet, true);
    styled_format(sheet.out, STYLE_MUTED, "%*s%*s\n", NAME_COLUMNS + VALUE_COLUMNS, "now",
                  VALUE_COLUMNS, sheet.with_spark ? "peak" : "");
    JSON_EACH (metric, json_get(report, "metrics"))
        put_metric(&sheet, metric);
    if (json_count(json_get(report, "watches")) > count_red(report))
        styled_put(sheet.out, STYLE_TEXT, "\n");
    put_watches(&sheet, false);
    put_pulls(&sheet);
}

static void slide(void *context)
{
    ((struct monitor *)context)->width = 0;
    shell_redraw_soon();
}

static void monitor_draw(struct panel *panel, struct canvas canvas)
{
    struct monitor *view = panel->state;
    const cJSON *report = figures_now();
    const struct scale *scale = &scales[view->scale];
    bool serving = json_first(json_get(report, "servers"));
    if (view->width != canvas.width || view->version != figures_version()) {
        view->width = canvas.width;
        view->version = figures_version();
        write_sheet(view, report);
        if (serving)
            timer_start(&view->sliding, scale->column_ms - loop_wall() % scale->column_ms, slide,
                        view);
    }
    size_t red = count_red(report);
    styled_put(&panel->frame.title, STYLE_STRONG, "Monitor");
    if (red)
        styled_format(&panel->frame.status, STYLE_DANGER, "✗ %zu red", red);
    else
        styled_put(&panel->frame.status, serving ? STYLE_OK : STYLE_WARNING,
                   serving ? "✓ serving" : "! no server");
    styled_format(&panel->frame.note, STYLE_MUTED, "a column is %s", scale->name);
    panel->frame.scroll = pager_draw(&view->pager, canvas);
}

static void zoom(struct panel *panel, int unused)
{
    struct monitor *view = panel->state;
    view->scale = (view->scale + 1) % COUNT(scales);
    view->width = 0;
}

static void explain(struct panel *panel, int unused)
{
    struct monitor *view = panel->state;
    view->explains = !view->explains;
    view->width = 0;
}

static const struct command commands[] = {
    {"monitor.explain", "i", "Say what each metric means, or draw it", explain, "meanings"},
    {"monitor.scale", "v", "Change the span of time", zoom, "time span"},
    {0},
};

static void monitor_close(struct panel *panel)
{
    struct monitor *view = panel->state;
    timer_stop(&view->sliding);
    pager_free(&view->pager);
}

static bool monitor_key(struct panel *panel, int key)
{
    return pager_key(&((struct monitor *)panel->state)->pager, key);
}

const struct panel_ops monitor_panel = {
    .name = "monitor",
    .title = "Monitor",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct monitor),
    .commands = commands,
    .close = monitor_close,
    .draw = monitor_draw,
    .key = monitor_key,
};
