#include "panels/chats/passage.h"

#include <wctype.h>

#include "core/base/text.h"

enum { MARGIN = 8 };

static bool is_speech(const struct loaded_message *message)
{
    return message->kind <= SAID_ASSISTANT;
}

void passage_free(struct passage *passage)
{
    markdown_free(passage->markdown);
    pager_free(&passage->plain);
    *passage = (struct passage){0};
}

void passage_update(struct passage *passage, const struct loaded_message *message, int width,
                    bool unfolded)
{
    if (passage->message == message && passage->width == width && passage->unfolded == unfolded)
        return;
    passage_free(passage);
    *passage = (struct passage){message, width, unfolded, .rows = 1, .lead = 1};
    width = MAX(width - MARGIN, 1);
    if (message->kind == SAID_ASSISTANT) {
        passage->markdown = markdown_new();
        markdown_update(passage->markdown, message->text, strlen(message->text), width);
        passage->rows += markdown_rows(passage->markdown);
    } else if (is_speech(message) || unfolded) {
        styled_put(&passage->plain.content, is_speech(message) ? STYLE_TEXT : STYLE_MUTED,
                   message->text);
        passage->rows += (size_t)pager_height(&passage->plain, width);
    }
}

size_t passage_hit_row(const struct passage *passage)
{
    size_t at = passage->message->hit_at, row = 0;
    if (passage->markdown)
        return passage->lead + markdown_row_of(passage->markdown, at);
    VEC_EACH (each, passage->plain.rows)
        row += each->start <= at;
    return row;
}

/* The column after the word, if it is on the screen from column `x`; otherwise 0. */
static int word_end(struct canvas canvas, int x, int y, const char *word)
{
    for (size_t left = strlen(word), size; left; left -= size, word += size) {
        int32_t code;
        size = text_decode(word, left, &code);
        if ((int32_t)towlower((wint_t)canvas_get(canvas, x, y)) != code)
            return 0;
        x += canvas_get(canvas, x + 1, y) == CELL_CONTINUED ? 2 : 1;
    }
    return x;
}

static void mark_words(struct canvas canvas, const struct search *search)
{
    VEC_EACH (word, search->words)
        for (int y = 0; y < canvas.height; y++)
            for (int x = 0, end; x < canvas.width; x++)
                if ((end = word_end(canvas, x, y, *word)))
                    canvas_restyle(canvas_part(canvas, (struct rect){x, y, end - x, 1}),
                                   STYLE_MATCH | STYLE_REVERSE);
}

static void draw_fold(const struct passage *passage, struct canvas row)
{
    const struct loaded_message *message = passage->message;
    bool call = message->kind == SAID_CALL;
    struct pen pen = pen_at(row, MARGIN - 2, 0);
    pen_put(&pen, STYLE_MUTED, passage->unfolded ? "▾ " : "▸ ");
    pen_put(&pen, call ? STYLE_ACCENT : STYLE_MUTED | STYLE_ITALIC,
            call ? message->tool : said_kinds[message->kind]);
    AUTO_FREE char *brief = chatlog_line(passage->unfolded ? "" : message->text);
    pen_format(&pen, STYLE_MUTED, "  %s", brief);
}

void passage_draw(struct passage *passage, const struct loaded *chat, struct canvas canvas,
                  size_t first)
{
    const struct loaded_message *message = passage->message;
    if (!first && !is_speech(message))
        draw_fold(passage, canvas_row(canvas, 0));
    canvas_take_top(&canvas, first ? 0 : (int)passage->lead);
    first -= MIN(first, passage->lead);
    struct canvas margin = canvas_take_left(&canvas, MARGIN);
    if (!first && message->kind == SAID_USER)
        pen_line(margin, 0, STYLE_USER, "you");
    if (!first && message->kind == SAID_ASSISTANT)
        pen_line(margin, 0, STYLE_ASSISTANT, "%s", chat->log.format->name);
    passage->plain.top = first;
    if (passage->markdown)
        markdown_draw(passage->markdown, canvas, first);
    else if (canvas.height > 0)
        pager_draw(&passage->plain, canvas);
    if (message->hit)
        mark_words(canvas, &chat->scan->search);
}
