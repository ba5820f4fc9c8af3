#include "panels/composer/composer.h"

#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "panels/automation/hosting.h"
#include "panels/common/facts.h"
#include "panels/composer/browse.h"
#include "panels/composer/caption.h"
#include "panels/composer/connect.h"
#include "panels/composer/input.h"
#include "panels/composer/lines.h"
#include "panels/composer/mentions.h"
#include "panels/composer/sending.h"
#include "panels/composer/try.h"
#include "panels/projects/coding.h"
#include "panels/projects/undoing.h"
#include "tui/shell/shell.h"

enum { MOST_INPUT_ROWS = 8, MOST_COMPLETIONS = 8, MOST_QUEUED = 3, PROMPT_COLUMNS = 2 };

static struct composer *state_of(struct panel *panel)
{
    return panel->state;
}

void composer_talk_to(struct doc *persona)
{
    chat_turn_to(persona);
    shell_open(&composer_panel, NULL, true);
}

void composer_show(size_t position, size_t offset)
{
    struct panel *panel = shell_open(&composer_panel, NULL, true);
    browse_select(panel, position);
    transcript_seek(&state_of(panel)->transcript, chat_current(), position, offset);
}

bool composer_is_idle(void)
{
    struct panel *panel = shell_find(&composer_panel);
    return input_is_empty() && !(panel && browse_active(panel));
}

static bool typing(struct panel *panel)
{
    return !browse_active(panel);
}

/* The input can change from outside, and the cursor can leave the word. */
static bool completing(struct panel *panel)
{
    struct completion *completion = &state_of(panel)->completion;
    if (completion->candidates.count && (completion->changes != input_editor()->changes ||
                                         completion->cursor != input_editor()->cursor))
        completion_clear(completion);
    if (completion->changes == input_editor()->changes && completion->scopes &&
        completion->scopes != scopes_version())
        completion_update(completion, input_editor());
    return typing(panel) && completion->candidates.count;
}

static void complete(struct panel *panel, int unused)
{
    completion_accept(&state_of(panel)->completion, input_editor());
    input_changed();
}

static void move_completion(struct panel *panel, int key)
{
    struct completion *completion = &state_of(panel)->completion;
    list_key(&completion->list, completion->candidates.count, key);
}

static void dismiss_completions(struct panel *panel, int unused)
{
    completion_clear(&state_of(panel)->completion);
}

static const char *nobody(struct panel *panel)
{
    return chat_current()
               ? NULL
               : keys_in("There is no persona to talk to; press {hud.deck}, then {deck.new}");
}

static bool rewriting(struct panel *panel)
{
    return typing(panel) && chat_current() && chat_current()->rewriting;
}

static bool dispatch(struct chat *chat, const char *text, struct error *err)
{
    if (completion_is_call(text)) {
        chat_call(chat, text);
        return true;
    }
    if (coding_resumed_in(chat))
        return fail(err, "A resumed run is going on in this conversation");
    if (chat->rewriting && chat->turn)
        return fail(err, "It is still answering; %s stops it", keys_in("{hud.cancel}"));
    size_t earlier = chat->rewriting - 1;
    struct message *message = mentions_compose(text, chat_edited(chat), err);
    if (message && chat->rewriting)
        sending_replace(chat, earlier, message);
    else if (message)
        sending_send(chat, message);
    if (message)
        hosting_message_sent(text);
    return message;
}

static void send(struct panel *panel, int unused)
{
    const struct completion *completion = &state_of(panel)->completion;
    /* A word after @ may be only a word, so Enter completes it only once one is chosen. */
    if (completing(panel) && !completion->whole &&
        (completion->candidates.at[0].is_tool || completion->list.cursor)) {
        complete(panel, 0);
        return;
    }
    /* A call may change the input. */
    AUTO_FREE char *call = completion_is_call(input_text()) ? xstrdup(input_text()) : NULL;
    const char *text = call ? call : input_text();
    struct chat *chat = chat_current();
    struct error err;
    if (text_blank(text))
        return;
    if (!dispatch(chat, text, &err)) {
        shell_toast(TOAST_ERROR, "%s", err.text);
        return;
    }
    input_remember(text, chat->conversation);
    input_clear();
    transcript_follow(&state_of(panel)->transcript);
}

