/* Cron's five fields, and the next local time that fits them. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"

/* Each has a bit for each value. Sunday is 0. */
struct cron {
    uint64_t minutes, hours, days, months, weekdays;
    bool either_day; /* neither field starts with *, so a day may fit one or the other */
};

/* Also refuses one that names no date, such as 30 February. */
bool cron_parse(const char *text, struct cron *out, struct error *err);

/*
 * The first time later than `after`; both are seconds since 1970. One that runs in every hour
 * keeps to real time. For any other, a time that the clocks repeat comes once, and those that they
 * skip come once, as they jump.
 */
int64_t cron_next(const struct cron *cron, int64_t after);
/* Whether it runs in every hour of a day. */
bool cron_is_hourly(const struct cron *cron);
