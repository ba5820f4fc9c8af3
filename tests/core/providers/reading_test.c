#include "core/providers/dialect.h"
#include "tests/core/providers/talk.h"
#include "tests/support/dice.h"

#define CALLS(fragments) DELTA("'tool_calls':[" fragments "]")
#define OPENS(fields, name, arguments)                                                             \
    CALLS("{" fields "'function':{'name':'" name "','arguments':'" arguments "'}}")
#define ADDS(fields, arguments) CALLS("{" fields "'function':{'arguments':'" arguments "'}}")
#define STOP FINISH("stop")
#define DONE "data: [DONE]\n\n"

/* A generated id reads as NEW. A failure follows the parts, after " ! ". */
static const struct {
    const char *stream, *reply;
} cases[] = {
    {DELTA("'content':null,'tool_calls':null") SAYS("Caf") SAYS("é 北京") STOP DONE, "Café 北京"},
    {SAYS("a\\u0000b") STOP, "a" TEXT_NUL "b"},
    {SAYS("Hi") DONE SAYS("late"), "Hi"},
    {SAYS("Hi") "data: {'choices':[{'finish_reason':'eos'}]}", "Hi"},
    {": OPENROUTER PROCESSING\n\n:\n\ndata: ping\n\ndata:\n\n" SAYS("Hi") STOP, "Hi"},
    {"data: {'choices':[],'error':null}\n\n" CHUNK("'index':0") SAYS("Azure") STOP, "Azure"},
    {DELTA("'refusal':'No.'") STOP, "No."},
    {DELTA("'content':[{'type':'text','text':'Hi'}]") STOP, "Hi"},
    {"{\n 'choices': [{'message': {\n\n'content': 'Plain }', 'tool_calls': [{'id': 'a', "
     "'function': {'name': 'f', 'arguments': '{}'}}]}}]\n}",
     "Plain }|a:f {}"},

    {DELTA("'reasoning':'Hm'") DELTA("'reasoning':'m'") SAYS("Yes") STOP, "(Hmm)|Yes"},
    {DELTA("'reasoning':'Once','reasoning_content':'Once'") STOP, "(Once)"},
    {SAYS("\\n<th") SAYS("ink>a < b</") SAYS("think>\\n") SAYS("\\nYes") STOP, "(a < b)|Yes"},
    {SAYS("<th") SAYS("ead> and <think>") STOP, "<thead> and <think>"},
    {SAYS(" <") STOP, " <"},

    {SAYS("So") OPENS("'index':0,'id':'a',", "f", "") OPENS("'index':1,'id':'b',", "g", "{")
         ADDS("'index':0,", "{~x~:1}") ADDS("'index':1,", "}") FINISH("tool_calls"),
     "So|a:f {'x':1}|b:g {}"},
    {OPENS("'id':'a',", "f", "{") ADDS("", "}") OPENS("'id':'b',", "f", "{}") STOP,
     "a:f {}|b:f {}"},
    {OPENS("'index':0,'id':'a',", "f", "{") OPENS("'index':0,'id':'b',", "g", "{}")
         ADDS("'index':0,'id':'a',", "}") STOP,
     "a:f {}|b:g {}"},
    {OPENS("'index':3,'id':'a',", "f", "{") ADDS("'index':4,", "}") STOP, "a:f {}"},
    {OPENS("'index':0,'id':'',", "f", "{}") OPENS("'index':1,", "f", "{}") STOP,
     "NEW:f {}|NEW:f {}"},
    {OPENS("", "f", "{}") OPENS("", "f", "{}") OPENS("", "g", "") STOP,
     "NEW:f {}|NEW:f {}|NEW:g {}"},
    {OPENS("'index':0,'id':'a',", "f", "{}") OPENS("'index':1,'id':'a',", "f", "{}") STOP,
     "NEW:f {}|a:f {}"},
    {OPENS("'index':0,'id':'a',", "f", "{~x~:") OPENS("'index':0,'id':'a',", "f", "{}")
         OPENS("'index':0,'id':'',", "", "}") STOP,
     "a:f {'x':{}}"},
    {OPENS("'index':0,'id':'a',", "f", "{") ADDS("'index':0,'id':'other',", "}") STOP, "a:f {}"},
    {ADDS("'index':0,'id':'a',", "") OPENS("'index':0,", "f", "") STOP, "a:f {}"},
    {CALLS("{'id':'a','function':{'name':'f','arguments':{'n':9007199254740993}}}") STOP,
     "a:f {'n':9007199254740993}"},
    {ADDS("'id':'a',", "{}") STOP, "a: {} ! the reply has a tool call without a name"},

    {SAYS("Half") FINISH(""), "Half ! the reply ended before it was finished"},
    {SAYS("Half") "data: {'choices':[{'finish_reason':'stop'",
     "Half ! the reply ended before it was finished"},
    {OPENS("'id':'a',", "f", "{") FINISH("length") DONE,
     "a:f { ! the reply was cut off at the token limit; raise max_tokens or shorten the "
     "conversation"},
    {FINISH("content_filter") DONE, " ! a content filter stopped the reply"},
    {FINISH("insufficient_system_resource"),
     " ! the server stopped the reply early (insufficient_system_resource)"},
    {SAYS("A") "data: {'error':{'message':'Boom.'},'choices':[{'finish_reason':'error'}]}\n\n" DONE,
     "A ! the server failed: Boom"},
    {"error: {'code':400,'message':'Bad'}\n\n" DONE, " ! the request was refused (HTTP 400): Bad"},
    {"event: error\ndata: Boom\n\n", " ! the server failed: Boom"},
    {SAYS("A") "{'error':'Boom'}\n", "A ! the server failed: Boom"},
    {"data: {'x_groq':{'error':'over capacity'}}\n\n" DONE, " ! the server failed: over capacity"},
    {SAYS("A") "data: {oops}\n\n" SAYS("B") STOP, "A ! part of the reply is not valid JSON"},
    {"<html>Hello</html>", " ! the answer is not a reply from a model; check the address"},
};

