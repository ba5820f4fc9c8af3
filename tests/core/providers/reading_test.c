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
struct sample {
    const char *stream, *reply;
};

static const struct sample completions[] = {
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

#define UNFINISHED " ! the reply ended before it was finished"
#define TOO_MANY                                                                                   \
    " ! the reply was cut off at the token limit; raise max_tokens or shorten the conversation"
#define FILTERED " ! a content filter stopped the reply"
#define EARLY(reason) " ! the server stopped the reply early (" reason ")"

#define WRITES(text) RESPONSE("output_text.delta", "'delta':'" text "'")
#define ITEM(stage, fields) RESPONSE("output_item." stage, "'item':{" fields "}")
#define FUNCTION(id) "'type':'function_call','call_id':'" id "','name':'f'"
#define COMPLETED RESPONSE("completed", "'response':{'error':null,'incomplete_details':null}")
#define INCOMPLETE(reason)                                                                         \
    RESPONSE("incomplete", "'response':{'incomplete_details':{'reason':'" reason "'}}")

static const struct sample responses[] = {
    {EVENT("keepalive", "'a':1") WRITES("Caf") WRITES("é")
         ITEM("done", "'type':'message','content':[{'text':'Café'}]") COMPLETED WRITES("late"),
     "Café"},
    {ITEM("done", "'type':'message','content':[{'text':'One'}]")
         ITEM("done", "'type':'message','content':[{'refusal':'No'}]") COMPLETED,
     "One|No"},
    {RESPONSE("reasoning_summary_text.delta",
              "'delta':'A'") RESPONSE("reasoning_summary_part.added", "'summary_index':1")
         RESPONSE("reasoning_text.delta", "'delta':'B'") ITEM("done", "'type':'reasoning'")
             ITEM("done", "'type':'reasoning'") RESPONSE("refusal.delta", "'delta':'No'") COMPLETED,
     "(A\n\nB)|()|No"},
    {WRITES("So") ITEM("added", FUNCTION("a"))
         RESPONSE("function_call_arguments.delta", "'delta':'{~x~:1}'") ITEM("added", FUNCTION("b"))
             RESPONSE("function_call_arguments.delta", "'delta':'{'")
                 ITEM("done", "'type':'message','content':[{'text':'So'}]")
                     ITEM("done", FUNCTION("a")) ITEM("done", FUNCTION("b") ",'arguments':'{}'")
                         ITEM("done", FUNCTION("c")) COMPLETED,
     "So|a:f {'x':1}|b:f {}|c:f {}"},
    {WRITES("Half") DONE, "Half" UNFINISHED},
    {INCOMPLETE("max_output_tokens"), TOO_MANY},
    {INCOMPLETE("content_filter"), FILTERED},
    {INCOMPLETE("other"), EARLY("other")},
    {RESPONSE("failed", "'response':{'error':{'message':'Boom'}}"), " ! the server failed: Boom"},
    {RESPONSE("failed", "'response':{'error':null}"), " ! the server failed"},
    {"data: {'type':'error','code':'x','message':'Flat'}\n\n", " ! the server failed: Flat"},
    {EVENT("error", "'error':{'message':'Nested'}"), " ! the server failed: Nested"},
};

static const struct sample anthropic[] = {
    {BLOCK(0, "'type':'text','text':''") GROWS(0, "'text':'Caf'") EVENT("ping", "'a':1")
         GROWS(0, "'citation':{}") GROWS(0, "'text':'é'") STOPS("stop_sequence"),
     "Café"},
    {BLOCK(0, "'type':'thinking'") GROWS(0, "'signature':'s'")
         BLOCK(1, "'type':'redacted_thinking','data':'r'") BLOCK(2, "'type':'thinking'")
             GROWS(2, "'thinking':'Hm'") GROWS(3, "'text':'Yes'") STOPS("end_turn"),
     "()|()|(Hm)|Yes"},
    {BLOCK(0, "'type':'tool_use','id':'a','name':'f','input':{}") GROWS(0, "'partial_json':'{~x~'")
         GROWS(0, "'partial_json':':1}'") BLOCK(1, "'type':'tool_use','id':'b','name':'g'")
             GROWS(1, "'partial_json':''") BLOCK(2, "'type':'server_tool_use'")
                 GROWS(2, "'partial_json':'{}'") STOPS("tool_use"),
     "a:f {'x':1}|b:g {}"},
    {GROWS(0, "'text':'Half'"), "Half" UNFINISHED},
    {STOPS("max_tokens"), TOO_MANY},
    {STOPS("refusal"), FILTERED},
    {STOPS("schema_enforcement_failed"), EARLY("schema_enforcement_failed")},
    {STOPS("model_context_window_exceeded"),
     " ! the reply was cut off: the conversation is too long for this model"},
    {EVENT("error", "'error':{'type':'overloaded_error','message':'Busy'}"),
     " ! the server failed: Busy"},
};

static const struct sample gemini[] = {
    {PARTS("{'text':'Hm','thought':true},{'text':'Caf'}") PARTS("{'text':'é'}")
         PARTS("{'text':'','thoughtSignature':'s'}") ENDS("STOP"),
     "(Hm)|Café|"},
    {PARTS("{'text':'A','thoughtSignature':'s'},{'text':'B','thoughtSignature':'t'}") ENDS("STOP"),
     "A|B"},
    {PARTS("{'functionCall':{'name':'f'}},{'functionCall':{'id':'b','name':'f','args':{'x':1}}}")
         ENDS("STOP"),
     "NEW:f {}|b:f {'x':1}"},
    {PARTS("{'text':'Half'}"), "Half" UNFINISHED},
    {"data: {'promptFeedback':{'blockReason':'OTHER'}}\n\n", FILTERED},
    {ENDS("MAX_TOKENS"), TOO_MANY},
    {ENDS("SAFETY"), FILTERED},
    {ENDS("MALFORMED_FUNCTION_CALL"), EARLY("MALFORMED_FUNCTION_CALL")},
    {ENDS("CONTINUATION"), EARLY("CONTINUATION")},
    {PARTS("{'text':'A'}") "{\n 'error': {\n 'code': 503, 'message': 'Busy'}\n}",
     "A ! the server is busy (HTTP 503): Busy"},
};

static const struct sample ollama[] = {
    {LINE("'thinking':'Hm','content':''") LINE("'content':'\\u003cé'") LAST("stop"), "(Hm)|<é"},
    {LINE("'content':'<think>Hm</think>Yes'") LAST("stop"), "(Hm)|Yes"},
    {LINE("'tool_calls':[{'id':'a','function':{'name':'f','arguments':{'x':1}}},{'function':{'name'"
          ":'f'}}]") LAST("stop"),
     "a:f {'x':1}|NEW:f {}"},
    {LINE("'content':'Half'"), "Half" UNFINISHED},
    {LAST("length"), TOO_MANY},
    {LINE("'content':'A'") "{'error':'Boom'}\n", "A ! the server failed: Boom"},
};

static const struct {
    const struct dialect *dialect;
    const struct sample *samples;
    size_t count;
} suites[] = {
    {&completions_dialect, completions, COUNT(completions)},
    {&responses_dialect, responses, COUNT(responses)},
    {&anthropic_dialect, anthropic, COUNT(anthropic)},
    {&gemini_dialect, gemini, COUNT(gemini)},
    {&ollama_dialect, ollama, COUNT(ollama)},
};

static const struct dialect *spoken = &completions_dialect;

/* Feeds `first` bytes, then pieces of up to `piece`. */
static char *read_cut(const char *stream, size_t first, size_t piece, struct message **kept)
{
    struct message *reply = message_new(ROLE_ASSISTANT);
    struct reading reading;
    reading_start(&reading, spoken, reply);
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

/* All that would be stored, signatures and usage too. */
static char *turn_of(const char *stream, size_t first, size_t piece)
{
    struct message *reply;
    AUTO_FREE char *told = read_cut(stream, first, piece, &reply);
    xreplace(&reply->model, "m");
    AUTO_JSON cJSON *json = message_to_json(reply);
    json_set_text(json, "told", told);
    message_free(reply);
    return json_print(json);
}

static void expect_at_every_cut(const char *stream, const char *wanted)
{
    size_t length = strlen(stream);
    AUTO_FREE char *told = read_cut(stream, length, 1, NULL);
    expect_same(told, wanted);
    AUTO_FREE char *whole = turn_of(stream, length, 1);
    for (size_t cut = 0; cut < length; cut++) {
        AUTO_FREE char *turn = turn_of(stream, cut, cut ? length : 1);
        if (!text_same(turn, whole))
            check_fail("cut at %zu of\n%s\ngave\n%s\nnot\n%s", cut, stream, turn, whole);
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
    for (size_t suite = 0; suite < COUNT(suites); suite++) {
        spoken = suites[suite].dialect;
        for (size_t i = 0; i < suites[suite].count * COUNT(endings); i++) {
            const struct sample *sample = &suites[suite].samples[i / COUNT(endings)];
            AUTO_FREE char *strict = requoted(sample->stream);
            AUTO_FREE char *stream = with_line_ends(strict, endings[i % COUNT(endings)]);
            AUTO_FREE char *wanted = requoted(sample->reply);
            expect_at_every_cut(stream, wanted);
        }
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
    for (int round = 0; round < 5000; round++) {
        size_t suite = dice_roll(&dice, COUNT(suites));
        spoken = suites[suite].dialect;
        AUTO_FREE char *stream =
            requoted(suites[suite].samples[dice_roll(&dice, suites[suite].count)].stream);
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

Test(reading, each_dialect_s_usage_comes_to_the_same_totals)
{
    static const struct {
        const char *stream;
        struct usage usage;
    } reports[COUNT(suites)] = {
        {"data: {'usage':{" TOKENS
         "'cost':0.25,'prompt_tokens_details':{'cached_tokens':2,'cache_write_tokens':3}}}",
         {9, 4, 2, 3, 0.25, true}},
        {RESPONSE("completed", "'response':{'usage':{'input_tokens':9,'output_tokens':4,'input_"
                               "tokens_details':{'cached_tokens':2,'cache_write_tokens':3}}}"),
         {9, 4, 2, 3}},
        {EVENT("message_start", "'message':{'usage':{'input_tokens':1,'cache_read_input_tokens':2,'"
                                "cache_creation_input_tokens':3}}")
             EVENT("message_delta", "'usage':{'input_tokens':4,'cache_read_input_tokens':null}")
                 STOPS("end_turn"),
         {9, 4, 2, 3}},
        {"data: "
         "{'usageMetadata':{'promptTokenCount':9,'cachedContentTokenCount':2,'candidatesTokenCount'"
         ":1,'thoughtsTokenCount':3}}\n\n" ENDS("STOP"),
         {9, 4, 2}},
        {LAST("stop"), {9, 4}},
    };
    for (size_t i = 0; i < COUNT(suites); i++) {
        spoken = suites[i].dialect;
        struct message *reply = read_whole(reports[i].stream);
        struct usage got = reply->usage, wanted = reports[i].usage;
        cr_assert(got.input == wanted.input && got.output == wanted.output &&
                      got.cached == wanted.cached && got.written == wanted.written &&
                      got.usd == wanted.usd && got.billed == wanted.billed,
                  "dialect %zu", i);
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
