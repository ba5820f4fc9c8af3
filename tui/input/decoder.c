#include "tui/input/decoder.h"

#include <ctype.h>

#include "core/base/text.h"

enum {
    ESC = 0x1b,
    PASTE_START = 200,
    ESC_MS = 25,
    INTRODUCER_MS = 500, /* ESC [ and ESC O are also keys with Alt */
    SEQUENCE_MS = 5000,  /* long enough for a lost packet to be sent again */
    /* Long, because the rest of a paste that is given up on would be taken for keys. */
    PASTE_MS = 10 * 1000,
    KITTY_KEYPAD_ENTER = 57414,
    KITTY_LAST = 0xf8ff,
};

static const char paste_end[] = "\033[201~";

void decoder_drop(struct decoder *decoder)
{
    decoder->pending_length = 0;
    decoder->overlong = decoder->extended = false;
}

static void emit(struct decoder *decoder, int key)
{
    decoder_drop(decoder);
    if (key & ~KEY_MODIFIERS)
        decoder->key(decoder->context, key);
}

static int plain_key(int code)
{
    switch (code) {
    case 0:
        return KEY_CTRL | ' ';
    case '\r':
        return KEY_ENTER;
    case '\t':
        return KEY_TAB;
    case ESC:
        return KEY_ESC;
    case '\b':
    case 0x7f:
        return KEY_BACKSPACE;
    default:
        if (code < ' ')
            return KEY_CTRL | tolower(code + '@');
        return key_printable(code) ? code : 0;
    }
}

/* A key from an extended protocol, folded so that a binding works with or without one. */
static int extended_key(int code, int modifiers)
{
    static const int keypad[] = {KEY_ENTER, '=',        ',',         KEY_LEFT,      KEY_RIGHT,
                                 KEY_UP,    KEY_DOWN,   KEY_PAGE_UP, KEY_PAGE_DOWN, KEY_HOME,
                                 KEY_END,   KEY_INSERT, KEY_DELETE};
    if (code >= KITTY_KEYPAD_ENTER && code < KITTY_KEYPAD_ENTER + (int)COUNT(keypad))
        return keypad[code - KITTY_KEYPAD_ENTER] | modifiers;
    if (code <= 0 || code >= KEY_ENTER || (code >= 0xd800 && code <= KITTY_LAST))
        return 0;
    if (code == '\r' || code == '\t')
        return plain_key(code) | modifiers;
    if (code < 0x80 && (modifiers & KEY_CTRL)) {
        code = code == '-' || code == '/' ? '_' : toupper(code);
        if (code >= '@' && code <= '_')
            return plain_key(code - '@') | (modifiers & KEY_ALT);
    } else if (code < 0x80 && (modifiers & KEY_SHIFT)) {
        code = code == '-' ? '_' : toupper(code);
    }
    return plain_key(code) | (modifiers & ~KEY_SHIFT);
}

static int numbered_key(int number)
{
    static const int keys[] = {
        [1] = KEY_HOME, KEY_INSERT,        KEY_DELETE,         KEY_END,
        KEY_PAGE_UP,    KEY_PAGE_DOWN,     KEY_HOME,           KEY_END,
        [11] = KEY_F1,  KEY_F1 + 1,        KEY_F1 + 2,         KEY_F1 + 3,
        KEY_F1 + 4,     [17] = KEY_F1 + 5, KEY_F1 + 6,         KEY_F1 + 7,
        KEY_F1 + 8,     KEY_F1 + 9,        [23] = KEY_F1 + 10, KEY_F12,
    };
    return number < (int)COUNT(keys) ? keys[number] : 0;
}

static int lettered_key(int letter)
{
    static const char letters[] = "ABCDHFPQRSZ";
    static const int keys[] = {
        KEY_UP, KEY_DOWN,   KEY_RIGHT,  KEY_LEFT,   KEY_HOME,           KEY_END,
        KEY_F1, KEY_F1 + 1, KEY_F1 + 2, KEY_F1 + 3, KEY_SHIFT | KEY_TAB};
    const char *found = strchr(letters, letter);
    return found ? keys[found - letters] : 0;
}

/* False for a private sequence. What follows a colon in a parameter is skipped. */
static bool read_parameters(const unsigned char *bytes, size_t length, int numbers[3])
{
    bool skipping = false;
    for (size_t at = 0, index = 0; at < length; at++) {
        if (bytes[at] == ';' || bytes[at] == ':') {
            skipping = bytes[at] == ':';
            index += !skipping;
        } else if (!isdigit(bytes[at])) {
            return false;
        } else if (index < 3 && !skipping) {
            numbers[index] = MIN(numbers[index] * 10 + (bytes[at] - '0'), KEY_ENTER);
        }
    }
    return true;
}

static int sequence_key(struct decoder *decoder, int final)
{
    const unsigned char *body = decoder->pending + 2;
    size_t length = decoder->pending_length - 2;
    if (length == 1 && body[0] == '[') /* the Linux console */
        return final >= 'A' && final <= 'E' ? KEY_F1 + final - 'A' : 0;
    if (decoder->pending[1] == 'O' && final == 'M')
        return KEY_ENTER;

    int numbers[3] = {0};
    if (decoder->overlong || !read_parameters(body, length, numbers))
        return 0;
    int bits = MAX(numbers[1] - 1, 0);
    if (bits & 0x38) /* Super, Hyper or Meta, which nothing is bound to */
        return 0;
    int modifiers = (bits & 7) * KEY_SHIFT;
    if (final == 'u')
        return extended_key(numbers[0], modifiers);
    if (final != '~')
        return lettered_key(final) | modifiers;
    if (numbers[0] == 27)
        return extended_key(numbers[2], modifiers);
    decoder->pasting = numbers[0] == PASTE_START;
    return numbered_key(numbers[0]) | modifiers;
}

