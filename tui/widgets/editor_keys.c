/* The editor's keys. Most are a motion, and what to do with the text that it passes over. */
#include "core/base/utf8.h"
#include "tui/input/keymap.h"
#include "tui/widgets/editor_internal.h"

enum { PAGE = 2 };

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
    const char *id, *keys, *title;
    motion_fn *motion;
    enum editor_action action;
    int rows;                           /* in place of a motion: one row or a PAGE, up or down */
    void (*run)(struct editor *editor); /* in place of a motion */
} bindings[] = {
    {"text.newline", "ctrl+j alt+enter shift+enter", "New line", .run = end_line},
    {"text.undo", "ctrl+_", "Undo typing", .run = editor_undo},
    {"text.redo", "alt+_", "Redo typing", .run = editor_redo},
    {"text.left", "left ctrl+b", "Back a character", editor_before},
    {"text.right", "right ctrl+f", "Forward a character", editor_after},
    {"text.word-left", "alt+b ctrl+left alt+left", "Back a word", word_start},
    {"text.word-right", "alt+f ctrl+right alt+right", "Forward a word", word_end},
    {"text.line-start", "home ctrl+a", "Start of the line", editor_line_start},
    {"text.line-end", "end ctrl+e", "End of the line", editor_line_end},
    {"text.start", "ctrl+home alt+<", "Start of the text", text_start},
    {"text.end", "ctrl+end alt+>", "End of the text", text_end},
    {"text.backspace", "backspace", "Delete backwards", editor_before, ACTION_ERASE},
    {"text.delete", "delete ctrl+d", "Delete forwards", editor_after, ACTION_ERASE},
    {"text.cut-token", "ctrl+w", "Cut back to a space", token_start, ACTION_KILL},
    {"text.cut-word-left", "alt+backspace ctrl+backspace", "Cut the word before", word_start,
     ACTION_KILL},
    {"text.cut-word-right", "alt+d ctrl+delete", "Cut the word after", word_end, ACTION_KILL},
    {"text.cut-line-start", "ctrl+u", "Cut to the start of the line", line_start_or_before,
     ACTION_KILL},
    {"text.cut-line-end", "ctrl+k", "Cut to the end of the line", line_end_or_after, ACTION_KILL},
    {"text.put", "ctrl+y", "Put back what was cut", .run = yank},
    {"text.search", "ctrl+r", "Search earlier messages", .run = history_search},
    {"text.up", "up", "Up a row, or to an earlier message", .rows = -1},
    {"text.down", "down", "Down a row, or to a later message", .rows = 1},
    {"text.page-up", "pageup", "Up a page", .rows = -PAGE},
    {"text.page-down", "pagedown", "Down a page", .rows = PAGE},
};

bool editor_binding(size_t index, const char **id, const char **keys, const char **title)
{
    if (index >= COUNT(bindings))
        return false;
    *id = bindings[index].id;
    *keys = bindings[index].keys;
    *title = bindings[index].title;
    return true;
}

static void remove_to(struct editor *editor, size_t target, enum editor_action action)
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
    AUTO_BUF struct buf typed = {0};
    utf8_put(&typed, code);
    size_t at = editor->cursor;
    bool joins = editor->last_action == ACTION_TYPE &&
                 (code == ' ' || editor_in_token(editor, editor_before(editor, at)));
    editor_replace(editor, (struct editor_range){at, at}, buf_text(&typed), joins);
    editor->last_action = ACTION_TYPE;
}

static bool move_rows(struct editor *editor, int rows)
{
    bool paging = abs(rows) == PAGE;
    if (!editor_move_rows(editor, paging ? rows / PAGE * MAX(editor->height - 1, 1) : rows))
        return !paging && history_step(editor, rows);
    editor->last_action = ACTION_VERTICAL;
    return true;
}

static bool applies(const struct editor *editor, const struct binding *binding)
{
    if (binding->run == history_search)
        return editor->history;
    return binding->run != end_line || editor->mode != EDITOR_LINE;
}

static const struct binding *binding_for(const struct editor *editor, int key)
{
    for (const struct binding *binding = bindings; binding < bindings + COUNT(bindings); binding++)
        if (applies(editor, binding) && keys_have(keymap_keys(binding->id, binding->keys), key))
            return binding;
    return NULL;
}

bool editor_key_first(struct editor *editor, int key)
{
    if (!editor->search)
        return vi_key_first(editor, key);
    const struct binding *binding = binding_for(editor, key);
    bool again = binding && binding->run == history_search;
    bool taken = history_search_key(editor, again ? KEY_CTRL | 'r' : key);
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
    const struct binding *binding = binding_for(editor, key);
    if (binding && binding->rows)
        return move_rows(editor, binding->rows);
    if (binding)
        follow(editor, binding);
    return binding;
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
