/*
 * What each running server finds, in the store, for any process to show. A server's post is
 *
 *     {values: {METRIC: number}, behind: {METRIC: text}, red: {ID: {rule, planner, since}}}
 *
 * and counts only while that server lives. Of several, a metric is the greatest, and a watch is red
 * while it is red for any.
 */
#pragma once

#include "capabilities/watches/metrics.h"
#include "core/base/json.h"

struct board {
    cJSON *posts; /* of those that live, by peers_self */
    int64_t time; /* when any server, alive or not, was last heard; 0 for never */
};

struct board board_read(void);
void board_free(struct board *board);
#define AUTO_BOARD __attribute__((cleanup(board_free)))

/* The post with the greatest value of a metric. NULL when none has a value. */
const cJSON *board_leader(const struct board *board, const char *metric);
/* NAN when none has. */
double board_value(const struct board *board, const char *metric);
/* A post's entry under "red" for the watch with that id, unless it was for another rule. */
const cJSON *board_alarm(const cJSON *post, const char *id, const char *rule);

/*
 * Replaces this process's post, or with NULL withdraws it, and samples what has moved. `peaks` are
 * the greatest values since the last post. Belongs in the transaction that read the board. False if
 * there was nothing to write.
 */
bool board_post(struct board *board, const cJSON *post, const double peaks[METRIC_COUNT]);
