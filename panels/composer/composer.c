#include "panels/composer/composer.h"

#include "capabilities/scopes.h"
#include "core/store/journal.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/composer/connect.h"
#include "panels/composer/slash.h"
#include "panels/composer/transcript.h"
#include "tui/shell/shell.h"

#define UNSENT "unsent"
enum { MOST_INPUT_ROWS = 8, MOST_COMPLETIONS = 8, PROMPT_COLUMNS = 2 };

struct composer {
    struct transcript transcript;
    struct list completions;
    bool completions_dismissed;
    struct timer countdown;
};

static struct editor input = {.mode = EDITOR_MESSAGE};

static cJSON *unsent_text(void *context)
{
    return text_blank(editor_text(&input)) ? NULL : json_string(editor_text(&input));
}

static void input_changed(void)
{
    journal_touch(UNSENT, unsent_text, NULL);
}

void composer_recover(void)
{
    AUTO_JSON cJSON *text = journal_take(UNSENT);
    if (cJSON_IsString(text))
        editor_load(&input, text->valuestring);
}

bool composer_is_empty(void)
{
    return !input.text.length;
}

static void join_input(const char *first, const char *second)
{
    AUTO_FREE char *text = xformat("%s%s%s", first, *first && *second ? "\n" : "", second);
    editor_set(&input, text);
    editor_move(&input, SIZE_MAX);
    input_changed();
    shell_redraw_soon();
}

void composer_append(const char *text)
{
    join_input(editor_text(&input), text);
}

void composer_give_back(const char *text)
{
    join_input(text, editor_text(&input));
}

char *composer_take_input(void)
{
    char *text = xstrdup(editor_text(&input));
    editor_set(&input, "");
    input_changed();
    return text;
}

void composer_talk_to(struct doc *persona)
{
    chat_turn_to(persona);
    shell_open(&composer_panel, NULL, true);
}

static bool completing(struct panel *panel)
{
    return !((struct composer *)panel->state)->completions_dismissed && slash_count(&input);
}

static void complete(struct panel *panel, int unused)
{
    slash_complete(&input, &((struct composer *)panel->state)->completions);
    input_changed();
}

static void move_completion(struct panel *panel, int key)
{
    list_key(&((struct composer *)panel->state)->completions, slash_count(&input), key);
}

static void dismiss_completions(struct panel *panel, int unused)
{
    ((struct composer *)panel->state)->completions_dismissed = true;
}

static const char *nobody(struct panel *panel)
{
    return chat_current() ? NULL : "There is no persona to talk to; press F2, then n";
}

static void send(struct panel *panel, int unused)
{
    struct composer *composer = panel->state;
    struct chat *chat = chat_current();
    bool call = slash_is_call(editor_text(&input));
    if (completing(panel) && !slash_is_whole(&input)) {
        complete(panel, 0);
    } else if (chat->turn && !call && !composer_is_empty()) {
        shell_toast(TOAST_INFO, "%s is still answering; Ctrl+C stops it", chat_persona(chat)->name);
    } else if (!text_blank(editor_text(&input))) {
        AUTO_FREE char *text = composer_take_input();
        (call ? chat_call : chat_send)(chat, text);
        pager_key(&composer->transcript.pager, KEY_END);
    }
}

static const char *cannot_restart(struct panel *panel)
{
    return nobody(panel)               ? nobody(panel)
           : chat_busy(chat_current()) ? "This conversation is busy; Ctrl+C stops it"
                                       : NULL;
}

static void restart(struct panel *panel, int unused)
{
    chat_restart(chat_current());
}

static void scroll(struct panel *panel, int key)
{
    pager_key(&((struct composer *)panel->state)->transcript.pager, key);
}

static void toggle_detail(struct panel *panel, int unused)
{
    struct transcript *transcript = &((struct composer *)panel->state)->transcript;
    transcript->verbose = !transcript->verbose;
    transcript->epoch = 0;
}

static void connect_provider(struct panel *panel, int unused)
{
    connect_start(chat_persona(chat_current()));
}

static const char *connect_hint(struct panel *panel)
{
    const struct chat *chat = chat_current();
    return chat && facts_of(chat_persona(chat))->state != ROUTE_READY ? "connect" : NULL;
}

static void resize(struct panel *panel, int size)
{
    shell_size_dock(shell_dock_size() == (enum dock_size)size ? DOCK_NORMAL : (enum dock_size)size);
}

static void close_composer(struct panel *panel, int unused)
{
    shell_close(panel);
}

