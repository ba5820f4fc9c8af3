#include <time.h>

#include "core/automation/cron.h"

#include "tests/support/dice.h"

/* As rules, so that no zone files are needed. */
#define LONDON "GMT0BST,M3.5.0/1,M10.5.0"
#define LORD_HOWE "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0" /* moves by half an hour */
#define HAVANA "CST5CDT,M3.2.0/0,M11.1.0/1"              /* skips and repeats midnight */

static int64_t utc(int year, int month, int day, int hour)
{
    return timegm(
        &(struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day, .tm_hour = hour});
}

static void expect_times(const char *text, int64_t from, const char *wanted)
{
    struct cron cron;
    struct error err;
    cr_assert(cron_parse(text, &cron, &err), "%s", err.text);
    AUTO_BUF struct buf times = {0};
    while (times.length < strlen(wanted)) {
        struct tm local;
        char written[64];
        from = cron_next(&cron, from);
        strftime(written, sizeof written, "%F %R %Z", localtime_r(&(time_t){from}, &local));
        buf_join(&times, ", ", written);
    }
    expect_same(times.data, wanted);
}
#define expect_times(...) HERE(expect_times(__VA_ARGS__))

Test(cron, names_ranges_steps_and_words)
{
    setenv("TZ", "UTC0", 1);
    int64_t monday = utc(2027, 1, 4, 12);
    expect_times("@daily", monday, "2027-01-05 00:00 UTC, 2027-01-06 00:00 UTC");
    expect_times("10-50/30,59 12 * * *", monday,
                 "2027-01-04 12:10 UTC, 2027-01-04 12:40 UTC, 2027-01-04 12:59 UTC");
    expect_times("0 9 * Feb SAT-sun", monday, "2027-02-06 09:00 UTC, 2027-02-07 09:00 UTC");
    expect_times("0 0 * * 7", monday, "2027-01-10 00:00 UTC");
    expect_times("0 0 13 * friday", monday, "2027-01-08 00:00 UTC, 2027-01-13 00:00 UTC");
    expect_times("0 0 29 2 *", utc(2096, 3, 1, 0), "2104-02-29 00:00 UTC");
}

Test(cron, a_set_time_comes_once_on_both_days_when_the_clocks_change)
{
    setenv("TZ", LONDON, 1);
    expect_times("15,30 1 * * *", utc(2027, 3, 27, 12),
                 "2027-03-28 02:00 BST, 2027-03-29 01:15 BST");
    expect_times("30 1 * * *", utc(2027, 10, 30, 12), "2027-10-31 01:30 BST, 2027-11-01 01:30 GMT");
    /* A server that starts within the repeated hour. */
    expect_times("30 1 * * *", utc(2027, 10, 31, 1), "2027-11-01 01:30 GMT");
    expect_times("30 * * * *", utc(2027, 10, 31, 0), "2027-10-31 01:30 BST, 2027-10-31 01:30 GMT");
    expect_times("30 * * * *", utc(2027, 3, 28, 0), "2027-03-28 00:30 GMT, 2027-03-28 02:30 BST");
}

Test(cron, refusals_name_the_field)
{
    static const char *const cases[][2] = {
        {"", "needs 5 fields"},
        {"0 0 9 * * *", "has 6"},
        {"60 * * * *", "minute \"60\": use * or 0 to 59"},
        {"1, * * * *", "minute \"1,\""},
        {"* 22-2 * * *", "backwards"},
        {"*/0 * * * *", "a step is from 1 to 60"},
        {"* * * * mun", "weekday \"mun\""},
        {"0 0 30 feb *", "no"},
        {"@reboot", "@hourly"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct error err;
        cr_assert_not(cron_parse(cases[i][0], &(struct cron){0}, &err), "%s", cases[i][0]);
        expect_contains(err.text, cases[i][1]);
    }
}

static bool fits(const struct cron *cron, time_t reading)
{
    struct tm at;
    gmtime_r(&reading, &at);
    return cron->minutes >> at.tm_min & cron->hours >> at.tm_hour & cron->weekdays >> at.tm_wday &
           1;
}

/* The model wakes each minute, and does all that is due up to the latest reading it has seen. */
Test(cron, it_agrees_with_a_clock_that_is_read_every_minute)
{
    const struct {
        const char *zone;
        int64_t eve;
    } changes[] = {
        {LONDON, utc(2027, 3, 27, 0)},   {LONDON, utc(2027, 10, 30, 0)},
        {LORD_HOWE, utc(2027, 4, 3, 0)}, {LORD_HOWE, utc(2027, 10, 2, 0)},
        {HAVANA, utc(2027, 3, 13, 0)},   {HAVANA, utc(2027, 11, 6, 0)},
    };
    static const char *const minutes[] = {"*", "0", "30", "*/20", "59", "15,45", "29-31"};
    static const char *const hours[] = {"*", "0", "1", "2", "1-3", "*/2", "23", "0-23"};
    static const char *const weekdays[] = {"*", "*", "sun", "sat,mon"};
    struct dice dice = {9};
    for (size_t round = 0; round < 240; round++) {
        setenv("TZ", changes[round % COUNT(changes)].zone, 1);
        const char *minute = DICE_PICK(&dice, minutes), *hour = DICE_PICK(&dice, hours);
        AUTO_FREE char *text = xformat("%s %s * * %s", minute, hour, DICE_PICK(&dice, weekdays));
        struct cron cron;
        cr_assert(cron_parse(text, &cron, NULL));
        time_t eve = changes[round % COUNT(changes)].eve, latest = 0;
        int64_t next = cron_next(&cron, eve - 1);
        for (time_t now = eve; now < eve + 48 * 3600L; now += 60) {
            struct tm local;
            time_t reading = now + localtime_r(&now, &local)->tm_gmtoff;
            bool due = false;
            for (time_t at = !latest || cron_is_hourly(&cron) ? reading : latest + 60;
                 at <= reading; at += 60)
                due = due || fits(&cron, at);
            latest = MAX(latest, reading);
            if (due != (next == now))
                check_fail("%s in %s at %lld", text, getenv("TZ"), (long long)now);
            /* It may be asked at any moment. */
            if (due || !dice_roll(&dice, 30))
                next = cron_next(&cron, now + (int64_t)dice_roll(&dice, 60));
        }
    }
}