static bool may_withdraw(struct panel *panel)
{
    return typing(panel) && input_is_empty() && chat_current() && chat_current()->queue.count;
}

static void withdraw(struct panel *panel, int unused)
{
    struct message *message = sending_withdraw(chat_current());
    input_give_back(message);
    message_free(message);
}

static void stop_rewriting(struct panel *panel, int unused)
{
    chat_current()->rewriting = 0;
    input_clear();
}

static void restart(struct panel *panel, int unused)
{
    struct chat *old = chat_current();
    struct doc *persona =
        doc_exists(chat_persona(old)) ? chat_persona(old) : selection_get(persona_type);
    if (persona)
        chat_begin_in(doc_exists(chat_project(old)) ? chat_project(old) : NULL, persona);
    if (!chat_busy(old))
        chat_close(old);
}

static void scroll(struct panel *panel, int pages)
{
    if (pages)
        transcript_scroll(&state_of(panel)->transcript, chat_current(), pages);
    else
        transcript_follow(&state_of(panel)->transcript);
}

static bool scrolled_away(struct panel *panel)
{
    return state_of(panel)->transcript.away;
}

static void toggle_shipped(struct panel *panel, int unused)
{
    chat_current()->agent.sees_pages = !chat_current()->agent.sees_pages;
}

static bool coding(struct panel *panel)
{
    return typing(panel) && chat_current() && chat_project(chat_current());
}

static const char *why_not_shipped(struct panel *panel)
{
    return chat_current() && chat_project(chat_current())
               ? "A coding run never has the panels' tools"
               : nobody(panel);
}

static bool before_first_run(struct panel *panel)
{
    return coding(panel) && !chat_current()->conversation->length && !chat_busy(chat_current());
}

static void pick_worker(struct panel *panel, int unused)
{
    coding_pick_persona();
}

static void undo_edits(struct panel *panel, int unused)
{
    undoing_latest(chat_project(chat_current()), chat_current()->conversation->id);
}

static bool after_a_run(struct panel *panel)
{
    return coding(panel) && chat_current()->conversation->id && !chat_current()->turn;
}

