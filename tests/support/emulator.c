#include "tests/support/emulator.h"

#include <utf8proc.h>
#include <vterm.h>

#define FRAME_START "\033[?2026h"
#define FRAME_END "\033[?2026l"

enum { MODES = 2048, MODE_WRAP = 7, MODE_CURSOR = 25 };

struct emulator {
    VTerm *vterm;
    VTermScreen *screen;
    size_t shown; /* bytes of the output */
    struct buf text, answers;
    VEC(VTermPos) places; /* one for each byte of `text` */

    /* libvterm does not know, or does not tell, most of these, so a second parser notes them. */
    VTerm *listener;
    bool modes[MODES], other_keys;
    long kitty_keys;
};

static int note_modes(const char *leader, const long args[], int count, const char *intermediate,
                      char command, void *context)
{
    struct emulator *emulator = context;
    if (text_same(leader, "?") && (command == 'h' || command == 'l')) {
        for (int i = 0; i < count; i++)
            if (CSI_ARG(args[i]) < MODES)
                emulator->modes[CSI_ARG(args[i])] = command == 'h';
    } else if (text_same(leader, ">") && command == 'm') {
        emulator->other_keys = count > 1 && CSI_ARG_OR(args[1], 0);
    } else if (text_same(leader, ">") && command == 'u') {
        emulator->kitty_keys++;
    } else if (text_same(leader, "<") && command == 'u') {
        emulator->kitty_keys = MAX(0, emulator->kitty_keys - (long)CSI_ARG_COUNT(args[0]));
    }
    return 1;
}

static int skip_text(const char *bytes, size_t length, void *context)
{
    return 1;
}

static void keep_answer(const char *bytes, size_t length, void *context)
{
    struct emulator *emulator = context;
    buf_add(&emulator->answers, bytes, length);
}

static void add_cell(struct emulator *emulator, VTermPos place, const VTermScreenCell *cell)
{
    if (!cell->chars[0])
        buf_char(&emulator->text, ' ');
    for (int i = 0; i < VTERM_MAX_CHARS_PER_CELL && cell->chars[i]; i++) {
        utf8proc_uint8_t bytes[4];
        utf8proc_ssize_t size = utf8proc_encode_char((int32_t)cell->chars[i], bytes);
        buf_add(&emulator->text, (const char *)bytes, (size_t)size);
    }
    while (emulator->places.count < emulator->text.length)
        VEC_PUSH(emulator->places, place);
}

static void read_screen(struct emulator *emulator)
{
    struct buf *text = &emulator->text;
    int rows, columns;
    vterm_get_size(emulator->vterm, &rows, &columns);
    buf_cut(text, 0);
    emulator->places.count = 0;
    for (VTermPos place = {0}; place.row < rows; place.row++) {
        VTermScreenCell cell;
        for (place.col = 0; place.col < columns; place.col += MAX(cell.width, 1)) {
            vterm_screen_get_cell(emulator->screen, place, &cell);
            add_cell(emulator, place, &cell);
        }
        while (text->length && text->data[text->length - 1] == ' ')
            buf_cut(text, --emulator->places.count);
        place.col = columns - 1;
        add_cell(emulator, place, &(VTermScreenCell){.chars = {'\n'}});
    }
}

struct emulator *emulator_new(int columns, int rows)
{
    static const VTermParserCallbacks listening = {.text = skip_text, .csi = note_modes};
    struct emulator *emulator = xcalloc(1, sizeof *emulator);
    emulator->vterm = vterm_new(rows, columns);
    vterm_set_utf8(emulator->vterm, true);
    vterm_output_set_callback(emulator->vterm, keep_answer, emulator);
    emulator->screen = vterm_obtain_screen(emulator->vterm);
    vterm_screen_enable_altscreen(emulator->screen, true);
    vterm_screen_reset(emulator->screen, true);
    emulator->listener = vterm_new(1, 1);
    vterm_set_utf8(emulator->listener, true);
    vterm_parser_set_callbacks(emulator->listener, &listening, emulator);
    emulator->modes[MODE_WRAP] = emulator->modes[MODE_CURSOR] = true;
    read_screen(emulator);
    return emulator;
}

void emulator_free(struct emulator *emulator)
{
    vterm_free(emulator->vterm);
    vterm_free(emulator->listener);
    buf_free(&emulator->text);
    buf_free(&emulator->answers);
    VEC_FREE(emulator->places);
    free(emulator);
}

void emulator_resize(struct emulator *emulator, int columns, int rows)
{
    vterm_set_size(emulator->vterm, rows, columns);
    read_screen(emulator);
}

/* libvterm garbles a character that is split between two writes. */
static size_t whole_characters(const char *bytes, size_t length)
{
    for (size_t back = 1; back <= MIN(length, 3); back++)
        if (utf8proc_utf8class[(unsigned char)bytes[length - back]] > (int)back)
            return length - back;
    return length;
}

/* Half a frame would show text missing that was never gone. */
static size_t whole_frames(const char *bytes, size_t length)
{
    size_t whole = length;
    for (size_t at = 0; at < length; at++) {
        if (bytes[at] == '\033' && text_starts(bytes + at, FRAME_START))
            whole = MIN(whole, at);
        else if (bytes[at] == '\033' && text_starts(bytes + at, FRAME_END))
            whole = length;
    }
    return whole_characters(bytes, whole);
}

