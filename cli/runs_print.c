/* The printing of cli/runs.h. */
#include <limits.h>
#include <sys/ioctl.h>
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
#include "tui/text/glyph.h"

enum { BAR_COLUMNS = 30, MOST_NAME = 28, LEAST_TITLE = 24 };

/* As 2027-01-04 15:09:30. */
static void put_time(struct buf *out, int64_t ms)
{
    char text[32];
    struct tm local = {0};
    localtime_r(&(time_t){(time_t)(ms / 1000)}, &local);
    buf_add(out, text, strftime(text, sizeof text, "%F %T", &local));
}

static int widen(int width, const char *text)
{
    return MAX(width, MIN(glyph_width(text), MOST_NAME));
}

enum { RUN, WHEN, KIND, STATUS, PERSONA, MODEL, TOOK, TOKENS, COST, TITLE, CELLS };

static void fill_cells(struct buf cells[static CELLS], const struct run_row *row)
{
    for (size_t i = 0; i < CELLS; i++)
        buf_cut(&cells[i], 0);
    buf_format(&cells[RUN], "%lld", (long long)row->id);
    put_time(&cells[WHEN], row->started);
    buf_put(&cells[KIND], run_kind_names[row->kind]);
    buf_put(&cells[STATUS], run_status_names[row->status]);
    buf_put(&cells[PERSONA], *row->persona ? row->persona : "-");
    buf_put(&cells[MODEL], *row->model ? row->model : "-");
    run_put_duration(&cells[TOOK], row);
    buf_format(&cells[TOKENS], "%ld tok", row->usage.input + row->usage.output);
    spend_put_cost(&cells[COST], row->usage);
    if (*row->behalf)
        buf_format(&cells[TITLE], "[%s] ", row->behalf);
    buf_format(&cells[TITLE], "%s%s%s", row->project, *row->project ? ": " : "", row->title);
}

/* A cell whose width is 0 is left out. Only the title is ever cut. */
static void print_cells(const struct buf *cells, const int *widths)
{
    for (size_t i = 0; i < TITLE; i++) {
        int pad = MAX(widths[i] - glyph_width(cells[i].data), 0);
        int before = i == TOOK || i == TOKENS ? pad : 0;
        if (widths[i])
            output_format("%*s%s%*s  ", before, "", cells[i].data, pad - before, "");
    }
    const struct buf *title = &cells[TITLE];
    bool cut = glyph_width(title->data) > widths[TITLE];
    size_t shown = cut ? glyph_fit(title->data, title->length, widths[TITLE] - 3) : title->length;
    output_format("%.*s%s\n", (int)shown, title->data, cut ? "..." : "");
}

/* Leaves out the least telling columns, until the title has room. */
static void fit_widths(int *widths, int room)
{
    static const size_t spare[] = {KIND, TOOK, TOKENS, MODEL};
    for (size_t i = 0; i < TITLE; i++)
        room -= widths[i] + 2;
    for (size_t i = 0; i < COUNT(spare) && room < LEAST_TITLE; i++) {
        room += widths[spare[i]] + 2;
        widths[spare[i]] = 0;
    }
    widths[TITLE] = MAX(room, LEAST_TITLE / 2);
}

/* On a terminal that is `columns` wide, there are headings and each row fits; 0 prints all. */
static void print_rows(const struct run_row *rows, size_t count, int columns)
{
    static const char *const headings[CELLS] = {"RUN",   "WHEN", "KIND",   "STATUS", "PERSONA",
                                                "MODEL", "TOOK", "TOKENS", "COST",   "ASKED"};
    struct buf cells[CELLS] = {0};
    int widths[CELLS] = {0};
    for (size_t row = 0; row < count; row++) {
        fill_cells(cells, &rows[row]);
        for (size_t i = 0; i < TITLE; i++)
            widths[i] = widen(widths[i], cells[i].data);
    }
    widths[TITLE] = INT_MAX;
    if (columns) {
        for (size_t i = 0; i < CELLS; i++) {
            buf_cut(&cells[i], 0);
            buf_put(&cells[i], headings[i]);
            widths[i] = widen(widths[i], headings[i]);
        }
        fit_widths(widths, columns);
        print_cells(cells, widths);
    }
    for (size_t row = 0; row < count; row++) {
        fill_cells(cells, &rows[row]);
        print_cells(cells, widths);
    }
    for (size_t i = 0; i < CELLS; i++)
        buf_free(&cells[i]);
}

void runs_print_list(const struct runs_page *page, bool json)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    if (json) {
        AUTO_JSON cJSON *list = json_array();
        VEC_EACH (row, page->rows)
            json_push(list, run_row_json(row));
        output_json(list);
    } else if (page->rows.count) {
        print_rows(page->rows.at, page->rows.count, size.ws_col);
    } else {
        AUTO_RUNS_PAGE struct runs_page any = {0};
        runs_read(&any, &(struct runs_filter){0}, 1);
        output_note(any.rows.count ? "There are no such runs." : "There are no runs yet.");
    }
}

static void print_entry(const struct timeline_entry *entry, bool after_output)
{
    bool is_output = entry->kind == TIMELINE_OUTPUT;
    if (!is_output || !after_output) {
        AUTO_BUF struct buf time = {0};
        put_time(&time, entry->time);
        output_format("%s  %-7s  %s\n", strchr(time.data, ' ') + 1,
                      timeline_kind_names[entry->kind], is_output ? "" : entry->summary);
    }
    AUTO_FREE char *detail = is_output ? timeline_detail(entry, NULL) : xstrdup("");
    for (const char *line = detail; *line;) {
        int length = (int)strcspn(line, "\n");
        output_format("          | %.*s\n", length, line);
        line += length + (line[length] != '\0');
    }
}

struct watch {
    struct run_timeline timeline;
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
        print_rows(&row, 1, 0);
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
        out[day] = ledger_measure(line->days[day], !ledger_is_priced(ledger));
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
