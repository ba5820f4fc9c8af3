#include <math.h>
#include <time.h>

#include "capabilities/call.h"
#include "core/base/text.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

/* A time as it was written: a clock's reading, and the zone that the clock is in. */
struct written_time {
    struct tm clock;
    bool zoned; /* otherwise it is the operator's */
    long offset;
};

static void add_time(cJSON *result, const char *key, const char *text, size_t length)
{
    json_set_text(result, key, length ? text : "");
}

static bool describe(cJSON *result, time_t when, struct error *err)
{
    struct tm utc, local;
    tzset();
    if (!gmtime_r(&when, &utc) || !localtime_r(&when, &local))
        return fail(err, "that time is out of range");
    char text[64];
    add_time(result, "utc", text, strftime(text, sizeof text, "%FT%TZ", &utc));
    add_time(result, "local", text, strftime(text, sizeof text, "%FT%T%z", &local));
    add_time(result, "weekday", text, strftime(text, sizeof text, "%A", &local));
    add_time(result, "zone", text, strftime(text, sizeof text, "%Z", &local));
    json_set_number(result, "unix", (double)when);
    return true;
}

static bool time_now(struct call *call, struct error *err)
{
    return describe(call->result, (time_t)(loop_wall() / 1000), err);
}

static int days_in_month(const struct tm *clock)
{
    struct tm last = {.tm_year = clock->tm_year, .tm_mon = clock->tm_mon + 1};
    timegm(&last);
    return last.tm_mday;
}

static const char *read_clock(const char *at, struct written_time *moment)
{
    at = strptime(at, "%H:%M", &moment->clock);
    at = at && *at == ':' ? strptime(at, ":%S", &moment->clock) : at;
    at = at && *at == '.' ? at + 1 + strspn(at + 1, "0123456789") : at;
    moment->zoned = at && *at && strchr("Z+-", *at);
    if (!moment->zoned || *at == 'Z')
        return moment->zoned ? at + 1 : at;
    struct tm zone = {0};
    const char *end = strptime(at + 1, strchr(at, ':') ? "%H:%M" : "%H%M", &zone);
    moment->offset = (*at == '-' ? -1 : 1) * (zone.tm_hour * HOUR + zone.tm_min * MINUTE);
    return end;
}

static bool read_moment(const struct call *call, const char *key, struct written_time *moment,
                        struct error *err)
{
    *moment = (struct written_time){.clock.tm_isdst = -1};
    const char *text = json_text(call->arguments, key);
    time_t now = (time_t)(loop_wall() / 1000);
    tzset();
    if (text_blank(text) || text_same(text, "now"))
        return localtime_r(&now, &moment->clock) || fail(err, "the system clock cannot be read");
    const char *at = strptime(text, "%Y-%m-%d", &moment->clock);
    at = at && (*at == 'T' || *at == ' ') ? read_clock(at + 1, moment) : at;
    return (at && !*at && moment->clock.tm_mday <= days_in_month(&moment->clock)) ||
           fail(err, "%s: must be a real date, such as 2026-03-01 or 2026-03-01T09:30Z", key);
}

static time_t instant_of(struct written_time moment)
{
    return moment.zoned ? timegm(&moment.clock) - moment.offset : mktime(&moment.clock);
}

/* Months and days move the calendar and keep the hour; the rest is time that passes. */
static bool time_add(struct call *call, struct error *err)
{
    struct written_time moment;
    if (!read_moment(call, "time", &moment, err))
        return false;
    long months = json_long(call->arguments, "months", 0),
         days = json_long(call->arguments, "days", 0);
    struct tm *clock = &moment.clock;
    clock->tm_mon += (int)months;
    clock->tm_mday = MIN(clock->tm_mday, days_in_month(clock)) + (int)days;
    clock->tm_isdst = months || days ? -1 : clock->tm_isdst;
    double seconds = json_number(call->arguments, "hours", 0) * HOUR +
                     json_number(call->arguments, "minutes", 0) * MINUTE;
    return describe(call->result, instant_of(moment) + (time_t)llround(seconds), err);
}

static bool time_between(struct call *call, struct error *err)
{
    struct written_time from, to;
    if (!read_moment(call, "from", &from, err) || !read_moment(call, "to", &to, err))
        return false;
    double seconds = difftime(instant_of(to), instant_of(from));
    /* Between two local times a day is a day, even the one on which the clocks change. */
    double span =
        from.zoned || to.zoned ? seconds : difftime(timegm(&to.clock), timegm(&from.clock));
    json_set_number(call->result, "days", round(span / DAY * 1000) / 1000);
    json_set_number(call->result, "hours", round(seconds / HOUR * 1000) / 1000);
    json_set_number(call->result, "seconds", seconds);
    return true;
}

static void waited(void *context)
{
    struct call *call = context;
    call_say(call, "Waited %g s.", json_number(call->arguments, "seconds", 0));
    call_finish(call, NULL);
}

static bool time_wait(struct call *call, struct error *err)
{
    call_defer(call, NULL, NULL);
    timer_start(&call->timer, (int64_t)(json_number(call->arguments, "seconds", 0) * 1000), waited,
                call);
    return true;
}

const struct toolset time_tools = {
    "seeds/tools/time",
    (const struct executor[]){{"time.now", time_now},
                              {"time.add", time_add},
                              {"time.between", time_between},
                              {"time.wait", time_wait},
                              {0}},
};
