/* Vi mode: the two modes, reading a command from keys, and repeating one. */
#include <limits.h>

#include "core/base/utf8.h"
#include "tui/widgets/vi_verbs.h"

enum { MOST_COUNT = 9999, MOST_PENDING = 24 };

struct editor_vi {
    bool normal;
    struct buf pending;
    struct vi_command find, change; /* the last of each */
    struct buf typed;               /* in the insert mode that `change` began */
    size_t typed_end;
    bool recording;
};

static bool in_use;

void editor_use_vi(bool on)
{
    in_use = on;
}

bool editor_uses_vi(void)
{
    return in_use;
}

static bool in_normal(const struct editor *editor)
{
    return in_use && editor->vi && editor->vi->normal;
}

const char *editor_vi_pending(const struct editor *editor)
{
    return in_normal(editor) && !editor->search ? buf_text(&editor->vi->pending) : NULL;
}

void vi_forget(struct editor *editor)
{
    editor->grouping = GROUP_NONE;
    if (!editor->vi)
        return;
    buf_free(&editor->vi->pending);
    buf_free(&editor->vi->typed);
    free(editor->vi);
    editor->vi = NULL;
}

static bool among(int key, const char *letters)
{
    return key > 0 && key < 0x80 && strchr(letters, key);
}

static void step_left(struct editor *editor)
{
    size_t before = editor_before(editor, editor->cursor);
    if (editor_code(editor, before) != '\n')
        editor->cursor = before;
}

void vi_settle(struct editor *editor)
{
    int32_t code = in_normal(editor) ? editor_code(editor, editor->cursor) : ' ';
    if (!code || code == '\n')
        step_left(editor);
}

void vi_note_change(struct editor *editor, struct editor_range range, const char *text)
{
    struct editor_vi *vi = editor->vi;
    if (!vi || !vi->recording)
        return;
    size_t kept = vi->typed.length - MIN(vi->typed.length, range.end - range.start);
    buf_cut(&vi->typed, range.end == vi->typed_end ? kept : 0);
    buf_put(&vi->typed, text);
    vi->typed_end = range.start + strlen(text);
}

static void end_insert(struct editor *editor)
{
    struct editor_vi *vi = editor->vi;
    bool counted = vi->recording && vi->change.count > 1 && vi->change.verb != 'c';
    vi->recording = false;
    if (counted) {
        AUTO_FREE char *text =
            xformat("%s%s", among(vi->change.verb, "oO") ? "\n" : "", buf_text(&vi->typed));
        vi_insert_times(editor, text, vi->change.count - 1);
    }
    vi->normal = true;
    editor->grouping = GROUP_NONE;
    editor->last_action = ACTION_OTHER;
    step_left(editor);
}

static void change(struct editor *editor, struct vi_command command, bool again)
{
    struct editor_vi *vi = editor->vi;
    editor->grouping = GROUP_EMPTY;
    bool done = vi_apply(editor, &command);
    if (done && command.verb != 'y')
        vi->change = command;
    if (!done || !among(command.verb, "ciaIAoO")) {
        editor->grouping = GROUP_NONE;
        return;
    }
    if (again)
        editor_insert(editor, buf_text(&vi->typed));
    else
        buf_cut(&vi->typed, 0);
    vi->normal = false;
    vi->recording = true;
    if (again)
        end_insert(editor);
}

static void move(struct editor *editor, const struct vi_command *command)
{
    struct vi_span span;
    bool moves = vi_follow(editor, command, &span);
    if (!among(command->motion, "jk")) {
        editor->cursor = moves ? span.to : editor->cursor;
        editor->goal_column = INT_MAX; /* after $, j and k keep to the ends of lines */
        editor->last_action = command->motion == '$' ? ACTION_BY_LINE : ACTION_OTHER;
    } else if (moves) {
        if (editor->last_action != ACTION_BY_LINE)
            editor->goal_column =
                editor_column(editor, editor_line_start(editor, editor->cursor), editor->cursor);
        editor->cursor = editor_at_column(editor, editor_line_start(editor, span.to),
                                          editor_line_end(editor, span.to), editor->goal_column);
        editor->last_action = ACTION_BY_LINE;
    } else {
        history_step(editor, command->motion == 'k' ? -1 : 1);
    }
}

