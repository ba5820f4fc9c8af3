#include "panels/map/channel.h"

/* Columns before the first track and after the last: room for a stub and an arrowhead. */
enum { MARGIN = 2, NARROWEST = 5 };

/* One vertical run. */
struct run {
    int from, to;
    struct wire *wire;
    enum { WAITING, PLACING, PLACED } state;
};

struct channel {
    int x, rows, used_rows;
    struct run **entering; /* by row */
    int *tracks;           /* by row: how many are taken */
    bool *busy;            /* by row: some crossing enters or leaves on it */
    int width;
};

static void lay(struct channel *channel, struct run *run, int to)
{
    int top = MIN(run->from, to), bottom = MAX(run->from, to), track = 0;
    int *tracks = channel->tracks;
    for (int row = top; row <= bottom; row++)
        track = MAX(track, tracks[row]);
    for (int row = top; row <= bottom; row++)
        tracks[row] = track + 1;
    channel->width = MAX(channel->width, track + 1);
    wire_add(run->wire, channel->x + MARGIN + track, run->from);
    wire_add(run->wire, channel->x + MARGIN + track, to);
    run->from = to;
}

static int spare_row(struct channel *channel, int near)
{
    for (int distance = 1;; distance++) {
        for (int row = near + distance; row >= MAX(near - distance, 0); row -= 2 * distance) {
            if (row < channel->rows && !channel->busy[row]) {
                channel->busy[row] = true;
                channel->used_rows = MAX(channel->used_rows, row + 1);
                return row;
            }
        }
    }
}

/*
 * A run that enters on the row where this one leaves must turn first, or the two would share
 * cells. Where such demands go round in a circle, one run steps aside onto a spare row.
 */
static void place(struct channel *channel, struct run *run)
{
    if (run->state == PLACING)
        lay(channel, run, spare_row(channel, run->from));
    if (run->state != WAITING)
        return;
    run->state = PLACING;
    if (channel->entering[run->to])
        place(channel, channel->entering[run->to]);
    lay(channel, run, run->to);
    run->state = PLACED;
}

int channel_route(const struct crossing *crossings, size_t count, int x, int *height)
{
    size_t rows = (size_t)*height + count, run_count = 0;
    AUTO_FREE struct run *runs = xmalloc(count * sizeof *runs);
    AUTO_FREE struct run **entering = xcalloc(rows, sizeof(struct run *));
    AUTO_FREE int *tracks = xcalloc(rows, sizeof *tracks);
    AUTO_FREE bool *busy = xcalloc(rows, sizeof *busy);
    struct channel channel = {x, (int)rows, *height, entering, tracks, busy};
    for (const struct crossing *crossing = crossings; crossing < crossings + count; crossing++) {
        busy[crossing->from] = busy[crossing->to] = true;
        if (crossing->from != crossing->to)
            runs[run_count++] = (struct run){crossing->from, crossing->to, crossing->wire};
    }
    for (size_t i = 0; i < run_count; i++)
        entering[runs[i].from] = &runs[i];
    /* Of runs that go the same way, the one furthest along turns first, so that they do not cross.
     */
    for (int row = 0; row < *height; row++)
        if (entering[row] && entering[row]->to < row)
            place(&channel, entering[row]);
    for (int row = *height; row--;)
        if (entering[row])
            place(&channel, entering[row]);
    *height = channel.used_rows;
    return MAX(channel.width + 2 * MARGIN, NARROWEST);
}
