#include "tests/tui/drawing.h"
#include "tui/input/decoder.h"

static struct buf heard;

static void hear_key(void *context, int key)
{
    buf_put(&heard, heard.length ? " " : "");
    key_spell(&heard, key);
}

static void hear_paste(void *context, const char *text)
{
    buf_format(&heard, "%s<%s>", heard.length ? " " : "", text ? text : "too large");
}

/* Feeds the bytes in two reads, then falls silent. */
static const char *decode_split(const char *bytes, size_t length, size_t split)
{
    struct decoder decoder = {hear_key, hear_paste};
    buf_cut(&heard, 0);
    decoder_feed(&decoder, bytes, split);
    decoder_feed(&decoder, bytes + split, length - split);
    decoder_expire(&decoder);
    cr_assert_eq(decoder_patience(&decoder), -1);
    decoder_free(&decoder);
    return buf_text(&heard);
}

static const char *decode(const char *bytes)
{
    return decode_split(bytes, strlen(bytes), 0);
}

static const struct {
    const char *bytes, *events;
} samples[] = {
    {"aG ", "a G space"},
    {"é北😀", "é 北 😀"},
    {"\r\n\t\177\b", "enter ctrl+j tab backspace backspace"},
    {"\023\037", "ctrl+s ctrl+_"},
    {"\0331\033\r\033\177\033é", "alt+1 alt+enter alt+backspace alt+é"},
    {"\033\033[A", "esc up"},
    {"\033OB\033[1;5C\033[Z", "down ctrl+right shift+tab"},
    {"\033[H\033[4~\033[3~\033[5~\033[6~", "home end delete pageup pagedown"},
    {"\033OP\033[12~\033[[C\033[15~\033[24~", "f1 f2 f3 f5 f12"},
    {"\033[13;2u\033[27;2;13~", "shift+enter shift+enter"},
    {"\033[115;5u\033[27;5;115~\033[115;69u", "ctrl+s ctrl+s ctrl+s"},
    {"\033[27u\033[91;5u\033[106;5u\033[9;2u", "esc esc ctrl+j shift+tab"},
    {"\033[45;6u\033[27;6;95~\033[45;4u", "ctrl+_ ctrl+_ alt+_"},
    {"\033[27;2;65~\033[32;2u\033[127;5u\033[57414u", "A space ctrl+backspace enter"},
    {"\033[?62;22c\033[99~\033[99999999999u\033[57441;2u\033[115;9ux", "x"},
    {"\xff\xe5\x8cx\xc2\x9b", "x"},
    {"\033[1;\003", "ctrl+c"},
    {"\033[200~a\r\nb\rc\td\033[201~e", "<a\nb\nc\td> e"},
    {"\033[200~\033[20\033\033[A\xff\033[201~", "<\033[20\033\033[A\ufffd>"},
    {"\033[200~\033[201~", "<>"},
    {"a\033[0n\033\033[0nb", "a esc b"},
    {"\033[200~a\033[0nb\033[201~", "<ab>"},
};

Test(decoder, reads_each_terminals_keys)
{
    for (size_t i = 0; i < COUNT(samples); i++)
        expect_same(decode(samples[i].bytes), samples[i].events);
}

Test(decoder, gives_the_same_events_wherever_a_read_ends)
{
    for (int round = 0; round < 200; round++) {
        AUTO_BUF struct buf bytes = {0};
        AUTO_BUF struct buf events = {0};
        for (int i = 0; i < 4; i++) {
            size_t sample = drawing_random(COUNT(samples));
            buf_put(&bytes, samples[sample].bytes);
            buf_join(&events, " ", samples[sample].events);
        }
        for (size_t split = 0; split <= bytes.length; split++)
            expect_same(decode_split(bytes.data, bytes.length, split), events.data);
    }
}

Test(decoder, makes_valid_text_of_any_bytes)
{
    static const char alphabet[] = "\033\033[[O;:~u0127\r\x80\xc3\xe5\xf0\xff a";
    for (int round = 0; round < 2000; round++) {
        char bytes[100];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = alphabet[drawing_random(sizeof alphabet)];
        const char *events = decode_split(bytes, sizeof bytes, drawing_random(sizeof bytes));
        cr_assert_eq(text_valid(events, strlen(events)), strlen(events));
    }
}

Test(decoder, settles_what_is_unfinished_after_a_silence)
{
    expect_same(decode("\033"), "esc");
    expect_same(decode("\033O"), "alt+O");
    expect_same(decode("\033[1;"), "");
    expect_same(decode("\033[200~cut short"), "<cut short>");

    struct decoder decoder = {hear_key, hear_paste};
    decoder_feed(&decoder, "\033", 1);
    cr_assert_eq(decoder_patience(&decoder), 25);
    decoder_feed(&decoder, "[", 1);
    cr_assert_gt(decoder_patience(&decoder), 25);
}

Test(decoder, a_lone_esc_can_wait_to_be_an_answer_without_becoming_alt)
{
    static const char *const sequels[][2] = {
        {"[0n", ""}, {"j", "esc j"}, {"O", "esc O"}, {"", "esc"}};
    for (size_t i = 0; i < COUNT(sequels); i++) {
        struct decoder decoder = {hear_key, hear_paste};
        buf_cut(&heard, 0);
        cr_assert_not(decoder_extend(&decoder));
        decoder_feed(&decoder, "\033", 1);
        cr_assert(decoder_extend(&decoder));
        cr_assert_not(decoder_extend(&decoder));
        decoder_feed(&decoder, sequels[i][0], strlen(sequels[i][0]));
        decoder_expire(&decoder);
        expect_same(buf_text(&heard), sequels[i][1]);
    }
}

Test(decoder, drops_a_sequence_of_any_length_whole)
{
    AUTO_FREE char *bytes = xformat("\033[%0500dAx", 1);
    expect_same(decode(bytes), "x");
}

Test(decoder, keeps_a_nul_in_a_paste)
{
    static const char bytes[] = "\033[200~a\0b\033[201~";
    expect_same(decode_split(bytes, sizeof bytes - 1, 0), "<a" TEXT_NUL "b>");
}

Test(decoder, refuses_a_paste_past_the_limit_and_types_none_of_it)
{
    AUTO_FREE char *bytes = xformat("\033[200~%*s\033[201~x", PASTE_LIMIT + 1, "");
    expect_same(decode(bytes), "<too large> x");
}

Test(key, names_read_back_and_have_short_labels)
{
    static const char *const names[][2] = {
        {"ctrl+s", "^S"},   {"alt+1", "Alt+1"}, {"shift+tab", "Shift+Tab"},
        {"f2", "F2"},       {"f12", "F12"},     {"enter", "⏎"},
        {"G", "G"},         {"+", "+"},         {"alt++", "Alt++"},
        {"space", "Space"},
    };
    for (size_t i = 0; i < COUNT(names); i++) {
        AUTO_BUF struct buf name = {0};
        AUTO_BUF struct buf label = {0};
        int key = key_parse(names[i][0], strlen(names[i][0]));
        key_spell(&name, key);
        key_label(&label, key);
        expect_same(name.data, names[i][0]);
        expect_same(label.data, names[i][1]);
    }
    cr_assert_eq(key_parse("ctrl+ente", 9), 0);
    cr_assert(key_among(KEY_DOWN, "j down"));
    cr_assert_not(key_among('d', "j down"));
    cr_assert_not(key_among('d', NULL));
}
