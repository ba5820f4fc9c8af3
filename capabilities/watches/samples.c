#include "capabilities/watches/samples.h"

#include <math.h>

#include "core/store/db.h"

/*
 * A metric's row in `state` is "samples NAME": a line for each slot of SAMPLE_MS in which it moved,
 * oldest first. Not JSON, since a busy server rewrites the last line several times a second.
 */
struct sample {
    int64_t slot;
    double peak, last;
};

/* As fmax, which would have every start load libm. */
static double greater(double a, double b)
{
    return a > b || isnan(b) ? a : b;
}

static void load(struct buf *out, const char *metric)
{
    AUTO_QUERY struct query query =
        db_query("SELECT value FROM state WHERE key = 'samples ' || ?", DB_TEXT(metric));
    if (db_row(&query) && db_text(&query, 0))
        buf_put(out, db_text(&query, 0));
}

/* Moves *at past the line. */
static bool parse(const char **at, struct sample *sample)
{
    const char *line_end = strchr(*at, '\n');
    if (!line_end)
        return false;
    char *end = NULL;
    sample->slot = strtoll(*at, &end, 10);
    sample->peak = strtod(end, &end);
    sample->last = strtod(end, &end);
    *at = line_end + 1;
    return true;
}

void samples_add(const char *metric, int64_t time, double value, double peak)
{
    AUTO_BUF struct buf text = {0};
    load(&text, metric);
    size_t count = 0, last_line = 0;
    for (const char *at = buf_text(&text), *end; (end = strchr(at, '\n')); at = end + 1, count++)
        last_line = (size_t)(at - text.data);
    struct sample latest = {-1, NAN, NAN};
    parse(&(const char *){buf_text(&text) + last_line}, &latest);
    /* If the clock has gone back, the latest slot takes it. */
    int64_t slot = MAX(time / SAMPLE_MS, latest.slot);
    if (slot == latest.slot)
        buf_cut(&text, last_line);
    else if (count >= MOST_SAMPLES)
        buf_splice(&text, 0, strcspn(text.data, "\n") + 1, "", 0);
    peak = greater(greater(peak, value), slot == latest.slot ? latest.peak : latest.last);
    buf_format(&text, "%lld %.12g %.12g\n", (long long)slot, peak, value);
    db_run("INSERT OR REPLACE INTO state VALUES('samples ' || ?, ?)", DB_TEXT(metric),
           DB_TEXT(text.data));
}

size_t samples_read(const char *metric, double *columns, size_t count, int64_t column_ms,
                    int64_t now, int64_t until)
{
    AUTO_BUF struct buf text = {0};
    load(&text, metric);
    const char *at = buf_text(&text);
    struct sample next = {0};
    bool more = parse(&at, &next);
    double level = NAN;
    size_t unknown = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t start = (now / column_ms - (int64_t)(count - 1 - i)) * column_ms;
        for (; more && next.slot * SAMPLE_MS < start; more = parse(&at, &next))
            level = next.last;
        columns[i] = start <= until ? level : NAN;
        for (; more && next.slot * SAMPLE_MS < start + column_ms; more = parse(&at, &next)) {
            columns[i] = greater(columns[i], next.peak);
            level = next.last;
        }
        unknown += unknown == i && isnan(columns[i]);
    }
    return unknown;
}
