/* Every dialect makes the same sound reply of a response however it is split. */
#include "core/providers/dialect.h"
#include "tests/fuzz/fuzz.h"

static void feed(void *reading, const char *bytes, size_t length)
{
    reading_feed(reading, bytes, length);
}

static void check_calls(const struct message *reply)
{
    VEC_EACH (call, reply->parts) {
        if (call->kind != PART_CALL)
            continue;
        REQUIRE(call->call_id && call->tool && !text_blank(call->text.data));
        for (const struct part *earlier = reply->parts.at; earlier < call; earlier++)
            REQUIRE(!text_same(earlier->call_id, call->call_id));
    }
}

static cJSON *reply_to(const struct dialect *dialect, const char *bytes, size_t length, bool split)
{
    struct message *reply = message_new(ROLE_ASSISTANT);
    struct reading reading;
    reading_start(&reading, dialect, reply);
    fuzz_feed(bytes, length, split, feed, &reading);
    if (reading_end(&reading, NULL)) {
        check_calls(reply);
    } else {
        reply->problem = xstrdup(reading.problem.error.text);
        REQUIRE(*reply->problem);
        fuzz_harmless(reply->problem, strlen(reply->problem));
    }
    REQUIRE(reply->usage.input >= 0 && reply->usage.output >= 0 && reply->usage.usd >= 0);
    REQUIRE(reply->usage.cached >= 0 && reply->usage.written >= 0);
    /* The ids that we make up are random. */
    VEC_EACH (part, reply->parts)
        if (part->call_id && text_starts(part->call_id, "call_"))
            xreplace(&part->call_id, "call");
    cJSON *stored = message_to_json(reply);
    fuzz_tree(stored);
    reading_free(&reading);
    message_free(reply);
    return stored;
}

/* The first line starts with the initial of the dialect. */
void fuzz_input(const char *bytes, size_t length)
{
    const struct dialect *dialect = *bytes == 'a'   ? &anthropic_dialect
                                    : *bytes == 'g' ? &gemini_dialect
                                    : *bytes == 'o' ? &ollama_dialect
                                    : *bytes == 'r' ? &responses_dialect
                                                    : &completions_dialect;
    size_t skipped = MIN(strcspn(bytes, "\n") + 1, length);
    AUTO_JSON cJSON *whole = reply_to(dialect, bytes + skipped, length - skipped, false);
    AUTO_JSON cJSON *split = reply_to(dialect, bytes + skipped, length - skipped, true);
    fuzz_same_json(split, whole);
}
