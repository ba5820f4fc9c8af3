#include "panels/composer/transcript.h"

#include "panels/composer/lines.h"
#include "tui/shell/shell.h"

struct row {
    size_t position, row;
};

void transcript_free(struct transcript *transcript)
{
    for (size_t i = 0; transcript->blocks && i < TRANSCRIPT_BLOCKS; i++)
        block_free(&transcript->blocks[i]);
    timer_stop(&transcript->slicing);
    free(transcript->blocks);
    VEC_FREE(transcript->unfolded);
    *transcript = (struct transcript){.width = transcript->width, .height = transcript->height};
    transcript->blocks = NULL; /* for the analyser, which loses that in so large a literal */
}

static void attend(struct transcript *transcript, const struct chat *chat)
{
    if (transcript->shown != chat->conversation)
        transcript_free(transcript);
    transcript->shown = chat->conversation;
    if (transcript->top > chat->conversation->length)
        transcript->away = false;
}

static size_t *find_unfolded(const struct transcript *transcript, size_t position)
{
    VEC_EACH (at, transcript->unfolded)
        if (*at == position)
            return at;
    return NULL;
}

void transcript_toggle_fold(struct transcript *transcript, size_t position)
{
    size_t *at = find_unfolded(transcript, position);
    if (at)
        *at = transcript->unfolded.at[--transcript->unfolded.count];
    else
        VEC_PUSH(transcript->unfolded, position);
}

static void lay_out_more(void *context)
{
    if (chat_current())
        chat_changed(chat_current());
    shell_redraw_now();
}

static struct block *block_at(struct transcript *transcript, struct chat *chat, size_t position)
{
    if (!transcript->blocks)
        transcript->blocks = xcalloc(TRANSCRIPT_BLOCKS, sizeof *transcript->blocks);
    struct block *block = &transcript->blocks[position % TRANSCRIPT_BLOCKS];
    block_update(block, chat, position, MAX(transcript->width, 1),
                 find_unfolded(transcript, position));
    if (block->behind && !transcript->slicing.armed)
        timer_start(&transcript->slicing, 0, lay_out_more, NULL);
    return block;
}

bool transcript_shows(struct transcript *transcript, struct chat *chat, size_t position)
{
    attend(transcript, chat);
    const struct block *block = block_at(transcript, chat, position);
    return block->rows > block->lead;
}

static struct row back_from(struct transcript *transcript, struct chat *chat, struct row at,
                            size_t rows)
{
    while (at.row < rows && at.position) {
        rows -= at.row;
        at = (struct row){at.position - 1, block_at(transcript, chat, at.position - 1)->rows};
    }
    at.row -= MIN(at.row, rows);
    return at;
}

/* How many rows there are from `at` to the end, counting no further than `most`. */
static size_t rows_after(struct transcript *transcript, struct chat *chat, struct row at,
                         size_t most)
{
    size_t rows = 0;
    for (; at.position <= chat->conversation->length && rows < most; at.position++, at.row = 0) {
        size_t own = block_at(transcript, chat, at.position)->rows;
        rows += own - MIN(own, at.row);
    }
    return rows;
}

static void set_top(struct transcript *transcript, struct chat *chat, struct row at)
{
    while (at.position < chat->conversation->length &&
           at.row >= block_at(transcript, chat, at.position)->rows)
        at = (struct row){at.position + 1, at.row - block_at(transcript, chat, at.position)->rows};
    transcript->top = at.position;
    transcript->top_row = at.row;
    transcript->top_spot = block_spot(block_at(transcript, chat, at.position), at.row);
}

static void settle(struct transcript *transcript, struct chat *chat)
{
    size_t height = (size_t)transcript->height, end = chat->conversation->length;
    struct row top = {transcript->top, transcript->top_row};
    if (transcript->away && rows_after(transcript, chat, top, height + 1) > height)
        return;
    transcript->away = false;
    set_top(transcript, chat,
            back_from(transcript, chat, (struct row){end, block_at(transcript, chat, end)->rows},
                      height));
}

void transcript_scroll(struct transcript *transcript, struct chat *chat, int pages)
{
    attend(transcript, chat);
    settle(transcript, chat);
    size_t rows = (size_t)MAX(transcript->height - 1, 1);
    struct row top = {transcript->top, transcript->top_row};
    set_top(transcript, chat,
            pages < 0 ? back_from(transcript, chat, top, rows)
                      : (struct row){top.position, top.row + rows});
    transcript->away = true;
}

void transcript_follow(struct transcript *transcript)
{
    transcript->away = transcript->seeking = false;
}

void transcript_reveal(struct transcript *transcript, struct chat *chat, size_t position)
{
    attend(transcript, chat);
    settle(transcript, chat);
    size_t height = (size_t)transcript->height, above = 0;
    for (size_t at = transcript->top; at < position && above < height + transcript->top_row; at++)
        above += block_at(transcript, chat, at)->rows;
    const struct block *block = block_at(transcript, chat, position);
    struct row start = {position, block->lead}, end = {position, block->rows};
    if (position < transcript->top ||
        (position == transcript->top && start.row < transcript->top_row))
        set_top(transcript, chat, start);
    else if (above + end.row > height + transcript->top_row)
        set_top(transcript, chat,
                end.row - start.row > height ? start : back_from(transcript, chat, end, height));
    else
        return;
    transcript->away = true;
}

void transcript_seek(struct transcript *transcript, struct chat *chat, size_t position,
                     size_t offset)
{
    attend(transcript, chat);
    if (!find_unfolded(transcript, position))
        transcript_toggle_fold(transcript, position);
    transcript->top = position;
    transcript->top_spot.offset = offset;
    transcript->away = transcript->seeking = true;
}

static void find_top_again(struct transcript *transcript, struct chat *chat)
{
    const struct block *block = block_at(transcript, chat, transcript->top);
    if (transcript->seeking)
        transcript->top_spot = block_spot_in_text(block, transcript->top_spot.offset);
    transcript->top_row = block_row(block, transcript->top_spot);
    if (transcript->seeking)
        set_top(transcript, chat,
                back_from(transcript, chat, (struct row){transcript->top, transcript->top_row}, 1));
    transcript->seeking = false;
}

void transcript_draw(struct transcript *transcript, struct chat *chat, struct canvas canvas,
                     size_t selected)
{
    attend(transcript, chat);
    transcript->adrift |= transcript->width != canvas.width || transcript->seeking;
    transcript->width = canvas.width;
    transcript->height = canvas.height;
    if (transcript->away && transcript->adrift) {
        if (block_at(transcript, chat, transcript->top)->behind)
            return;
        find_top_again(transcript, chat);
    }
    transcript->adrift = false;
    settle(transcript, chat);

    size_t first = transcript->top_row;
    for (size_t at = transcript->top; at <= chat->conversation->length && canvas.height; at++) {
        struct block *block = block_at(transcript, chat, at);
        size_t left = block->rows - MIN(first, block->rows);
        struct canvas rows = canvas_take_top(&canvas, (int)MIN(left, INT16_MAX));
        block_draw(block, rows, first);
        for (int y = 0; at == selected && y < rows.height; y++)
            if (first + (size_t)y >= block->lead)
                canvas_put(rows, MARGIN - 1, y, STYLE_FOCUS, U'▌');
        first = 0;
    }
}