/* Remembers a find, and turns ; and , into the one that they repeat. */
static void resolve_find(struct editor_vi *vi, struct vi_command *command)
{
    if (among(command->motion, "fFtT")) {
        vi->find = *command;
    } else if (among(command->motion, ";,") && vi->find.motion) {
        command->motion = vi->find.motion ^ (command->motion == ',' ? 'f' ^ 'F' : 0);
        command->argument = vi->find.argument;
        command->again = true;
    }
}

static void run(struct editor *editor, struct vi_command command)
{
    struct editor_vi *vi = editor->vi;
    resolve_find(vi, &command);
    if (!command.verb) {
        move(editor, &command);
        return;
    }
    if (command.verb == 'u' || command.verb == (KEY_CTRL | 'r')) {
        for (size_t i = 0; i < MAX(command.count, 1); i++)
            (command.verb == 'u' ? editor_undo : editor_redo)(editor);
    } else if (command.verb == '.') {
        struct vi_command last = vi->change;
        last.count = command.count ? command.count : last.count;
        change(editor, last, true);
    } else if (command.verb == '/' && editor->history) {
        history_search(editor);
    } else {
        change(editor, command, false);
    }
    editor->last_action = ACTION_OTHER;
}

/* Multiplies *count by the number at *keys, if there is one. */
static void read_count(const char **keys, size_t *count)
{
    size_t number = 0;
    for (; among(**keys, number ? "0123456789" : "123456789"); ++*keys)
        number = MIN(number * 10 + (size_t)(**keys - '0'), MOST_COUNT);
    if (number)
        *count = MIN(MAX(*count, 1) * number, MOST_COUNT);
}

static int read_key(const char **keys)
{
    int32_t code = 0;
    if (**keys)
        *keys += text_decode(*keys, strlen(*keys), &code);
    return code;
}

/* False while more keys are needed. */
static bool parse(const char *keys, struct vi_command *command)
{
    static const char *const short_forms[] = {"xdl", "Xdh", "scl", "Sc_", "Dd$", "Cc$", "Yy_"};
    read_count(&keys, &command->count);
    int key = read_key(&keys);
    for (size_t i = 0; i < COUNT(short_forms); i++) {
        if (key == short_forms[i][0]) {
            *command = (struct vi_command){command->count, (unsigned char)short_forms[i][1],
                                           (unsigned char)short_forms[i][2]};
            return true;
        }
    }
    if (among(key, "iaIAoOpPJ~u./r")) {
        command->verb = key;
        command->argument = read_key(&keys);
        return key != 'r' || command->argument;
    }
    if (among(key, "dcy")) {
        command->verb = key;
        read_count(&keys, &command->count);
        key = read_key(&keys);
    }
    command->motion = command->verb && key == command->verb ? '_' : key;
    command->argument = read_key(&keys);
    return among(key, "fFtTgia") ? command->argument : key;
}

bool vi_key_first(struct editor *editor, int key)
{
    if (!in_use) {
        vi_forget(editor);
        return false;
    }
    if (!in_normal(editor)) {
        if (key != KEY_ESC)
            return false;
        if (!editor->vi)
            editor->vi = xcalloc(1, sizeof *editor->vi);
        end_insert(editor);
        return true;
    }
    struct buf *pending = &editor->vi->pending;
    if (key_printable(key))
        return false;
    bool cancels = pending->length && (key == KEY_ESC || key == KEY_ENTER);
    bool redoes = key == (KEY_CTRL | 'r');
    struct vi_command command = {0};
    parse(buf_text(pending), &command);
    buf_cut(pending, 0);
    if (redoes) {
        run(editor, (struct vi_command){command.count, key});
        vi_settle(editor);
    }
    return cancels || redoes;
}

bool vi_key(struct editor *editor, int key)
{
    if (!in_normal(editor))
        return false;
    if (key == KEY_BACKSPACE)
        key = 'h';
    else if (key == KEY_ENTER && editor->mode == EDITOR_DOCUMENT)
        key = 'j';
    if (!key_printable(key))
        return false;
    struct buf *pending = &editor->vi->pending;
    utf8_put(pending, key);
    struct vi_command command = {0};
    bool whole = parse(pending->data, &command);
    if (whole || pending->length > MOST_PENDING)
        buf_cut(pending, 0);
    if (whole) {
        vi_settle(editor); /* a paste, or the owner, may have left the cursor past the line */
        run(editor, command);
    }
    return true;
}