static const struct command commands[] = {
    {"composer.complete", "tab", "Complete the tool's name", complete, "complete",
     .when = completing, .unlisted = true},
    {"composer.next", "down", "Next completion", move_completion, .value = KEY_DOWN,
     .when = completing, .unlisted = true},
    {"composer.previous", "up", "Previous completion", move_completion, .value = KEY_UP,
     .when = completing, .unlisted = true},
    {"composer.dismiss", "esc", "Close the completions", dismiss_completions, .when = completing,
     .unlisted = true},
    {"composer.send", "enter", "Send, or run /TOOL {json}", send, "send", .why_not = nobody},
    {"composer.newline", "ctrl+j alt+enter", "New line", .hint = "newline", .unlisted = true},
    {"composer.connect", "ctrl+o", "Connect a provider", connect_provider, .hint_now = connect_hint,
     .why_not = nobody},
    {"composer.new", "ctrl+n", "New conversation", restart, .why_not = cannot_restart},
    {"composer.up", "pageup", "Scroll back", scroll, .value = KEY_PAGE_UP, .unlisted = true},
    {"composer.down", "pagedown", "Scroll on", scroll, .value = KEY_PAGE_DOWN, .unlisted = true},
    {"composer.detail", "ctrl+t", "Show tool calls and reasoning in full", toggle_detail},
    {"composer.zoom", "alt+z", "Zoom the composer", resize, .value = DOCK_ZOOMED},
    {"composer.shrink", "alt+s", "Shrink the composer", resize, .value = DOCK_SHRUNK},
    {"composer.close", "alt+w", "Close the composer", close_composer},
    {0},
};

static struct editor *composer_editor(struct panel *panel)
{
    return &input;
}

static void composer_edited(struct panel *panel)
{
    struct composer *composer = panel->state;
    composer->completions = (struct list){0};
    composer->completions_dismissed = false;
    input_changed();
}

static int input_height(struct panel *panel, int width)
{
    return editor_height(&input, width - PROMPT_COLUMNS, MOST_INPUT_ROWS);
}

static int composer_height(struct panel *panel, int width)
{
    struct composer *composer = panel->state;
    const struct chat *chat = chat_current();
    if (!chat || chat->conversation->messages.count || chat->asides.count)
        return 0;
    if (!panel->focused)
        return input_height(panel, width);
    transcript_update(&composer->transcript, chat);
    int rows =
        completing(panel) ? MOST_COMPLETIONS : pager_height(&composer->transcript.pager, width);
    return rows + 1 + input_height(panel, width);
}

static void tick(void *context)
{
    shell_redraw_soon();
}

static void label(struct panel *panel, const struct chat *chat)
{
    struct frame *frame = &panel->frame;
    const struct facts *facts = facts_of(chat_persona(chat));
    styled_put(&frame->title, STYLE_ASSISTANT, marks_name(chat_persona(chat)));
    if (facts->trying_draft)
        styled_put(&frame->title, STYLE_DRAFT, " · trying draft");
    styled_format(&frame->status, STYLE_MUTED, "%zu tool%s", facts->tools, plural(facts->tools));

    int64_t until;
    const char *reason = chat->turn ? turn_retrying(chat->turn, &until) : NULL;
    if (reason) {
        int64_t left = MAX(until - loop_now(), 0);
        styled_format(&frame->note, STYLE_WARNING, "retrying in %d s: %s",
                      (int)((left + 999) / 1000), reason);
        if (left)
            timer_start(&((struct composer *)panel->state)->countdown, left % 1000 + 1, tick, NULL);
    } else if (chat_busy(chat)) {
        styled_put(&frame->note, STYLE_ACCENT, "working · ^C stops");
    } else if (chat->conversation->title) {
        styled_put(&frame->note, STYLE_MUTED, chat->conversation->title);
    }
}

static void composer_draw(struct panel *panel, struct canvas canvas)
{
    struct composer *composer = panel->state;
    const struct chat *chat = chat_current();
    int rows = input_height(panel, canvas.width);
    struct canvas below = canvas_take_bottom(&canvas, rows);
    pen_line(canvas_take_left(&below, PROMPT_COLUMNS), 0,
             panel->focused ? STYLE_FOCUS : STYLE_MUTED, "›");
    editor_draw(&input, below, panel->focused);
    if (chat)
        label(panel, chat);
    if (!chat || canvas.height < 2)
        return;
    canvas_take_bottom(&canvas, 1);
    frame_divide(&panel->frame, canvas.height);

    if (panel->focused && completing(panel)) {
        bool empty = !chat->conversation->messages.count && !chat->asides.count;
        rows = (int)MIN(slash_count(&input), MOST_COMPLETIONS);
        slash_draw(&input, &composer->completions, canvas_take_bottom(&canvas, rows));
        if (empty)
            return;
    }
    transcript_update(&composer->transcript, chat);
    struct scroll scrolled = pager_draw(&composer->transcript.pager, canvas);
    if (composer->transcript.pager.away)
        panel->frame.scroll = scrolled;
}

static void composer_open(struct panel *panel, const void *argument)
{
    ((struct composer *)panel->state)->transcript.pager.follows = true;
}

static void composer_close(struct panel *panel)
{
    struct composer *composer = panel->state;
    timer_stop(&composer->countdown);
    pager_free(&composer->transcript.pager);
}

const struct panel_ops composer_panel = {
    .name = "composer",
    .title = "Composer",
    .placement = PLACE_DOCK,
    .scope = SCOPE_COMPOSER,
    .state_size = sizeof(struct composer),
    .commands = commands,
    .height_for = composer_height,
    .input_height = input_height,
    .open = composer_open,
    .close = composer_close,
    .draw = composer_draw,
    .editor = composer_editor,
    .edited = composer_edited,
};
