/* The transcripts of one trial's runs. */
#include "panels/trials/detail.h"
#include "panels/trials/reply.h"
#include "panels/trials/trials.h"
#include "tui/shell/shell.h"
#include "tui/text/wrap.h"
#include "tui/widgets/list.h"

struct runs {
    const struct batch *batch;
    size_t trial, variant, round;
    size_t other; /* the variant that this one is compared with */
    struct reply reply;
    struct list tops;
};

static const struct attempt *shown(const struct runs *runs)
{
    return batch_attempt(runs->batch, runs->trial, runs->variant, runs->round);
}

static void reset(struct runs *runs)
{
    reply_free(&runs->reply);
    runs->tops.cursor = 0;
}

static void step(struct panel *panel, int by)
{
    struct runs *runs = panel->state;
    runs->round = (runs->round + (by < 0 ? runs->batch->repeat - 1 : 1)) % runs->batch->repeat;
    reset(runs);
}

static bool has_other(struct panel *panel)
{
    const struct runs *runs = panel->state;
    return runs->other != runs->variant;
}

static void other_side(struct panel *panel, int unused)
{
    struct runs *runs = panel->state;
    size_t was = runs->variant;
    runs->variant = runs->other;
    runs->other = was;
    runs->round = batch_worst_round(runs->batch, runs->trial, runs->variant);
    reset(runs);
}

static const struct command commands[] = {
    {"runs.next", "l right", "Next run", step, "run", 1, "←→"},
    {"runs.previous", "h left", "Previous run", step, .value = -1},
    {"runs.side", "v", "The other side", other_side, "other side", .when = has_other},
    {0},
};

static size_t top_count(const struct runs *runs)
{
    size_t rows = runs->reply.markdown ? markdown_rows(runs->reply.markdown) : 0;
    return rows - MIN(rows, (size_t)runs->tops.height) + 1;
}

static bool runs_key(struct panel *panel, int key)
{
    struct runs *runs = panel->state;
    return list_key(&runs->tops, top_count(runs), key);
}

static void runs_draw(struct panel *panel, struct canvas canvas)
{
    struct runs *runs = panel->state;
    const struct attempt *attempt = shown(runs);
    styled_format(&panel->frame.title, STYLE_STRONG, "%s%s",
                  attempt->variant->off_rule ? "without " : "", attempt->variant->label);
    styled_format(&panel->frame.title, STYLE_MUTED, " · run %zu of %zu", runs->round + 1,
                  runs->batch->repeat);
    reply_put_figures(&panel->frame.note, attempt);
    if (attempt->state == ATTEMPT_DONE) {
        AUTO_STYLED struct styled verdict = {0};
        detail_put_verdict(&verdict, attempt);
        int rows = wrap_height(verdict.text.data, canvas.width);
        pen_paragraph(canvas_take_top(&canvas, MIN(rows, 3)), verdict.runs.at[0].style,
                      verdict.text.data);
        canvas_take_top(&canvas, 1);
    }
    reply_update(&runs->reply, attempt, true, canvas.width);
    runs->tops.height = canvas.height;
    runs->tops.cursor = MIN(runs->tops.cursor, top_count(runs) - 1);
    markdown_draw(runs->reply.markdown, canvas, runs->tops.cursor);
    panel->frame.scroll = (struct scroll){runs->tops.cursor, (size_t)canvas.height,
                                          markdown_rows(runs->reply.markdown)};
}

static void runs_close(struct panel *panel)
{
    reset(panel->state);
}

const struct panel_ops transcripts_panel = {
    .name = "transcripts",
    .title = "Transcript",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct runs),
    .commands = commands,
    .draw = runs_draw,
    .key = runs_key,
    .close = runs_close,
};

void transcripts_open(const struct batch *batch, size_t trial, size_t variant)
{
    struct runs *runs = shell_open(&transcripts_panel, NULL, true)->state;
    reset(runs);
    *runs = (struct runs){batch, trial, variant, batch_worst_round(batch, trial, variant)};
}
