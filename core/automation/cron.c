#include "core/automation/cron.h"

#include <ctype.h>
#include <strings.h>
#include <time.h>

#include "core/base/text.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, FIELDS = 5 };

static const char *const month_names[] = {"january",  "february", "march",  "april",     "may",
                                          "june",     "july",     "august", "september", "october",
                                          "november", "december", NULL};
static const char *const day_names[] = {"sunday",   "monday", "tuesday",  "wednesday",
                                        "thursday", "friday", "saturday", NULL};

static const struct field {
    const char *name;
    int low, high;
    const char *const *words; /* from `low` */
} fields[FIELDS] = {
    {"minute", 0, 59},
    {"hour", 0, 23},
    {"day", 1, 31},
    {"month", 1, 12, month_names},
    {"weekday", 0, 7, day_names},
};

static const struct {
    const char *word, *meaning;
} shorthands[] = {
    {"@hourly", "0 * * * *"},   {"@daily", "0 0 * * *"},   {"@midnight", "0 0 * * *"},
    {"@weekly", "0 0 * * 0"},   {"@monthly", "0 0 1 * *"}, {"@yearly", "0 0 1 1 *"},
    {"@annually", "0 0 1 1 *"},
};

static bool has(uint64_t bits, int value)
{
    return bits >> value & 1;
}

/* -1 unless there is a short one. */
static int take_number(const char **at)
{
    size_t digits = strspn(*at, "0123456789");
    int value = digits && digits < 4 ? (int)strtol(*at, NULL, 10) : -1;
    *at += digits;
    return value;
}

static int take_value(const struct field *field, const char **at)
{
    size_t letters = 0;
    while (isalpha((unsigned char)(*at)[letters]))
        letters++;
    for (int i = 0; letters >= 3 && field->words && field->words[i]; i++) {
        if (!strncasecmp(field->words[i], *at, letters)) {
            *at += letters;
            return field->low + i;
        }
    }
    int value = take_number(at);
    return value >= field->low && value <= field->high ? value : -1;
}

static bool take(const char **at, char wanted)
{
    bool found = **at == wanted;
    *at += found;
    return found;
}

/* One of a list: a value, a range or *, perhaps with a step. */
static bool take_span(const struct field *field, const char **at, uint64_t *bits, struct error *err)
{
    int first = field->low, last = field->high, step = 1;
    if (!take(at, '*')) {
        first = take_value(field, at);
        last = take(at, '-') ? take_value(field, at) : **at == '/' ? last : first;
    }
    if (first < 0 || last < 0 || !strchr(",/", **at))
        return fail(err, "use * or %d to %d%s", field->low, field->high,
                    field->words ? ", or names" : "");
    /* Sunday ends a week as well as starting it. */
    last = field->words == day_names && first && !last ? 7 : last;
    if (first > last)
        return fail(err, "a range cannot run backwards; write two, with a comma");
    if (take(at, '/') &&
        ((step = take_number(at)) < 1 || step > field->high + 1 || !strchr(",", **at)))
        return fail(err, "a step is from 1 to %d", field->high + 1);
    for (int value = first; value <= last; value += step)
        *bits |= UINT64_C(1) << value;
    return true;
}

static bool read_field(const struct field *field, const char *text, uint64_t *bits,
                       struct error *err)
{
    const char *at = text;
    do {
        if (!take_span(field, &at, bits, err))
            return fail_in(err, "%s \"%.*s\"", field->name, (int)text_fit(text, 40), text);
    } while (take(&at, ','));
    return true;
}

static bool names_a_date(const struct cron *cron)
{
    static const int longest[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    for (int month = 1; month <= 12; month++)
        if (has(cron->months, month) && __builtin_ctzll(cron->days) <= longest[month - 1])
            return true;
    return cron->either_day;
}

bool cron_parse(const char *text, struct cron *out, struct error *err)
{
    AUTO_FREE char *copy = text_trimmed(text);
    for (size_t i = 0; i < COUNT(shorthands); i++)
        if (!strcasecmp(copy, shorthands[i].word))
            return cron_parse(shorthands[i].meaning, out, err);
    if (*copy == '@')
        return fail(err, "the words are @hourly, @daily, @weekly, @monthly and @yearly");
    char *words[FIELDS], *rest = NULL;
    size_t count = 0;
    for (char *word = strtok_r(copy, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        words[count++ % FIELDS] = word;
    if (count != FIELDS)
        return fail(err, "it needs 5 fields (minute, hour, day, month, weekday), and has %zu",
                    count);
    uint64_t bits[FIELDS] = {0};
    for (size_t i = 0; i < FIELDS; i++)
        if (!read_field(&fields[i], words[i], &bits[i], err))
            return false;
    *out = (struct cron){bits[0],
                         bits[1],
                         bits[2],
                         bits[3],
                         (bits[4] | bits[4] >> 7) & 0x7f,
                         .either_day = *words[2] != '*' && *words[4] != '*'};
    return names_a_date(out) || fail(err, "none of those months has such a day");
}

bool cron_is_hourly(const struct cron *cron)
{
    return cron->hours == (1U << 24) - 1;
}

static bool fits_date(const struct cron *cron, const struct tm *date)
{
    bool day = has(cron->days, date->tm_mday), weekday = has(cron->weekdays, date->tm_wday);
    return has(cron->months, date->tm_mon + 1) &&
           (cron->either_day ? day || weekday : day && weekday);
}

/* The first reading of a clock, from this one on, that fits. Readings count seconds as UTC does. */
static int64_t next_reading(const struct cron *cron, int64_t reading)
{
    for (reading += (MINUTE - reading % MINUTE) % MINUTE;;) {
        struct tm date;
        gmtime_r(&(time_t){(time_t)reading}, &date);
        int unit = !fits_date(cron, &date)            ? DAY
                   : !has(cron->hours, date.tm_hour)  ? HOUR
                   : !has(cron->minutes, date.tm_min) ? MINUTE
                                                      : 0;
        if (!unit)
            return reading;
        reading += unit - reading % unit;
    }
}

static int64_t offset_at(int64_t time)
{
    struct tm local;
    localtime_r(&(time_t){(time_t)time}, &local);
    return local.tm_gmtoff;
}

/* The first time after `from`, up to `to`, at which the clocks have just changed; or 0. */
static int64_t change_between(int64_t from, int64_t to)
{
    int64_t offset = offset_at(from), changed;
    while (offset_at(changed = MIN(from + DAY, to)) == offset) {
        if (changed == to)
            return 0;
        from = changed;
    }
    while (changed - from > 1) {
        int64_t middle = from + (changed - from) / 2;
        *(offset_at(middle) == offset ? &from : &changed) = middle;
    }
    return changed;
}

static bool is_repeat(int64_t time)
{
    int64_t earlier = offset_at(time - DAY), set_back = earlier - offset_at(time);
    return set_back > 0 && offset_at(time - set_back) == earlier;
}

int64_t cron_next(const struct cron *cron, int64_t after)
{
    tzset();
    bool hourly = cron_is_hourly(cron);
    /* The offset is that of `known`, which is `from` or the second before it. */
    for (int64_t known = MAX(after, 2 * DAY), from = known + 1;;) {
        int64_t offset = offset_at(known), reading = next_reading(cron, from + offset);
        int64_t time = reading - offset, change = change_between(known, time);
        if (change && !hourly && reading < change + offset_at(change))
            return change;
        if (!change && (hourly || !is_repeat(time)))
            return time;
        known = change ? change : time;
        from = change ? change : time + 1;
    }
}
