#include "capabilities/watches/metrics.h"
#include "capabilities/watches/report.h"
#include "panels/watches/figures.h"
#include "panels/watches/watches.h"

/* NULL until it is saved. */
static const cJSON *standing_of(const struct doc *watch)
{
    return json_find_by(json_get(figures_now(), "watches"), "name", watch->name);
}

static void status(struct styled *out, struct entry entry)
{
    const struct colour_look *look = figures_look(standing_of(entry.doc));
    styled_format(out, look->style, "%s %s", look->sign, look->colour);
}

static void put_reading(struct styled *out, const cJSON *report, const cJSON *watch)
{
    const struct colour_look *look = figures_look(watch);
    AUTO_BUF struct buf text = {0};
    if (json_get(watch, "since")) {
        buf_put(&text, " since ");
        report_put_time(&text, json_long(watch, "since", 0));
    }
    buf_format(&text, ": %s is ", json_text(watch, "metric"));
    report_put_number(&text, report_value(watch));
    styled_format(out, look->style, "%s %s%s\n", look->sign, look->colour, text.data);
    JSON_EACH (line, report_cause(report, watch))
        styled_format(out, STYLE_TEXT, "%s\n", line->valuestring);
}

static void summary(struct styled *out, struct entry entry)
{
    const cJSON *watch = standing_of(entry.doc), *report = figures_now();
    if (!watch)
        styled_put(out, STYLE_MUTED, keys_in("It is read once {hud.save} has saved it.\n"));
    else if (!json_first(json_get(report, "servers")))
        styled_put(out, STYLE_WARNING, WATCHES_UNREAD "\n");
    else
        put_reading(out, report, watch);
    const struct metric *drafted = metric_find(json_text(entry.body, "metric"));
    if (drafted)
        styled_format(out, STYLE_MUTED, "%s.\n", drafted->about);
}

static void open_monitor(struct panel *panel, int unused)
{
    shell_open(&monitor_panel, NULL, true);
}

static const struct command commands[] = {
    {"watches.monitor", "m", "Draw the metrics", open_monitor, "monitor"},
    {0},
};

struct catalogue watches_tab = {
    CATALOGUE("watches", "Watches", &watch_type),
    .commands = commands,
    .empty = "A watch turns red when a metric of levi serve passes a threshold.\n{catalogue.new} "
             "adds one, "
             "and {watches.monitor} draws the metrics.",
    .status = status,
    .summary = summary,
};
