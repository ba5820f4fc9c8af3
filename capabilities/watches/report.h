/* How the metrics and watches stand, as any process can tell. */
#pragma once

#include "core/base/json.h"

/*
 *     {servers: [ID], metrics: [{name, about, value, behind: [line]}],
 *      watches: [{name, rule, metric, colour, value, since}], pulls}
 *
 * A colour is red, green or unknown. With no server running, nothing has a value or a colour.
 * `pulls` are the latest of levers_pulled, newest first.
 */
cJSON *watches_report(void) ALLOCATES;

#define WATCHES_UNREAD "No server is running, so nothing is measured. Start `levi serve`."

/* Of a metric or a watch. NAN when it has none. */
double report_value(const cJSON *row);
/* The lines behind a red watch's metric. NULL for any other. */
const cJSON *report_cause(const cJSON *report, const cJSON *watch);

/* Appends a value, briefly, or a dash for NAN. */
void report_put_number(struct buf *out, double value);
/* Appends a watch's name and rule, and since when it has been red. */
void report_put_watch(struct buf *out, const cJSON *watch);
/* Appends a pull as one line without its end, such as "12:04 body.restart github, by operator". */
void report_put_pull(struct buf *out, const cJSON *pull);
/* Appends a time of day, after the date unless that is today. */
void report_put_time(struct buf *out, long ms);