/* Feeds `first` bytes, then pieces of up to `piece`. */
static char *read_cut(const char *stream, size_t first, size_t piece, struct message **kept)
{
    struct message *reply = message_new(ROLE_ASSISTANT);
    struct reading reading;
    reading_start(&reading, &completions_dialect, reply);
    reading_feed(&reading, stream, first);
    for (size_t at = first, size; (size = strnlen(stream + at, piece)); at += size)
        reading_feed(&reading, stream + at, size);
    bool whole = reading_end(&reading, NULL);
    VEC_EACH (part, reply->parts)
        if (part->call_id && text_starts(part->call_id, "call_"))
            xreplace(&part->call_id, "NEW");
    struct buf told = {0};
    describe_parts(&told, reply);
    if (!whole)
        buf_format(&told, " ! %s", reading.problem.error.text);
    reading_free(&reading);
    if (kept)
        *kept = reply;
    else
        message_free(reply);
    return buf_take(&told);
}

static void expect_at_every_cut(const char *stream, const char *wanted)
{
    for (size_t cut = 0, length = strlen(stream); cut <= length; cut++) {
        AUTO_FREE char *reply = read_cut(stream, cut, cut ? length : 1, NULL);
        if (!text_same(reply, wanted))
            check_fail("cut at %zu of\n%s\ngave\n%s\nnot\n%s", cut, stream, reply, wanted);
    }
}

static char *with_line_ends(const char *text, const char *ending)
{
    struct buf out = {0};
    for (; *text; text++)
        buf_add(&out, *text == '\n' ? ending : text, *text == '\n' ? strlen(ending) : 1);
    return buf_take(&out);
}

static const char *const endings[] = {"\n", "\r\n", "\r"};

Test(reading, every_known_deviation_reads_the_same_wherever_it_is_cut)
{
    for (size_t i = 0; i < COUNT(cases) * COUNT(endings); i++) {
        AUTO_FREE char *strict = requoted(cases[i / COUNT(endings)].stream);
        AUTO_FREE char *stream = with_line_ends(strict, endings[i % COUNT(endings)]);
        AUTO_FREE char *wanted = requoted(cases[i / COUNT(endings)].reply);
        expect_at_every_cut(stream, wanted);
    }
}

static void add_random(struct dice *dice, const char *before, const char *after, struct buf *stream,
                       struct buf *wanted)
{
    for (size_t left = 1 + dice_roll(dice, 3); left; left--) {
        AUTO_FREE char *random = dice_text(dice, 4);
        AUTO_FREE char *text = xformat("x%s", random);
        AUTO_JSON cJSON *json = json_string(text);
        AUTO_FREE char *quoted = json_print(json);
        buf_format(stream, DELTA("%s%s%s") "%s", before, quoted, after,
                   dice_roll(dice, 3) ? "" : ": keep-alive\n\n");
        buf_put(wanted, text);
    }
}

Test(reading, random_replies_survive_a_cut_at_every_byte)
{
    struct dice dice = {1};
    for (int round = 0; round < 20; round++) {
        AUTO_BUF struct buf stream = {0};
        AUTO_BUF struct buf wanted = {0};
        buf_put(&wanted, "(");
        add_random(&dice, "\"reasoning\":", "", &stream, &wanted);
        buf_put(&wanted, ")|");
        add_random(&dice, "\"content\":", "", &stream, &wanted);
        buf_put(&wanted, "|a:f ");
        add_random(&dice,
                   "\"tool_calls\":[{\"id\":\"a\",\"function\":{\"name\":\"f\",\"arguments\":",
                   "}}]", &stream, &wanted);
        buf_put(&stream, STOP DONE);
        AUTO_FREE char *sent = with_line_ends(stream.data, DICE_PICK(&dice, endings));
        expect_at_every_cut(sent, wanted.data);
    }
}

