/* A server as a child process, with a message on each line. */
#include "capabilities/mcp/client/link.h"

#include "core/base/text.h"
#include "core/loop/channel.h"
#include "core/loop/child.h"
#include "core/tools/environment.h"
#include "core/tools/variables.h"

enum { KEPT_BYTES = 8 << 10, PARTING_MS = 500 };

struct stdio_link {
    struct link link;
    struct child *child; /* NULL once it has exited */
    struct channel *channel;
    bool silent;       /* its output has ended */
    struct error end;  /* how it went */
    struct buf errors; /* its last words, once it has exited */
    struct buf stray;  /* the latest line of its output that was not a message */
    struct timer parting;
};

static void send_line(struct link *link, const cJSON *message, const cJSON *schema)
{
    AUTO_FREE char *line = json_print(message);
    channel_send(((struct stdio_link *)link)->channel, line);
}

static void explain(struct link *link, struct error *failure)
{
    struct stdio_link *stdio = (struct stdio_link *)link;
    const struct buf *errors = stdio->child ? child_errors(stdio->child) : &stdio->errors;
    AUTO_BUF struct buf words = {0};
    buf_add(&words, buf_text(errors), errors->length);
    buf_join(&words, "\n", buf_text(&stdio->stray));
    link_quote(failure, &words);
}

static void close_link(struct link *link)
{
    AUTO_FREE struct stdio_link *stdio = (struct stdio_link *)link;
    timer_stop(&stdio->parting);
    channel_close(stdio->channel);
    child_dismiss(stdio->child);
    buf_free(&stdio->errors);
    buf_free(&stdio->stray);
}

static void report_end(void *context)
{
    struct stdio_link *stdio = context;
    struct error why = stdio->end;
    stdio->link.events->closed(stdio->link.context, why.text);
}

/* The exit and the end of the output come in either order, and each has something to tell. */
static void await_the_other(struct stdio_link *stdio)
{
    bool both = stdio->silent && !stdio->child;
    timer_start(&stdio->parting, both ? 0 : PARTING_MS, report_end, stdio);
}

static void exited(void *context, const struct child_result *result, const struct error *failure)
{
    struct stdio_link *stdio = context;
    stdio->child = NULL;
    buf_add(&stdio->errors, buf_text(&result->err), result->err.length);
    error_set(&stdio->end, "%s", failure ? failure->text : "the server exited");
    await_the_other(stdio);
}

static void output_ended(void *context, const struct error *failure)
{
    struct stdio_link *stdio = context;
    stdio->silent = true;
    if (stdio->child)
        error_set(&stdio->end, "%s", failure ? failure->text : "the server closed its output");
    await_the_other(stdio);
}

/* Many servers print a banner where they should not, so a stray line is no failure. */
static void take_line(void *context, const char *line, size_t length)
{
    struct stdio_link *stdio = context;
    if (link_receive(&stdio->link, line, length, NULL))
        return;
    buf_cut(&stdio->stray, 0);
    buf_put(&stdio->stray, length > KEPT_BYTES ? "(a long line that is not JSON-RPC)" : line);
}

static void too_long(void *context)
{
    struct link *link = context;
    link->events->unanswered(link->context, 0, LINK_BROKEN,
                             "a message is larger than the limit of 16 MiB");
}

static bool read_command(const cJSON *command, string_list *words, struct error *err)
{
    JSON_EACH (word, command) {
        AUTO_BUF struct buf expanded = {0};
        if (!variables_expand(word->valuestring, &expanded, err))
            return false;
        VEC_PUSH(*words, buf_take(&expanded));
    }
    VEC_PUSH(*words, NULL);
    return true;
}

struct link *link_open_stdio(const cJSON *service, struct error *err)
{
    static const struct link_ops ops = {send_line, close_link, .explain = explain};
    static const struct channel_events events = {take_line, too_long, output_ended};
    AUTO_STRINGS string_list words = {0};
    AUTO_STRINGS string_list environment = {0};
    if (!read_command(json_get(service, "command"), &words, err) ||
        !environment_for(json_get(service, "env"), &environment, err))
        return NULL;
    struct stdio_link *stdio = xcalloc(1, sizeof *stdio);
    struct child_request request = {words.at, environment.at, .output_limit = KEPT_BYTES};
    int to, from;
    stdio->child = child_serve(&request, &to, &from, exited, stdio, err);
    if (!stdio->child) {
        free(stdio);
        return NULL;
    }
    stdio->link.ops = &ops;
    stdio->channel = channel_open(from, to, &events, stdio);
    return &stdio->link;
}
