#include "capabilities/watches/board.h"

#include <math.h>

#include "capabilities/watches/samples.h"
#include "core/base/text.h"
#include "core/store/peers.h"
#include "core/store/state.h"

#define BOARD "board"

struct board board_read(void)
{
    AUTO_JSON cJSON *row = state_get(BOARD);
    struct board board = {json_object(), json_long(row, "time", 0)};
    JSON_EACH (post, json_get(row, "posts"))
        if (peers_alive(post->string))
            json_set(board.posts, post->string, json_copy(post));
    return board;
}

void board_free(struct board *board)
{
    cJSON_Delete(board->posts);
    board->posts = NULL;
}

static double value_in(const cJSON *post, const char *metric)
{
    return json_number(json_get(post, "values"), metric, NAN);
}

const cJSON *board_leader(const struct board *board, const char *metric)
{
    const cJSON *leader = NULL;
    JSON_EACH (post, board->posts)
        if (value_in(post, metric) > (leader ? value_in(leader, metric) : -INFINITY))
            leader = post;
    return leader;
}

double board_value(const struct board *board, const char *metric)
{
    return value_in(board_leader(board, metric), metric);
}

const cJSON *board_alarm(const cJSON *post, const char *id, const char *rule)
{
    const cJSON *alarm = json_get(json_get(post, "red"), id);
    return text_same(json_text(alarm, "rule"), rule) ? alarm : NULL;
}

bool board_post(struct board *board, const cJSON *post, const double peaks[METRIC_COUNT])
{
    bool first = !json_first(board->posts);
    bool changed = !json_equal(json_get(board->posts, peers_self()), post);
    double before[METRIC_COUNT];
    for (size_t i = 0; i < METRIC_COUNT; i++)
        before[i] = board_value(board, metrics[i].name);
    json_set(board->posts, peers_self(), json_copy(post));
    int64_t now = loop_wall();
    for (size_t i = 0; i < METRIC_COUNT; i++) {
        /* A server that was killed could not say that its figures end there. */
        if (first && board->time)
            samples_add(metrics[i].name, board->time, NAN, NAN);
        double value = board_value(board, metrics[i].name);
        if (!(value == before[i] || (isnan(value) && isnan(before[i]))) || peaks[i] > value) {
            samples_add(metrics[i].name, now, value, peaks[i]);
            changed = true;
        }
    }
    if (!changed)
        return false;
    AUTO_JSON cJSON *row = json_object();
    json_set_number(row, "time", (double)now);
    json_set(row, "posts", json_copy(board->posts));
    state_put(BOARD, row);
    return true;
}
