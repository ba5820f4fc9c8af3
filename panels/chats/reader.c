/* Reading one local chat. Only the messages in view are laid out, so its length costs nothing. */
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "panels/chats/chats.h"
#include "panels/chats/passage.h"
#include "panels/common/marks.h"
#include "tui/shell/shell.h"

enum { CACHED = 128, ROWS_ABOVE_HIT = 3 };

struct spot {
    size_t message, row; /* among those shown */
};

struct reader {
    struct loaded *chat; /* the worker's until it is `ready` */
    bool ready;
    struct chatlog log;
    VEC(const struct loaded_message *) shown;
    struct passage cache[CACHED];
    bool unfolded, with_context;
    struct spot top;
    size_t hit;   /* from 1; 0 when there is none */
    bool seeking; /* that hit, once the size is known */
    int width, height;
};

static struct passage *passage_at(struct reader *reader, size_t index)
{
    const struct loaded_message *message = reader->shown.at[index];
    struct passage *passage = &reader->cache[index % CACHED];
    passage_update(passage, message, reader->width,
                   reader->unfolded || message->hit || message->kind == SAID_CONTEXT);
    return passage;
}

/* Keeps the message at the top, or the nearest before it that is still shown. */
static void choose_shown(struct reader *reader)
{
    const struct loaded_message *top =
        reader->shown.count ? reader->shown.at[reader->top.message] : NULL;
    reader->shown.count = 0;
    reader->top = (struct spot){0};
    VEC_EACH (message, reader->chat->messages) {
        if (message->kind == SAID_CONTEXT  ? !reader->with_context
            : message->kind == SAID_RESULT ? !reader->unfolded && !message->hit
                                           : false)
            continue;
        if (top && message <= top)
            reader->top.message = reader->shown.count;
        VEC_PUSH(reader->shown, message);
    }
}

static void scroll_up(struct reader *reader, size_t rows)
{
    struct spot *top = &reader->top;
    while (rows > top->row && top->message) {
        rows -= top->row;
        top->row = passage_at(reader, --top->message)->rows;
    }
    top->row -= MIN(top->row, rows);
}

/* Brings the top inside its message, and back far enough to fill the view. */
static void settle(struct reader *reader)
{
    struct spot *top = &reader->top;
    while (top->message + 1 < reader->shown.count &&
           top->row >= passage_at(reader, top->message)->rows)
        top->row -= passage_at(reader, top->message++)->rows;
    size_t wanted = top->row + (size_t)reader->height, rows = 0;
    for (size_t at = top->message; at < reader->shown.count && rows < wanted; at++)
        rows += passage_at(reader, at)->rows;
    scroll_up(reader, wanted - MIN(wanted, rows));
}

static void seek(struct reader *reader)
{
    size_t at = 0;
    for (size_t left = reader->hit; (left -= reader->shown.at[at]->hit);)
        at++;
    reader->top = (struct spot){at, passage_hit_row(passage_at(reader, at))};
    scroll_up(reader, (size_t)MIN(ROWS_ABOVE_HIT, reader->height / 3));
}

static bool take_key(struct panel *panel, int key)
{
    struct reader *reader = panel->state;
    size_t page = (size_t)MAX(reader->height - 1, 1);
    if (!reader->shown.count)
        return false;
    if (key == 'j' || key == KEY_DOWN || key == KEY_PAGE_DOWN)
        reader->top.row += key == KEY_PAGE_DOWN ? page : 1;
    else if (key == 'k' || key == KEY_UP || key == KEY_PAGE_UP)
        scroll_up(reader, key == KEY_PAGE_UP ? page : 1);
    else if (key == 'g' || key == KEY_HOME)
        reader->top = (struct spot){0};
    else if (key == 'G' || key == KEY_END)
        reader->top = (struct spot){reader->shown.count - 1,
                                    passage_at(reader, reader->shown.count - 1)->rows};
    else
        return false;
    settle(reader);
    return true;
}

static void toggle(struct panel *panel, int context)
{
    struct reader *reader = panel->state;
    *(context ? &reader->with_context : &reader->unfolded) ^= true;
    if (reader->ready)
        choose_shown(reader);
}

static const char *fold_hint(struct panel *panel)
{
    return ((struct reader *)panel->state)->unfolded ? "fold" : "unfold";
}

static bool has_hits(struct panel *panel)
{
    return ((struct reader *)panel->state)->hit;
}

