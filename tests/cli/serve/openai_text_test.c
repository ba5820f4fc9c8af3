#include "cli/serve/openai_text.h"

#include "tests/support/dice.h"

static void add_letters(struct buf *text, struct dice *dice, size_t count)
{
    static const char *const letters[] = {"a", "b", "é"};
    while (count--)
        buf_put(text, DICE_PICK(dice, letters));
}

Test(openai_text, what_is_sure_is_never_taken_back_however_a_reply_is_split)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct dice dice = {seed};
        AUTO_BUF struct buf stop = {0};
        AUTO_BUF struct buf all = {0};
        add_letters(&stop, &dice, 1 + dice_roll(&dice, 4));
        struct openai_text text = {json_array()};
        json_push(text.stops, json_string(buf_text(&stop)));
        struct conversation *conversation = conversation_new(NULL, CONVERSATION_PRIVATE);
        struct message *reply = message_new(ROLE_ASSISTANT);
        conversation_add(conversation, reply);
        size_t sure = 0;
        for (int piece = 0; piece < 12; piece++) {
            size_t from = all.length;
            add_letters(&all, &dice, 1 + dice_roll(&dice, 3));
            message_append(reply, PART_TEXT, all.data + from, all.length - from);
            if (!dice_roll(&dice, 4))
                message_append(reply, PART_REASONING, stop.data, stop.length);
            openai_text_follow(&text, conversation);
            cr_assert_geq(openai_text_sure(&text), sure);
            sure = openai_text_sure(&text);
            cr_assert_eq(text_valid(buf_text(&text.said), sure), sure);
        }
        const char *found = strstr(buf_text(&all), buf_text(&stop));
        cr_assert_eq(text.stopped, found != NULL);
        buf_cut(&all, found ? (size_t)(found - all.data) : all.length);
        expect_same(buf_text(&text.said), buf_text(&all));
        openai_text_free(&text);
        conversation_free(conversation);
    }
}
