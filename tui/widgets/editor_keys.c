/* The editor's keys. Most are a motion, and what to do with the text that it passes over. */
#include <utf8proc.h>

#include "tui/widgets/editor_internal.h"

typedef size_t motion_fn(const struct editor *editor, size_t at);

/* Goes back over what is not `inside`, then over what is. */
static size_t back_over(const struct editor *editor, size_t at,
                        bool (*inside)(const struct editor *editor, size_t at))
{
    for (bool entered = false; at;) {
        size_t before = editor_before(editor, at);
        if (entered && !inside(editor, before))
            break;
        entered = inside(editor, before);
        at = before;
    }
    return at;
}

static size_t word_start(const struct editor *editor, size_t at)
{
    return back_over(editor, at, editor_in_word);
}

static size_t token_start(const struct editor *editor, size_t at)
{
    return back_over(editor, at, editor_in_token);
}

static size_t word_end(const struct editor *editor, size_t at)
{
    while (at < editor->text.length && !editor_in_word(editor, at))
        at = editor_after(editor, at);
    while (at < editor->text.length && editor_in_word(editor, at))
        at = editor_after(editor, at);
    return at;
}

/* With nothing left on the line these take its line end, so that repeating them carries on. */
static size_t line_start_or_before(const struct editor *editor, size_t at)
{
    size_t start = editor_line_start(editor, at);
    return start < at ? start : editor_before(editor, at);
}

static size_t line_end_or_after(const struct editor *editor, size_t at)
{
    size_t end = editor_line_end(editor, at);
    return end > at ? end : editor_after(editor, at);
}

static size_t text_start(const struct editor *editor, size_t at)
{
    return 0;
}

static size_t text_end(const struct editor *editor, size_t at)
{
    return editor->text.length;
}

static void yank(struct editor *editor)
{
    editor_insert(editor, buf_text(&editor->killed));
}

static void end_line(struct editor *editor)
{
    editor_insert(editor, "\n");
}

static const struct binding {
    const char *keys, *title;
    motion_fn *motion;
    enum action action;
    void (*run)(struct editor *editor); /* in place of a motion */
} bindings[] = {
    {"ctrl+j alt+enter shift+enter", "New line", .run = end_line},
    {"ctrl+_", "Undo typing", .run = editor_undo},
    {"alt+_", "Redo typing", .run = editor_redo},
    {"left ctrl+b", "Back a character", editor_before},
    {"right ctrl+f", "Forward a character", editor_after},
    {"alt+b ctrl+left alt+left", "Back a word", word_start},
    {"alt+f ctrl+right alt+right", "Forward a word", word_end},
    {"home ctrl+a", "Start of the line", editor_line_start},
    {"end ctrl+e", "End of the line", editor_line_end},
    {"ctrl+home alt+<", "Start of the text", text_start},
    {"ctrl+end alt+>", "End of the text", text_end},
    {"backspace", "Delete backwards", editor_before, ACTION_ERASE},
    {"delete ctrl+d", "Delete forwards", editor_after, ACTION_ERASE},
    {"ctrl+w", "Cut back to a space", token_start, ACTION_KILL},
    {"alt+backspace ctrl+backspace", "Cut the word before", word_start, ACTION_KILL},
    {"alt+d ctrl+delete", "Cut the word after", word_end, ACTION_KILL},
    {"ctrl+u", "Cut to the start of the line", line_start_or_before, ACTION_KILL},
    {"ctrl+k", "Cut to the end of the line", line_end_or_after, ACTION_KILL},
    {"ctrl+y", "Put back what was cut", .run = yank},
    {"ctrl+r", "Search earlier messages", .run = history_search},
};

bool editor_binding(size_t index, const char **keys, const char **title)
{
    if (index >= COUNT(bindings))
        return false;
    *keys = bindings[index].keys;
    *title = bindings[index].title;
    return true;
}

static void remove_to(struct editor *editor, size_t target, enum action action)
{
    struct editor_range range = {MIN(target, editor->cursor), MAX(target, editor->cursor)};
    if (range.start == range.end)
        return;
    bool again = editor->last_action == (int)action;
    if (action == ACTION_KILL) {
        if (!again)
            buf_cut(&editor->killed, 0);
        editor->killed_lines = false;
        buf_splice(&editor->killed, target < editor->cursor ? 0 : editor->killed.length, 0,
                   editor->text.data + range.start, range.end - range.start);
    }
    editor_replace(editor, range, "", again && action == ACTION_ERASE);
    editor->last_action = (int)action;
}

static void follow(struct editor *editor, const struct binding *binding)
{
    if (binding->action != ACTION_OTHER) {
        remove_to(editor, binding->motion(editor, editor->cursor), binding->action);
        return;
    }
    if (binding->run)
        binding->run(editor);
    else
        editor->cursor = binding->motion(editor, editor->cursor);
    editor->last_action = ACTION_OTHER;
}

/* Typing is undone a word at a time. */
static void type(struct editor *editor, int code)
{
    if (editor->text.length >= EDITOR_LIMIT)
        return;
    utf8proc_uint8_t bytes[5] = {0};
    utf8proc_encode_char(code, bytes);
    size_t at = editor->cursor;
    bool joins = editor->last_action == ACTION_TYPE &&
                 (code == ' ' || editor_in_token(editor, editor_before(editor, at)));
    editor_replace(editor, (struct editor_range){at, at}, (const char *)bytes, joins);
    editor->last_action = ACTION_TYPE;
}

static int rows_for(const struct editor *editor, int key)
{
    int page = MAX(editor->height - 1, 1);
    if (key == KEY_UP || key == KEY_DOWN)
        return key == KEY_UP ? -1 : 1;
    if (key == KEY_PAGE_UP || key == KEY_PAGE_DOWN)
        return key == KEY_PAGE_UP ? -page : page;
    return 0;
}

static bool applies(const struct editor *editor, const struct binding *binding)
{
    if (binding->run == history_search)
        return editor->history;
    return binding->run != end_line || editor->mode != EDITOR_LINE;
}

bool editor_key_first(struct editor *editor, int key)
{
    if (!editor->search)
        return vi_key_first(editor, key);
    bool taken = history_search_key(editor, key);
    vi_settle(editor);
    return taken;
}

static bool plain_key(struct editor *editor, int key)
{
    if (key_printable(key)) {
        type(editor, key);
        return true;
    }
    if (key == KEY_ENTER && editor->mode == EDITOR_DOCUMENT) {
        end_line(editor);
        return true;
    }
    int rows = rows_for(editor, key);
    if (rows && editor_move_rows(editor, rows)) {
        editor->last_action = ACTION_VERTICAL;
        return true;
    }
    if ((key == KEY_UP || key == KEY_DOWN) && history_step(editor, rows))
        return true;
    for (const struct binding *binding = bindings; binding < bindings + COUNT(bindings);
         binding++) {
        if (applies(editor, binding) && key_among(key, binding->keys)) {
            follow(editor, binding);
            return true;
        }
    }
    return false;
}

bool editor_key(struct editor *editor, int key)
{
    if (editor_key_first(editor, key))
        return true;
    /* Over a slow link, this is how Esc and the key after it arrive. */
    if (editor_uses_vi() && (key & KEY_ALT) && key_printable(key & ~KEY_ALT) &&
        key != (KEY_ALT | '_'))
        return false;
    bool taken = vi_key(editor, key) || plain_key(editor, key);
    vi_settle(editor);
    return taken;
}
