/* The printing of cli/runs.h. */
#include <time.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/runs.h"
#include "core/base/chart.h"
#include "core/base/text.h"
#include "core/chat/spend.h"
#include "core/runs/follow.h"
#include "core/runs/ledger.h"
#include "core/runs/timeline.h"
#include "core/store/peers.h"
#include "tui/terminal/looks.h"

enum { BAR_COLUMNS = 30, MOST_NAME = 28 };

static void print_time(int64_t ms, bool dated)
{
    char text[32];
    struct tm local = {0};
    localtime_r(&(time_t){(time_t)(ms / 1000)}, &local);
    strftime(text, sizeof text, "%F %T", &local);
    output_format("%s  ", dated ? text : text + sizeof "2027-01-04");
}

static const char *or_dash(const char *text)
{
    return *text ? text : "-";
}

static int widen(int width, const char *text)
{
    return MAX(width, (int)MIN(strlen(text), MOST_NAME));
}

static void print_row(const struct run_row *row, int persona_width, int model_width)
{
    AUTO_BUF struct buf took = {0};
    AUTO_BUF struct buf cost = {0};
    AUTO_BUF struct buf behalf = {0};
    if (*row->behalf)
        buf_format(&behalf, "[%s] ", row->behalf);
    run_put_duration(&took, row);
    spend_put_cost(&cost, row->usage);
    output_format("%-6lld ", (long long)row->id);
    print_time(row->started, true);
    output_format("%-6s  %-11s  %-*s  %-*s  %7s  %7ld tok  %-12s  %s%s%s%s\n",
                  run_kind_names[row->kind], run_status_names[row->status], persona_width,
                  or_dash(row->persona), model_width, or_dash(row->model), took.data,
                  row->usage.input + row->usage.output, cost.data, buf_text(&behalf), row->project,
                  *row->project ? ": " : "", row->title);
}

void runs_print_list(const struct runs_page *page, bool json)
{
    AUTO_JSON cJSON *list = json_array();
    int persona_width = 1, model_width = 1;
    VEC_EACH (row, page->rows) {
        persona_width = widen(persona_width, row->persona);
        model_width = widen(model_width, row->model);
    }
    VEC_EACH (row, page->rows) {
        if (json)
            json_push(list, run_row_json(row));
        else
            print_row(row, persona_width, model_width);
    }
    if (json)
        output_json(list);
    else if (!page->rows.count)
        output_note("There are no such runs.");
}

static void print_entry(const struct timeline_entry *entry, bool after_output)
{
    bool is_output = entry->kind == TIMELINE_OUTPUT;
    if (!is_output || !after_output) {
        print_time(entry->time, false);
        output_format("%-7s  %s\n", timeline_kind_names[entry->kind],
                      is_output ? "" : entry->summary);
    }
    AUTO_FREE char *detail = is_output ? timeline_detail(entry, NULL) : xstrdup("");
    for (const char *line = detail; *line;) {
        int length = (int)strcspn(line, "\n");
        output_format("          | %.*s\n", length, line);
        line += length + (line[length] != '\0');
    }
}

struct watch {
    struct timeline timeline;
    size_t printed;
    cJSON *entries; /* where they go instead, for --json */
    bool over;
};

/* The status is read first, so that nothing comes between the last entry and the end. */
static void catch_up(void *context)
{
    struct watch *watch = context;
    AUTO_RUN_ROW struct run_row row = {0};
    watch->over = !runs_get(watch->timeline.run, &row, NULL) || row.status != RUN_RUNNING;
    while (timeline_read(&watch->timeline))
        continue;
    for (; watch->printed < watch->timeline.entries.count; watch->printed++) {
        const struct timeline_entry *entry = &watch->timeline.entries.at[watch->printed];
        if (watch->entries)
            json_push(watch->entries, timeline_entry_json(entry));
        else
            print_entry(entry, watch->printed && entry[-1].kind == TIMELINE_OUTPUT);
    }
    watch->over = watch->over || !output_open();
}