static void hold(struct decoder *decoder, unsigned char byte)
{
    if (decoder->pending_length < LONGEST_SEQUENCE)
        decoder->pending[decoder->pending_length++] = byte;
    else
        decoder->overlong = true;
}

static bool lone_esc(const struct decoder *decoder)
{
    return decoder->pending_length == 1 && decoder->pending[0] == ESC;
}

static bool in_sequence(const struct decoder *decoder)
{
    const unsigned char *held = decoder->pending;
    return decoder->pending_length >= 2 && held[0] == ESC && (held[1] == '[' || held[1] == 'O');
}

/* Emits the held character, which follows an ESC when Alt is down, once it is whole. */
static void finish_character(struct decoder *decoder)
{
    size_t alt = decoder->pending[0] == ESC;
    const unsigned char *bytes = decoder->pending + alt;
    size_t length = decoder->pending_length - alt;
    size_t whole = 1U + (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    if (length < whole)
        return;
    int32_t code;
    text_decode((const char *)bytes, length, &code);
    bool valid = text_valid((const char *)bytes, length) == length;
    emit(decoder, valid ? plain_key(code) | (alt ? KEY_ALT : 0) : 0);
}

static void take_byte(struct decoder *decoder, unsigned char byte)
{
    if (in_sequence(decoder) && byte >= ' ' && byte < 0x7f) {
        if (byte < '@' || (byte == '[' && decoder->pending_length == 2))
            hold(decoder, byte);
        else
            emit(decoder, sequence_key(decoder, byte));
        return;
    }
    bool continues = (byte & 0xc0) == 0x80 && !in_sequence(decoder);
    if (lone_esc(decoder))
        continues = decoder->extended ? byte == '[' : byte != ESC;
    if (decoder->pending_length && !continues)
        decoder_expire(decoder);
    hold(decoder, byte);
    if (byte != ESC && !in_sequence(decoder))
        finish_character(decoder);
}

static void keep_pasted(struct decoder *decoder, const char *bytes, size_t length)
{
    decoder->too_large |= decoder->pasted.length + length > PASTE_LIMIT;
    if (decoder->too_large)
        buf_free(&decoder->pasted);
    else
        buf_add(&decoder->pasted, bytes, length);
}

static void finish_paste(struct decoder *decoder)
{
    AUTO_BUF struct buf raw = decoder->pasted;
    bool too_large = decoder->too_large;
    decoder->pasted = (struct buf){0};
    decoder->pasting = decoder->too_large = false;
    decoder->marker_matched = 0;

    size_t kept = 0;
    for (size_t at = 0; at < raw.length; at++) {
        if (raw.data[at] == ESC && text_starts(raw.data + at, STATUS_ANSWER))
            at += strlen(STATUS_ANSWER) - 1;
        else if (raw.data[at] == '\r' && raw.data[at + 1] != '\n')
            raw.data[kept++] = '\n';
        else if (raw.data[at] != '\r')
            raw.data[kept++] = raw.data[at];
    }
    buf_cut(&raw, kept);
    AUTO_BUF struct buf mended = {0};
    if (text_valid(buf_text(&raw), strlen(buf_text(&raw))) < kept)
        text_adopt(&mended, raw.data, kept);
    decoder->paste(decoder->context, too_large ? NULL : buf_text(mended.length ? &mended : &raw));
}

/* Gives the bytes taken, which is 0 when what looked like the end marker was not. */
static size_t take_pasted(struct decoder *decoder, const char *bytes, size_t length)
{
    if (bytes[0] == paste_end[decoder->marker_matched]) {
        if (!paste_end[++decoder->marker_matched])
            finish_paste(decoder);
        return 1;
    }
    keep_pasted(decoder, paste_end, decoder->marker_matched);
    decoder->marker_matched = 0;
    const char *escape = memchr(bytes, ESC, length);
    size_t plain = escape ? (size_t)(escape - bytes) : length;
    keep_pasted(decoder, bytes, plain);
    return plain;
}

void decoder_feed(struct decoder *decoder, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        if (decoder->pasting)
            at += take_pasted(decoder, bytes + at, length - at);
        else
            take_byte(decoder, (unsigned char)bytes[at++]);
    }
}

int decoder_patience(const struct decoder *decoder)
{
    if (decoder->pasting)
        return PASTE_MS;
    if (!decoder->pending_length)
        return -1;
    if (lone_esc(decoder))
        return decoder->extended ? INTRODUCER_MS : ESC_MS;
    return decoder->pending_length == 2 && in_sequence(decoder) ? INTRODUCER_MS : SEQUENCE_MS;
}

bool decoder_extend(struct decoder *decoder)
{
    if (!lone_esc(decoder) || decoder->extended)
        return false;
    decoder->extended = true;
    return true;
}

void decoder_expire(struct decoder *decoder)
{
    if (decoder->pasting)
        finish_paste(decoder);
    else if (lone_esc(decoder))
        emit(decoder, KEY_ESC);
    else if (decoder->pending_length == 2 && in_sequence(decoder))
        emit(decoder, KEY_ALT | decoder->pending[1]);
    else
        emit(decoder, 0);
}

void decoder_free(struct decoder *decoder)
{
    buf_free(&decoder->pasted);
}