static void next_hit(struct panel *panel, int step)
{
    struct reader *reader = panel->state;
    size_t hits = reader->chat->hits;
    reader->hit = (reader->hit - 1 + (step > 0 ? 1 : hits - 1)) % hits + 1;
    reader->seeking = true;
}

static const struct command commands[] = {
    {"chats.next", "}", "Go to the next hit", next_hit, "next hit", 1, .when = has_hits},
    {"chats.previous", "{", "Go to the hit before", next_hit, NULL, -1, .when = has_hits},
    {"chats.unfold", "space", "Unfold or fold tool calls, their results and thoughts", toggle,
     .hint_now = fold_hint},
    {"chats.context", "i", "Show or hide what the program injected", toggle, "injected", true},
    {0},
};

static void label(struct reader *reader, struct frame *frame, struct canvas heading)
{
    const struct chatlog *log = &reader->log;
    struct pen pen = pen_at(heading, 0, 0);
    marks_put_time(&pen, log->time);
    if (reader->hit)
        pen_right(&pen, STYLE_ACCENT, "hit %zu/%zu ", reader->hit, reader->chat->hits);
    pen_format(&pen, STYLE_MUTED, "%s%s%s", log->format->title, log->folder ? " · " : "",
               log->folder ? log->folder : "");
    styled_put(&frame->title, STYLE_STRONG, log->title);
    if (!reader->ready)
        return;
    const struct loaded *chat = reader->chat;
    if (chat->skipped)
        styled_format(&frame->note, STYLE_WARNING, "%zu unknown or half-written line%s skipped",
                      chat->skipped, plural(chat->skipped));
    if (chat->partial)
        styled_format(&frame->note, STYLE_WARNING, "%sonly a part: `levi chats ID` prints all",
                      chat->skipped ? " · " : "");
}

static void draw(struct panel *panel, struct canvas canvas)
{
    struct reader *reader = panel->state;
    label(reader, &panel->frame, canvas_take_top(&canvas, 1));
    reader->width = canvas.width;
    reader->height = canvas.height;
    if (reader->ready && *reader->chat->err.text)
        pen_line(canvas_take_top(&canvas, 1), 0, STYLE_DANGER, "Cannot read it: %s",
                 reader->chat->err.text);
    else if (!reader->shown.count)
        pen_line(canvas, 1, STYLE_MUTED, reader->ready ? "It has no messages." : "Reading…");
    if (!reader->shown.count)
        return;
    if (reader->seeking)
        seek(reader);
    reader->seeking = false;
    settle(reader);
    size_t at = reader->top.message;
    for (size_t skip = reader->top.row; at < reader->shown.count && canvas.height > 0; skip = 0) {
        struct passage *passage = passage_at(reader, at++);
        int rows = (int)(passage->rows - MIN(skip, passage->rows));
        passage_draw(passage, reader->chat, canvas_take_top(&canvas, rows), skip);
    }
    panel->frame.scroll =
        (struct scroll){reader->top.message, at - reader->top.message, reader->shown.count};
}

static void load(void *chat)
{
    loaded_read(chat);
}

static void has_loaded(void *context)
{
    struct loaded *chat = context;
    if (chat->scan->cancelled) {
        loaded_free(chat);
        return;
    }
    struct reader *reader = shell_find(&chats_reader_panel)->state;
    reader->ready = true;
    reader->seeking = chat->hits;
    reader->hit = MIN(chat->hits, 1);
    choose_shown(reader);
    shell_redraw_now();
}

static void open_reader(struct panel *panel, const void *argument)
{
    const struct chats_choice *choice = argument;
    struct reader *reader = panel->state;
    reader->log = chatlog_copy(choice->log);
    reader->chat = loaded_new(choice->log, choice->query);
    worker_run(load, has_loaded, reader->chat);
}

static void close_reader(struct panel *panel)
{
    struct reader *reader = panel->state;
    for (size_t i = 0; i < CACHED; i++)
        passage_free(&reader->cache[i]);
    VEC_FREE(reader->shown);
    chatlog_free(&reader->log);
    if (reader->ready)
        loaded_free(reader->chat);
    else
        reader->chat->scan->cancelled = true;
}

const struct panel_ops chats_reader_panel = {
    .name = "chats-reader",
    .title = "A local chat",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct reader),
    .commands = commands,
    .open = open_reader,
    .close = close_reader,
    .draw = draw,
    .key = take_key,
};