void emulator_show(struct emulator *emulator, const struct buf *output, bool complete)
{
    const char *bytes = buf_text(output) + emulator->shown;
    size_t length = output->length - emulator->shown;
    length = complete ? length : whole_frames(bytes, length);
    if (!length)
        return;
    /* libvterm takes stack in proportion to what it is given at once. */
    for (size_t at = 0, size; at < length; at += size) {
        size = length - at > 4096 ? whole_characters(bytes + at, 4096) : length - at;
        vterm_input_write(emulator->vterm, bytes + at, size);
        vterm_input_write(emulator->listener, bytes + at, size);
    }
    emulator->shown += length;
    read_screen(emulator);
}

struct buf *emulator_answers(struct emulator *emulator)
{
    return &emulator->answers;
}

const char *emulator_text(const struct emulator *emulator)
{
    return buf_text(&emulator->text);
}

/* Past spaces, box-drawing characters and blocks. */
static const char *skip_furniture(const char *at)
{
    for (;;) {
        int32_t c;
        size_t size = text_decode(at, strnlen(at, 4), &c);
        if (c != ' ' && (c < 0x2500 || c > 0x259f))
            return at;
        at += size;
    }
}

static int column_of(const struct emulator *emulator, const char *at)
{
    return emulator->places.at[at - emulator->text.data].col;
}

static bool flows_from(const struct emulator *emulator, const char *at, const char *text);

/* Whether `text` starts at a word of the row under `at`, and no further right. */
static bool flows_below(const struct emulator *emulator, const char *at, const char *text)
{
    const char *word = skip_furniture(strchr(at, '\n') + 1);
    while (*word && *word != '\n' && column_of(emulator, word) <= column_of(emulator, at)) {
        if (flows_from(emulator, word, text))
            return true;
        while (*word != '\n' && skip_furniture(word) == word)
            word++;
        word = skip_furniture(word);
    }
    return false;
}

/* Whether `text` starts at `at`. Wherever a word on the screen ends, it may go on below. */
static bool flows_from(const struct emulator *emulator, const char *at, const char *text)
{
    while (*at == *text) {
        at++;
        text += 1 + strspn(text + 1, " \n");
        if (!*text)
            return true;
        const char *word = skip_furniture(at);
        if ((word != at || *at == '\n') && flows_below(emulator, at, text))
            return true;
        at = word;
    }
    return false;
}

bool emulator_wraps(const struct emulator *emulator, const char *text)
{
    for (const char *at = emulator_text(emulator); *at; at++)
        if (flows_from(emulator, at, text + strspn(text, " \n")))
            return true;
    return false;
}

static int colour_of(const VTermColor *colour)
{
    if (VTERM_COLOR_IS_DEFAULT_FG(colour) || VTERM_COLOR_IS_DEFAULT_BG(colour))
        return HUD_DEFAULT;
    if (VTERM_COLOR_IS_INDEXED(colour))
        return colour->indexed.idx;
    return HUD_RGB | colour->rgb.red << 16 | colour->rgb.green << 8 | colour->rgb.blue;
}

static struct hud_cell describe(const struct emulator *emulator, VTermPos place)
{
    VTermScreenCell cell = {0};
    vterm_screen_get_cell(emulator->screen, place, &cell);
    return (struct hud_cell){
        .row = place.row,
        .column = place.col,
        .foreground = colour_of(&cell.fg),
        .background = colour_of(&cell.bg),
        .bold = cell.attrs.bold,
        .italic = cell.attrs.italic,
        .underline = cell.attrs.underline,
        .reverse = cell.attrs.reverse,
    };
}

struct hud_cell emulator_cell(const struct emulator *emulator, const char *at)
{
    return describe(emulator, emulator->places.at[at - emulator->text.data]);
}

struct hud_cell emulator_cursor(const struct emulator *emulator)
{
    VTermPos place;
    vterm_state_get_cursorpos(vterm_obtain_state(emulator->vterm), &place);
    return describe(emulator, place);
}

bool emulator_mode(const struct emulator *emulator, int mode)
{
    return mode >= 0 && mode < MODES && emulator->modes[mode];
}

const char *emulator_left_on(const struct emulator *emulator)
{
    static const struct {
        int mode;
        const char *name;
    } known[] = {
        {1, "application cursor keys"}, {1000, "mouse reports"},
        {1002, "mouse reports"},        {1003, "mouse reports"},
        {1004, "focus reports"},        {1049, "the alternate screen"},
        {2004, "bracketed paste"},      {2026, "synchronised output"},
    };
    for (size_t i = 0; i < COUNT(known); i++)
        if (emulator->modes[known[i].mode])
            return known[i].name;
    if (!emulator->modes[MODE_CURSOR])
        return "a hidden cursor";
    if (!emulator->modes[MODE_WRAP])
        return "unwrapped lines";
    return emulator->kitty_keys || emulator->other_keys ? "an extended key protocol" : NULL;
}
