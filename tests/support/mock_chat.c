/* The mock's Chat Completions dialect. */
#include "tests/support/mock.h"

#define STREAM_TYPE "Content-Type: text/event-stream\r\n"

/* Text and arguments arrive in fragments, as they do from real servers. */
enum { FRAGMENT = 16 };

static void add_delta(struct buf *stream, const char *delta, const char *finish_reason)
{
    buf_format(stream,
               "data: {\"id\":\"chatcmpl-mock\",\"object\":\"chat.completion.chunk\","
               "\"model\":\"mock\",\"choices\":[{\"index\":0,\"delta\":%s,"
               "\"finish_reason\":%s}]}\n\n",
               delta, finish_reason);
}

/* A delta for each fragment of `text`, which stands as a JSON string between the other two. */
static void add_fragments(struct buf *stream, const char *before, const char *text,
                          const char *after)
{
    for (size_t size; *text; text += size) {
        size = MAX(text_fit(text, FRAGMENT), 1);
        AUTO_FREE char *fragment = xstrndup(text, size);
        AUTO_FREE char *quoted =
            json_print(&(cJSON){.type = cJSON_String, .valuestring = fragment});
        AUTO_FREE char *delta = xformat("%s%s%s", before, quoted, after);
        add_delta(stream, delta, "null");
    }
}

static void add_text(struct buf *stream, const char *text)
{
    add_fragments(stream, "{\"content\":", text, "}");
}

static struct buf opening(const char *text)
{
    struct buf stream = {0};
    add_delta(&stream, "{\"role\":\"assistant\",\"content\":null}", "null");
    add_text(&stream, text);
    return stream;
}

static void add_ending(struct buf *stream, const char *finish_reason)
{
    add_delta(stream, "{}", finish_reason);
    buf_put(stream, "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":12,"
                    "\"completion_tokens\":3,\"total_tokens\":15}}\n\ndata: [DONE]\n\n");
}

int mock_say(struct mock *mock, const char *text)
{
    AUTO_BUF struct buf stream = opening(text);
    add_ending(&stream, "\"stop\"");
    return mock_queue(mock, (struct mock_reply){200, STREAM_TYPE, stream.data});
}

int mock_say_paused(struct mock *mock, const char *first, const char *rest)
{
    AUTO_BUF struct buf stream = opening(first);
    AUTO_BUF struct buf later = {0};
    add_text(&later, rest);
    add_ending(&later, "\"stop\"");
    return mock_queue(mock, (struct mock_reply){200, STREAM_TYPE, stream.data, .rest = later.data});
}

int mock_say_dropped(struct mock *mock, const char *text)
{
    AUTO_BUF struct buf stream = opening(text);
    return mock_queue(mock, (struct mock_reply){200, STREAM_TYPE, stream.data, .drop = true});
}

static void add_calls(struct buf *stream, const char *const *names_and_arguments)
{
    static int calls;
    int index = 0;
    for (const char *const *call = names_and_arguments; *call; call += 2, index++) {
        if (!call[1])
            check_fail("the call to %s needs arguments", call[0]);
        AUTO_FREE char *start = xformat("{\"tool_calls\":[{\"index\":%d,", index);
        AUTO_JSON cJSON *name = json_string(call[0]);
        AUTO_FREE char *quoted = json_print(name);
        AUTO_FREE char *named = xformat("%s\"id\":\"call_%d\",\"type\":\"function\","
                                        "\"function\":{\"name\":%s,\"arguments\":\"\"}}]}",
                                        start, ++calls, quoted);
        AUTO_FREE char *before = xformat("%s\"function\":{\"arguments\":", start);
        add_delta(stream, named, "null");
        add_fragments(stream, before, call[1], "}}]}");
    }
    add_ending(stream, "\"tool_calls\"");
}

int mock_calls(struct mock *mock, const char *const *names_and_arguments)
{
    AUTO_BUF struct buf stream = opening("");
    add_calls(&stream, names_and_arguments);
    return mock_queue(mock, (struct mock_reply){200, STREAM_TYPE, stream.data});
}

int mock_calls_paused(struct mock *mock, const char *const *names_and_arguments)
{
    AUTO_BUF struct buf stream = opening("");
    AUTO_BUF struct buf later = {0};
    add_calls(&later, names_and_arguments);
    return mock_queue(mock, (struct mock_reply){200, STREAM_TYPE, stream.data, .rest = later.data});
}

bool mock_offered(const struct mock_request *request, const char *tool)
{
    JSON_EACH (offer, json_get(request->json, "tools"))
        if (text_same(json_text(json_get(offer, "function"), "name"), tool))
            return true;
    return false;
}

static const char *last_said_by(const struct mock_request *request, const char *role)
{
    const char *said = "";
    JSON_EACH (message, json_get(request->json, "messages"))
        if (text_same(json_text(message, "role"), role))
            said = json_text_or(message, "content", "");
    return said;
}

const char *mock_system(const struct mock_request *request)
{
    return last_said_by(request, "system");
}

const char *mock_user_text(const struct mock_request *request)
{
    return last_said_by(request, "user");
}

const char *mock_tool_result(const struct mock_request *request)
{
    return last_said_by(request, "tool");
}
