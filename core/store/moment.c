#include "core/store/moment.h"

#include "core/loop/loop.h"
#include "core/store/db.h"

enum { DAY_MS = 86400000 };

static bool read_age(const char *text, int64_t *time)
{
    static const char units[] = "smhdw";
    static const int64_t seconds[] = {1, 60, 3600, 86400, 604800};
    size_t digits = strspn(text, "0123456789");
    const char *unit = text[digits] ? strchr(units, text[digits]) : NULL;
    if (!digits || digits > 6 || !unit || text[digits + 1])
        return false;
    *time = loop_wall() - strtol(text, NULL, 10) * seconds[unit - units] * 1000;
    return true;
}

static bool read_date(const char *text, bool as_end, int64_t *time)
{
    AUTO_BUF struct buf date = {0};
    buf_put(&date, text);
    if (as_end && date.length == strlen("2000-01-01"))
        buf_put(&date, "T23:59:59.999");
    /* time.now writes +0100, and SQLite reads only +01:00. */
    const char *zone = date.length > 16 ? strpbrk(date.data + 16, "+-Zz") : NULL;
    bool zoned = zone;
    if (zone && strlen(zone) == strlen("+0100"))
        buf_splice(&date, date.length - 2, 0, ":", 1);
    AUTO_QUERY struct query query = db_query(
        "SELECT CAST((day - 2440587.5) * ?3 + 0.5 AS INT) FROM (SELECT iif(?2, julianday(?1),"
        " julianday(?1, 'utc')) day) WHERE day AND date(substr(?1, 1, 10), '+0 days') = substr(?1, "
        "1, 10)",
        DB_TEXT(date.data), DB_INT(zoned), DB_INT(DAY_MS));
    if (!db_row(&query))
        return false;
    *time = db_int(&query, 0);
    return true;
}

bool moment_parse(const char *text, bool as_end, int64_t *ms, struct error *err)
{
    return read_age(text, ms) || read_date(text, as_end, ms) ||
           fail(err, "it must be a time such as 2026-03-01 or 2026-03-01T09:30Z, or an age such as "
                     "30m, 12h, 7d or 2w");
}
