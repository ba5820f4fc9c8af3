#include "tests/support/dice.h"

#include <inttypes.h>

/* SplitMix64, which is sound from any seed. */
uint64_t dice_bits(struct dice *dice)
{
    uint64_t bits = dice->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

size_t dice_roll(struct dice *dice, size_t sides)
{
    return (size_t)(dice_bits(dice) % sides);
}

char *dice_text(struct dice *dice, size_t pieces)
{
    static const char marks[] = "  \n\n\t\r\"'\\/:#-?,[]{}&*!|>%@`~=<.+_019eax\033\177\001";
    /* clang-format off */
    static const char *const words[] = {
        "word", "two words", ": ", " #", "- ", "---", "...", "\r\n", "\n\n", "\n  ", "{{ x }}",
        "null", "true", "No", "off", "1.10", "010", "1e5", "0x1f", "9007199254740993", "\\u0000",
        "\033[31m", "é", "e\xcc\x81", "日本", "🙂", TEXT_NUL,
        "\xc2\x85", "\xc2\x9b", "\xc2\xa0",           /* next line, CSI, no-break space */
        "\xe2\x80\xa8", "\xe2\x80\xa9",               /* line and paragraph separators */
        "\xef\xbb\xbf", "\xef\xbf\xbd", "\xef\xbf\xbf", /* BOM, U+FFFD, a non-character */
    };
    /* clang-format on */
    struct buf text = {0};
    for (size_t left = dice_roll(dice, pieces + 1); left; left--) {
        if (dice_roll(dice, 2))
            buf_put(&text, DICE_PICK(dice, words));
        else
            buf_char(&text, marks[dice_roll(dice, strlen(marks))]);
    }
    return buf_take(&text);
}

static cJSON *dice_number(struct dice *dice)
{
    static const char *const tails[] = {"", "", "", ".5", ".001", ".123456789", "e3", "E-7"};
    uint64_t bits = dice_bits(dice);
    bits >>= dice_roll(dice, 64);
    const char *sign = dice_roll(dice, 4) ? "" : "-";
    AUTO_FREE char *digits = xformat("%s%" PRIu64 "%s", sign, bits, DICE_PICK(dice, tails));
    return json_literal(digits, strlen(digits));
}

cJSON *dice_json(struct dice *dice, int depth)
{
    size_t kind = dice_roll(dice, depth > 0 ? 10 : 6);
    if (kind == 0)
        return dice_roll(dice, 3) ? cJSON_CreateBool(dice_roll(dice, 2) == 0) : cJSON_CreateNull();
    if (kind == 1)
        return dice_number(dice);
    if (kind < 6) {
        AUTO_FREE char *text = dice_text(dice, 6);
        return json_string(text);
    }
    cJSON *parent = kind < 8 ? json_array() : json_object();
    for (size_t left = dice_roll(dice, 5); left; left--) {
        AUTO_FREE char *key = dice_text(dice, 3);
        if (kind < 8)
            json_push(parent, dice_json(dice, depth - 1));
        else
            json_set(parent, key, dice_json(dice, depth - 1));
    }
    return parent;
}
