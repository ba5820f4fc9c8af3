/* `levi watches`: the monitor, for a box with no HUD. */
#include "capabilities/watches/report.h"
#include "capabilities/watches/samples.h"
#include "cli/output.h"
#include "core/base/chart.h"
#include "core/loop/loop.h"

enum { MINUTES = 30, MINUTE_MS = 60 * 1000 };

static void put_metric(struct buf *out, const cJSON *metric)
{
    const char *name = json_text(metric, "name");
    double columns[MINUTES];
    size_t unknown = samples_read(name, columns, MINUTES, MINUTE_MS, loop_wall(), INT64_MAX);
    AUTO_BUF struct buf value = {0};
    report_put_number(&value, report_value(metric));
    buf_format(out, "%-20s %9s  ", name, value.data);
    chart_spark_to(out, columns + unknown, MINUTES - unknown, chart_ceiling(columns, MINUTES),
                   !output_can_ask());
    buf_char(out, '\n');
}

static void put_watch(struct buf *out, const cJSON *watch, const cJSON *report)
{
    buf_format(out, "%-7s ", json_text(watch, "colour"));
    report_put_watch(out, watch);
    JSON_EACH (line, report_cause(report, watch))
        buf_format(out, "\n        %s", line->valuestring);
    buf_char(out, '\n');
}

static void print_report(const cJSON *report, bool serving)
{
    AUTO_BUF struct buf text = {0};
    JSON_EACH (metric, serving ? json_get(report, "metrics") : NULL)
        put_metric(&text, metric);
    if (json_first(json_get(report, "watches")))
        buf_join(&text, "\n", "");
    JSON_EACH (watch, json_get(report, "watches"))
        put_watch(&text, watch, report);
    if (json_first(json_get(report, "pulls")))
        buf_join(&text, "\n", "");
    JSON_EACH (pull, json_get(report, "pulls")) {
        report_put_pull(&text, pull);
        buf_char(&text, '\n');
    }
    output_text(buf_text(&text));
}

enum status command_watches(const struct arguments *arguments)
{
    AUTO_JSON cJSON *report = watches_report();
    bool serving = json_first(json_get(report, "servers"));
    if (arguments->json)
        output_json(report);
    else
        print_report(report, serving);
    if (!serving)
        output_note(WATCHES_UNREAD);
    return serving && !json_find_by(json_get(report, "watches"), "colour", "red") ? STATUS_OK
                                                                                  : STATUS_FAILED;
}