Test(reading, damaged_streams_read_the_same_whole_and_byte_by_byte)
{
    struct dice dice = {2};
    for (int round = 0; round < 2000; round++) {
        AUTO_FREE char *stream = requoted(DICE_PICK(&dice, cases).stream);
        size_t length = strlen(stream);
        for (size_t left = 1 + dice_roll(&dice, 3); left; left--)
            stream[dice_roll(&dice, length)] = "{}[]\"\\\r\n:,0\xff"[dice_roll(&dice, 12)];
        AUTO_FREE char *whole = read_cut(stream, length, 1, NULL);
        AUTO_FREE char *dripped = read_cut(stream, 0, 1, NULL);
        expect_same(dripped, whole);
    }
}

static struct message *read_whole(const char *loose)
{
    struct message *reply;
    AUTO_FREE char *stream = requoted(loose);
    free(read_cut(stream, strlen(stream), 1, &reply));
    return reply;
}

Test(reading, usage_is_found_wherever_a_server_puts_it)
{
#define TOKENS "'prompt_tokens':9,'completion_tokens':4,"
    static const char *const streams[] = {
        FINISH("length") "data: {'usage':{" TOKENS "'prompt_tokens_details':{'cached_tokens':2}}}",
        "data: {'usage':{" TOKENS "'prompt_cache_hit_tokens':2}}\n\ndata: {'usage':null}",
        "data: {'x_groq':{'usage':{" TOKENS "'prompt_cache_hit_tokens':2}}}",
    };
    for (size_t i = 0; i < COUNT(streams); i++) {
        struct message *reply = read_whole(streams[i]);
        cr_assert(reply->usage.input == 9 && reply->usage.output == 4 && reply->usage.cached == 2);
        message_free(reply);
    }
}

/* What the next request says of a reply that came as `stream`. */
static void expect_echoed(const char *stream, const char *model, const char *loose)
{
    struct message *reply = read_whole(stream);
    xreplace(&reply->provider, "p");
    xreplace(&reply->model, "m");
    AUTO_ENDPOINT struct endpoint *endpoint = provider_with("'kind':'openrouter'");
    struct request request = {model, .messages = &reply, .message_count = 1};
    AUTO_JSON cJSON *body = exchange_body(endpoint, &request);
    message_free(reply);
    AUTO_FREE char *fields =
        xformat("{'role':'assistant','content':'','tool_calls':[{'id':'a',"
                "'type':'function','function':{'name':'f','arguments':'{}'}%s}",
                loose);
    AUTO_FREE char *wanted = requoted(fields);
    expect_json(json_first(json_get(body, "messages")), wanted);
}

Test(reading, reasoning_goes_back_as_it_came_and_only_to_its_model)
{
#define CALL OPENS("'id':'a',", "f", "") STOP
#define DETAIL(fields) DELTA("'reasoning_details':[{'type':'reasoning.text'," fields "}]")
    expect_echoed(DELTA("'reasoning':'Hm'") CALL, "m", "}]");
    expect_echoed(DELTA("'reasoning_content':'Hm'") CALL, "m", "}],'reasoning_content':'Hm'");
    expect_echoed(DELTA("'reasoning_content':'Hm'") CALL, "another", "}]");
    expect_echoed(DETAIL("'text':'H'") DETAIL("'text':'m'") DETAIL("'signature':'s'")
                      DETAIL("'text':'Next'") CALL,
                  "m",
                  "}],'reasoning_details':[{'type':'reasoning.text','text':'Hm','signature':'s'},"
                  "{'type':'reasoning.text','text':'Next'}]");
    expect_echoed(OPENS("'id':'a','extra_content':{'google':{'thought_signature':'s'}},", "f", "")
                      STOP,
                  "m", ",'extra_content':{'google':{'thought_signature':'s'}}}]");
}

Test(reading, endless_calls_are_refused)
{
    AUTO_BUF struct buf stream = {0};
    for (int i = 0; i < 600; i++)
        buf_put(&stream,
                DELTA("\"tool_calls\":[{\"function\":{\"name\":\"f\",\"arguments\":{}}}]"));
    AUTO_FREE char *reply = read_cut(stream.data, stream.length, 1, NULL);
    expect_contains(reply, "! the reply makes more than 512 tool calls");
}
