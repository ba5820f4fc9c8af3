#include "capabilities/watches/report.h"

#include <math.h>
#include <time.h>

#include "capabilities/watches/board.h"
#include "capabilities/watches/levers.h"
#include "capabilities/watches/watches.h"
#include "core/base/text.h"

enum { MOST_PULLS = 10, MOST_LINES = 20 };

static void set_value(cJSON *row, const struct board *board, const char *metric)
{
    double value = board_value(board, metric);
    json_set(row, "value", isnan(value) ? cJSON_CreateNull() : cJSON_CreateNumber(value));
}

static cJSON *describe_metric(const struct metric *metric, const struct board *board)
{
    cJSON *row = json_object();
    json_set_text(row, "name", metric->name);
    json_set_text(row, "about", metric->about);
    set_value(row, board, metric->name);
    cJSON *lines = json_array_at(row, "behind");
    const cJSON *behind = json_get(board_leader(board, metric->name), "behind");
    AUTO_FREE char *text = xstrdup(json_text_or(behind, metric->name, ""));
    for (char *rest = NULL, *line = strtok_r(text, "\n", &rest);
         line && json_count(lines) < MOST_LINES; line = strtok_r(NULL, "\n", &rest))
        json_push(lines, json_string(line));
    return row;
}

static cJSON *describe_watch(struct doc *watch, const struct board *board)
{
    AUTO_FREE char *rule = watch_rule(doc_saved(watch));
    const cJSON *alarm = NULL;
    JSON_EACH (post, board->posts)
        alarm = alarm ? alarm : board_alarm(post, watch->id, rule);
    cJSON *row = json_object();
    json_set_text(row, "name", watch->name);
    json_set_text(row, "rule", rule);
    json_set_text(row, "metric", watch_metric(watch));
    json_set_text(row, "colour",
                  alarm                                      ? "red"
                  : board_leader(board, watch_metric(watch)) ? "green"
                                                             : "unknown");
    set_value(row, board, watch_metric(watch));
    json_set(row, "since", json_copy(json_get(alarm, "since")));
    return row;
}

cJSON *watches_report(void)
{
    AUTO_BOARD struct board board = board_read();
    cJSON *report = json_object(), *rows = json_array_at(report, "servers");
    JSON_EACH (post, board.posts)
        json_push(rows, json_string(post->string));
    rows = json_array_at(report, "metrics");
    for (size_t i = 0; i < METRIC_COUNT; i++)
        json_push(rows, describe_metric(&metrics[i], &board));
    rows = json_array_at(report, "watches");
    struct docs watches = docs_of(watch_type);
    VEC_EACH (watch, watches)
        if ((*watch)->revision)
            json_push(rows, describe_watch(*watch, &board));
    rows = json_array_at(report, "pulls");
    AUTO_JSON cJSON *pulls = levers_pulled();
    size_t left = json_count(pulls);
    JSON_EACH (pull, pulls)
        if (left-- <= MOST_PULLS)
            json_insert(rows, 0, json_copy(pull));
    return report;
}

double report_value(const cJSON *row)
{
    return json_number(row, "value", NAN);
}

const cJSON *report_cause(const cJSON *report, const cJSON *watch)
{
    const cJSON *metric =
        json_find_by(json_get(report, "metrics"), "name", json_text(watch, "metric"));
    return json_get(watch, "since") ? json_get(metric, "behind") : NULL;
}

void report_put_number(struct buf *out, double value)
{
    if (isnan(value))
        buf_put(out, "-");
    else if (value >= 1e7)
        buf_format(out, "%.0fM", value / 1e6);
    else if (value == floor(value) || value >= 1000)
        buf_format(out, "%.0f", value);
    else
        buf_format(out, "%.4g", ceil(value * 1e4 - 1e-6) / 1e4);
}

void report_put_time(struct buf *out, long ms)
{
    struct tm then = {0}, now = {0};
    localtime_r(&(time_t){ms / 1000}, &then);
    localtime_r(&(time_t){loop_wall() / 1000}, &now);
    if (then.tm_year != now.tm_year || then.tm_yday != now.tm_yday)
        buf_format(out, "%d-%02d-%02d ", then.tm_year + 1900, then.tm_mon + 1, then.tm_mday);
    buf_format(out, "%02d:%02d:%02d", then.tm_hour, then.tm_min, then.tm_sec);
}

void report_put_watch(struct buf *out, const cJSON *watch)
{
    buf_format(out, "%s: %s", json_text(watch, "name"), json_text(watch, "rule"));
    if (json_get(watch, "since")) {
        buf_put(out, ", since ");
        report_put_time(out, json_long(watch, "since", 0));
    }
}

void report_put_pull(struct buf *out, const cJSON *pull)
{
    const char *subject = json_text_or(pull, "subject", "");
    report_put_time(out, json_long(pull, "time", 0));
    buf_format(out, " %s%s%s, by %s", json_text_or(pull, "lever", ""), *subject ? " " : "", subject,
               json_text_or(pull, "by", ""));
}