static void ignore(void *context)
{
}

enum status runs_print_one(int64_t id, const struct arguments *arguments)
{
    struct watch watch = {{.run = id}, .entries = arguments->json ? json_array() : NULL};
    struct follower follower = {catch_up, &watch};
    if (arguments->live) {
        peers_listen(ignore, NULL);
        follow_start(&follower);
    }
    catch_up(&watch);
    if (arguments->live && !watch.over)
        loop_run(&watch.over);
    follow_stop(&follower);
    timeline_free(&watch.timeline);
    AUTO_JSON cJSON *entries = watch.entries;
    AUTO_RUN_ROW struct run_row row = {0};
    struct error err;
    if (!runs_get(id, &row, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    AUTO_JSON cJSON *json = run_row_json(&row);
    json_set(json, "timeline", json_copy(entries));
    if (arguments->json)
        output_json(json);
    else
        print_row(&row, 1, 1);
    if (row.status == RUN_INTERRUPTED && row.conversation && *row.model)
        output_note("`levi runs %lld --resume` goes on with it.", (long long)id);
    return STATUS_OK;
}

static void print_sum(const char *name, int width, struct ledger_sum sum, const struct buf *chart)
{
    AUTO_BUF struct buf cost = {0};
    spend_put_cost(&cost, sum.cost);
    output_format("  %-*s  %s%s%9ld tok  %s\n", width, name, buf_text(chart),
                  chart->length ? " " : "", sum.tokens, cost.data);
}

static bool is_ascii(void)
{
    return looks_glyphs() != GLYPHS_UNICODE;
}

static void measure_days(const struct ledger *ledger, const struct ledger_line *line, double *out)
{
    for (size_t day = 0; day < LEDGER_DAYS; day++)
        out[day] = ledger_measure(ledger, line->days[day]);
}

static void print_lines(const struct ledger *ledger, const char *heading,
                        const struct ledger_lines *lines, int width)
{
    output_format("%s\n", heading);
    VEC_EACH (line, *lines) {
        AUTO_BUF struct buf spark = {0};
        double values[LEDGER_DAYS];
        measure_days(ledger, line, values);
        if (isatty(STDOUT_FILENO))
            chart_spark(&spark, values, LEDGER_DAYS, is_ascii());
        print_sum(line->name, width, line->total, &spark);
    }
}

static void print_ledger(const struct ledger *ledger)
{
    int width = widen(0, ledger->dates[0]);
    VEC_EACH (line, ledger->personas)
        width = widen(width, line->name);
    VEC_EACH (line, ledger->models)
        width = widen(width, line->name);
    double values[LEDGER_DAYS];
    measure_days(ledger, &ledger->all, values);
    output_text("By day\n");
    for (size_t day = 0; day < LEDGER_DAYS; day++) {
        AUTO_BUF struct buf bar = {0};
        if (isatty(STDOUT_FILENO))
            chart_bar(&bar, values[day], chart_most(values, LEDGER_DAYS), BAR_COLUMNS, is_ascii());
        if (ledger->all.days[day].requests)
            print_sum(ledger->dates[day], width, ledger->all.days[day], &bar);
    }
    print_lines(ledger, "By persona", &ledger->personas, width);
    print_lines(ledger, "By model", &ledger->models, width);
    print_lines(ledger, "In all", &(struct ledger_lines){(struct ledger_line[]){ledger->all}, 1},
                width);
}

void runs_print_spend(const struct arguments *arguments)
{
    AUTO_LEDGER struct ledger ledger = ledger_read(arguments->persona, arguments->model);
    AUTO_JSON cJSON *json = ledger_json(&ledger);
    if (arguments->json)
        output_json(json);
    else if (ledger.all.total.requests)
        print_ledger(&ledger);
    else
        output_note("Nothing was spent in the last %d days.", LEDGER_DAYS);
}