static void make_room(struct panel *panel, int unused)
{
    sending_offer_cut(chat_current());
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

static const char *browse_hint(struct panel *panel)
{
    return browse_nothing(panel) ? NULL : "messages";
}

static void resize(struct panel *panel, int size)
{
    shell_size_dock(shell_dock_size() == (enum dock_size)size ? DOCK_NORMAL : (enum dock_size)size);
}

static void close_composer(struct panel *panel, int unused)
{
    shell_close(panel);
}

#define COMPLETING .when = completing, .unlisted = true
#define BROWSING .when = browse_active, .unlisted = true
#define ON_LAST(check) .when = typing, .why_not = (check)

static const struct command commands[] = {
    {"composer.complete", "tab", "Complete a tool's name or a path", complete, "complete",
     COMPLETING},
    {"composer.next", "down", "Next completion", move_completion, .value = KEY_DOWN, COMPLETING},
    {"composer.previous", "up", "Previous completion", move_completion, .value = KEY_UP,
     COMPLETING},
    {"composer.dismiss", "esc", "Close the completions", dismiss_completions, COMPLETING},

    {"browse.previous", "k up", "Browsing: previous message", browse_move, "select", -1, "↑↓",
     BROWSING},
    {"browse.next", "j down", "Browsing: next message", browse_move, .value = 1, BROWSING},
    {"browse.first", "g home", "Browsing: first message", browse_move, .value = -2, BROWSING},
    {"browse.last", "G end", "Browsing: last message", browse_move, .value = 2, BROWSING},
    {"browse.fold", "enter space", "Browsing: fold or unfold", browse_fold, "unfold", BROWSING},
    {"browse.copy", "y", "Browsing: copy the message", browse_copy, "copy", false, BROWSING},
    {"browse.code", "c", "Browsing: copy a code block", browse_copy, "code", true, BROWSING},
    {"browse.rewrite", "e", "Browsing: edit and resend", browse_rewrite, "edit", BROWSING,
     .why_not = browse_busy},
    {"browse.regenerate", "R", "Browsing: regenerate", browse_regenerate, "again", BROWSING,
     .why_not = browse_busy},
    {"browse.earlier", "h left", "Browsing: earlier branch", browse_flip, "branch", -1, "←→",
     BROWSING, .why_not = browse_busy},
    {"browse.later", "l right", "Browsing: later branch", browse_flip, .value = 1, BROWSING,
     .why_not = browse_busy},
    {"browse.trial", "n", "Browsing: make a trial of it", browse_make_trial, "trial", BROWSING},
    {"browse.inspect", "i", "Browsing: inspect its request", browse_inspect, "inspect", BROWSING},
    {"browse.save", ">", "Browsing: save to a file", browse_save, "save", BROWSING},
    {"browse.leave", "esc ctrl+t", "Browsing: back to the input", browse_set, "back", false,
     BROWSING},

    {"composer.send", "enter", "Send, or run /TOOL {json}", send, "send", ON_LAST(nobody)},
    {"composer.newline", "ctrl+j alt+enter", "New line", .hint = "newline", .when = typing,
     .unlisted = true},
    {"composer.withdraw", "up", "Take the last queued message back", withdraw, "unqueue",
     .when = may_withdraw},
    {"composer.unedit", "esc", "Stop editing an earlier message", stop_rewriting, "cancel edit",
     .when = rewriting, .discards = rewriting},
    {"composer.untry", "esc", "Leave the tries", try_leave, "back", .when = try_is_showing},
    {"composer.persona", "alt+p", "Choose who does the coding run", pick_worker, "persona",
     .when = before_first_run},
    {"composer.undo", "alt+u", "Undo the edits of the last coding run here", undo_edits, "undo run",
     .when = after_a_run},
    {"composer.unwatch", "esc", "Leave the coding run, which goes on", try_leave, "back",
     .when = coding},
    {"composer.connect", "ctrl+o", "Connect a provider", connect_provider, .hint_now = connect_hint,
     .why_not = nobody},
    {"composer.browse", "ctrl+t", "Browse the messages", browse_set, .value = true,
     .hint_now = browse_hint, ON_LAST(browse_nothing)},
    {"composer.regenerate", "alt+r", "Regenerate the last reply", browse_regenerate,
     ON_LAST(browse_busy)},
    {"composer.rewrite", "alt+e", "Edit and resend the last message", browse_rewrite,
     ON_LAST(browse_busy)},
    {"composer.earlier", "alt+,", "Earlier branch", browse_flip, .value = -1,
     .why_not = browse_busy},
    {"composer.later", "alt+.", "Later branch", browse_flip, .value = 1, .why_not = browse_busy},
    {"composer.trial", "alt+n", "Make a trial of the last reply", browse_make_trial,
     ON_LAST(browse_nothing)},
    {"composer.copy", "alt+y", "Copy the last reply", browse_copy, .value = false,
     ON_LAST(browse_nothing)},
    {"composer.code", "alt+c", "Copy a code block of the last reply", browse_copy, .value = true,
     ON_LAST(browse_nothing)},
    {"composer.save", "alt+s", "Save the last reply, or what was copied, to a file", browse_save,
     ON_LAST(browse_nothing)},
    {"composer.shipped", "alt+a", "Talk to it as shipped, or with the panels' tools",
     toggle_shipped, .why_not = why_not_shipped},
    {"composer.cut", NULL, "Summarise or drop old turns", make_room, .why_not = browse_busy},
    {"composer.new", "ctrl+n", "New conversation", restart, .why_not = nobody},
    {"composer.up", "pageup", "Scroll back", scroll, .value = -1, .why_not = nobody,
     .unlisted = true},
    {"composer.down", "pagedown", "Scroll on", scroll, .value = 1, .why_not = nobody,
     .unlisted = true},
    {"composer.end", "ctrl+end", "Go to the latest", scroll, .when = scrolled_away},
    {"composer.zoom", "alt+z", "Zoom the composer", resize, .value = DOCK_ZOOMED},
    {"composer.shrink", "alt+-", "Shrink the composer", resize, .value = DOCK_SHRUNK},
    {"composer.close", "alt+w", "Close the composer", close_composer},
    {0},
};

static struct editor *composer_editor(struct panel *panel)
{
    return typing(panel) ? input_editor() : NULL;
}

/* Pasting a path after a typed @ is still the operator's choice; pasting the @ is not. */
static bool composer_paste(struct panel *panel, const char *text)
{
    browse_set(panel, false);
    state_of(panel)->pasted = strpbrk(text, "@\n");
    return false;
}

/* Not when deleting or undoing merely left the cursor after one. */
static bool typed_a_mention(const struct editor *input)
{
    if (!input->cursor || editor_text(input)[input->cursor - 1] != '@' || !input->steps_done ||
        input->steps_done < input->steps.count)
        return false;
    const struct editor_step *step = &input->steps.at[input->steps_done - 1];
    return step->added.length && step->at + step->added.length == input->cursor;
}

static void composer_edited(struct panel *panel)
{
    struct composer *composer = panel->state;
    if (!composer->pasted && !editor_is_recalling(input_editor())) {
        completion_update(&composer->completion, input_editor());
    }
    if (editor_is_recalling(input_editor()))
        mentions_forget();
    else if (!composer->pasted && typed_a_mention(input_editor()))
        mention_note(input_editor(), input_editor()->cursor - 1);
    composer->pasted = false;
    input_changed();
}

/* Stray letters must not reach the global commands, where one would undo an edit on stage. */
static bool composer_key(struct panel *panel, int key)
{
    return key_printable(key) && key != '?';
}

static int input_height(struct panel *panel, int width)
{
    return editor_height(input_editor(), width - PROMPT_COLUMNS, MOST_INPUT_ROWS);
}

static int composer_height(struct panel *panel, int width)
{
    const struct chat *chat = chat_current();
    if (!chat || !chat_is_empty(chat))
        return 0;
    if (!panel->focused)
        return input_height(panel, width);
    struct pager welcome = {0};
    lines_put_welcome(&welcome.content, chat);
    int rows = completing(panel) ? MOST_COMPLETIONS : pager_height(&welcome, width);
    pager_free(&welcome);
    return rows + 1 + input_height(panel, width);
}

static void draw_queue(const struct chat *chat, struct canvas *canvas)
{
    for (size_t i = chat->queue.count; i && chat->queue.count - i < MOST_QUEUED; i--) {
        AUTO_FREE char *text = message_text(chat->queue.at[i - 1]);
        struct pen pen = pen_at(canvas_take_bottom(canvas, 1), 0, 0);
        pen_format(&pen, STYLE_DRAFT, "queued %zu ", i);
        pen_add(&pen, STYLE_MUTED, text, text_fit(text, 1000));
    }
}

static void composer_draw(struct panel *panel, struct canvas canvas)
{
    struct composer *composer = panel->state;
    struct chat *chat = chat_current();
    bool cursor = panel->focused && typing(panel);
    struct canvas below = canvas_take_bottom(&canvas, input_height(panel, canvas.width));
    pen_line(canvas_take_left(&below, PROMPT_COLUMNS), 0, cursor ? STYLE_FOCUS : STYLE_MUTED, "›");
    editor_draw(input_editor(), below, cursor);
    if (chat && canvas.height >= 2) {
        canvas_take_bottom(&canvas, 1);
        frame_divide(&panel->frame, canvas.height);
        if (panel->uncovered.height)
            canvas_take_bottom(&canvas, MAX(canvas.height - panel->uncovered.height, 0));
        bool offering = panel->focused && completing(panel);
        int rows = offering ? (int)MIN(composer->completion.candidates.count, MOST_COMPLETIONS) : 0;
        completion_draw(&composer->completion, canvas_take_bottom(&canvas, rows));
        draw_queue(chat, &canvas);
        if (!chat_is_empty(chat)) {
            transcript_draw(&composer->transcript, chat, canvas,
                            browse_active(panel) ? composer->selected : SIZE_MAX);
        } else if (!offering) {
            struct pager welcome = {0};
            lines_put_welcome(&welcome.content, chat);
            pager_draw(&welcome, canvas);
            pager_free(&welcome);
        }
    }
    if (chat)
        caption_put(panel, chat);
}

static void composer_close(struct panel *panel)
{
    struct composer *composer = panel->state;
    timer_stop(&composer->countdown);
    transcript_free(&composer->transcript);
    completion_clear(&composer->completion);
    free(composer->copied);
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
    .close = composer_close,
    .draw = composer_draw,
    .editor = composer_editor,
    .edited = composer_edited,
    .paste = composer_paste,
    .key = composer_key,
};
