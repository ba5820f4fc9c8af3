#include "core/providers/history.h"

#include "tests/core/providers/talk.h"
#include "tests/support/dice.h"

static struct history stored;

static struct message *say(enum role role, const char *text)
{
    struct message *message = message_new(role);
    message_append(message, PART_TEXT, text, strlen(text));
    VEC_PUSH(stored.messages, message);
    return message;
}

static void add(enum part_kind kind, const char *id, const char *text)
{
    struct part *part = message_add(VEC_LAST(stored.messages), kind);
    buf_put(&part->text, text);
    xreplace(&part->call_id, id);
    xreplace(&part->tool, "f");
}

static struct history repair_first(size_t count)
{
    AUTO_ENDPOINT struct endpoint *endpoint = provider_with("'kind':'echo'");
    AUTO_JSON cJSON *tools = loose_json("[{'name':'f'}]");
    return history_repair(endpoint,
                          &(struct request){"m", "", tools, NULL, stored.messages.at, count});
}

/* A line for each message, after the first letter of its role. */
static char *describe(const struct history *history)
{
    struct buf text = {0};
    VEC_EACH (message, history->messages) {
        buf_format(&text, "%s%c ", text.length ? "\n" : "", "uat"[(*message)->role]);
        describe_parts(&text, *message);
    }
    return buf_take(&text);
}

static char *repaired(void)
{
    AUTO_HISTORY struct history history = repair_first(stored.messages.count);
    return describe(&history);
}

Test(history, a_cut_off_reply_keeps_its_text_and_loses_its_calls)
{
    say(ROLE_USER, "Go");
    say(ROLE_ASSISTANT, "I will")->status = MESSAGE_INCOMPLETE;
    add(PART_CALL, "a", "{\"x");
    say(ROLE_TOOL, "");
    add(PART_RESULT, "a", "orphan");

    AUTO_FREE char *text = repaired();
    expect_same(text, "u Go\na I will");
}

Test(history, empty_messages_go_and_their_neighbours_merge)
{
    say(ROLE_USER, "One");
    say(ROLE_ASSISTANT, " \n")->status = MESSAGE_STREAMING;
    add(PART_REASONING, NULL, "Hm");
    add(PART_CALL, "a", "{}");
    say(ROLE_USER, "Two");

    AUTO_FREE char *text = repaired();
    expect_same(text, "u One\n\nTwo");
}

Test(history, every_call_gets_one_answer_in_order)
{
    say(ROLE_ASSISTANT, "So");
    add(PART_CALL, "a", "{\"n\": 1}");
    add(PART_CALL, "b", "{broken");
    add(PART_CALL, "c", "[]");
    say(ROLE_TOOL, "");
    add(PART_RESULT, "b", "second");
    add(PART_RESULT, "z", "stray");
    say(ROLE_TOOL, "");
    add(PART_RESULT, "a", "first");

    AUTO_FREE char *text = repaired();
    expect_contains(text, "a So|a:f {\"n\": 1}|b:f {}|c:f {}\nt a=first|b=second|c=Failed: ");
}

Test(history, ids_are_replaced_when_repeated_or_foreign_and_unfit)
{
    for (int turn = 0; turn < 3; turn++) {
        struct message *reply = say(ROLE_ASSISTANT, "So");
        xreplace(&reply->provider, turn ? "p" : "another");
        xreplace(&reply->model, "m");
        add(PART_CALL, "functions.f:0", "{}");
        say(ROLE_TOOL, "");
        add(PART_RESULT, "functions.f:0", "ok");
    }

    AUTO_FREE char *text = repaired();
    expect_same(text, "a So|levi00000:f {}\nt levi00000=ok\n"
                      "a So|functions.f:0:f {}\nt functions.f:0=ok\n"
                      "a So|levi00002:f {}\nt levi00002=ok");
}

static void expect_valid(const struct history *history)
{
    AUTO_JSON cJSON *ids = json_array();
    AUTO_JSON cJSON *open = json_array();
    VEC_EACH (at, history->messages) {
        const struct message *message = *at;
        AUTO_FREE char *text = message_text(message);
        cr_assert(at == history->messages.at || at[-1]->role != message->role);
        cr_assert_eq(message->role == ROLE_TOOL, json_count(open) > 0);
        VEC_EACH (part, message->parts) {
            if (part->kind == PART_CALL) {
                cr_assert_null(json_find(ids, part->call_id));
                json_push(ids, json_string(part->call_id));
                json_push(open, json_string(part->call_id));
            } else if (part->kind == PART_RESULT) {
                expect_same(part->call_id, cJSON_GetStringValue(json_first(open)));
                json_remove(open, json_first(open));
            }
        }
        cr_assert(message->role == ROLE_TOOL || json_count(open) || !text_blank(text));
    }
    cr_assert_eq(json_count(open), 0);
}

Test(history, any_conversation_becomes_valid_and_its_start_stays_the_same)
{
    static const char *const texts[] = {"", " ", "Hi", "{}"}, *const ids[] = {"a", "b",
                                                                              "levi00001"};
    struct dice dice = {3};
    for (int round = 0; round < 300; round++) {
        size_t count = dice_roll(&dice, 10);
        for (size_t i = 0; i < count; i++) {
            struct message *message = say((enum role)dice_roll(&dice, 3), DICE_PICK(&dice, texts));
            message->status = dice_roll(&dice, 4) ? MESSAGE_COMPLETE : MESSAGE_INCOMPLETE;
            for (size_t left = dice_roll(&dice, 4); left; left--)
                add((enum part_kind)dice_roll(&dice, 4), DICE_PICK(&dice, ids), "{}");
        }
        say(ROLE_USER, "Next");
        AUTO_HISTORY struct history before = repair_first(count);
        AUTO_HISTORY struct history after = repair_first(count + 1);
        expect_valid(&before);
        expect_valid(&after);
        AUTO_FREE char *start = describe(&before);
        AUTO_FREE char *whole = describe(&after);
        cr_assert(text_starts(whole, start));
        history_free(&stored);
    }
}
