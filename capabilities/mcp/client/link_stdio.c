/* A server as a child process, with a message on each line. */
#include "capabilities/mcp/client/link.h"

#include "core/base/text.h"
#include "core/loop/channel.h"
#include "core/loop/child.h"
#include "core/loop/worker.h"
#include "core/tools/environment.h"
#include "core/tools/variables.h"

enum { KEPT_BYTES = 8 << 10, PARTING_MS = 500, MOST_WAITING = 64 << 20 };

/* A line that a worker is parsing, or one that waits behind it. */
struct parcel {
    struct stdio_link *stdio; /* NULL once the link has closed */
    struct buf line;
    cJSON *parsed;
    struct parcel *next;
};

struct stdio_link {
    struct link link;
    struct child *child; /* NULL once it has exited */
    struct channel *channel;
    bool silent;       /* its output has ended */
    struct error end;  /* how it went */
    struct buf errors; /* its last words, once it has exited */
    struct buf stray;  /* the latest line of its output that was not a message */
    struct timer parting;
    struct parcel *first, *last;
    size_t waiting; /* bytes in those */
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

static void parcel_free(struct parcel *parcel)
{
    buf_free(&parcel->line);
    cJSON_Delete(parcel->parsed);
    free(parcel);
}

static void close_link(struct link *link)
{
    AUTO_FREE struct stdio_link *stdio = (struct stdio_link *)link;
    timer_stop(&stdio->parting);
    for (struct parcel *parcel = stdio->first, *next; parcel; parcel = next) {
        next = parcel->next;
        parcel->stdio = NULL;
        if (parcel != stdio->first)
            parcel_free(parcel);
    }
    channel_close(stdio->channel);
    child_dismiss(stdio->child);
    buf_free(&stdio->errors);
    buf_free(&stdio->stray);
}

static void report_end(void *context)
{
    struct stdio_link *stdio = context;
    /* Its last answer comes first. */
    if (stdio->first)
        return;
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
static void deliver(struct stdio_link *stdio, cJSON *parsed, const char *line, size_t length)
{
    if (link_deliver(&stdio->link, parsed, NULL))
        return;
    buf_cut(&stdio->stray, 0);
    buf_put(&stdio->stray, length > KEPT_BYTES ? "(a long line that is not JSON-RPC)" : line);
}

static void parse(void *context)
{
    struct parcel *parcel = context;
    parcel->parsed = link_parse(buf_text(&parcel->line), parcel->line.length, NULL);
}

static void parsed(void *context)
{
    struct parcel *parcel = context;
    struct stdio_link *stdio = parcel->stdio;
    if (stdio) {
        stdio->waiting -= sizeof *parcel + parcel->line.length;
        if ((stdio->first = parcel->next))
            worker_run(parse, parsed, stdio->first);
        else if (*stdio->end.text)
            await_the_other(stdio);
        deliver(stdio, parcel->parsed, buf_text(&parcel->line), parcel->line.length);
        parcel->parsed = NULL;
    }
    parcel_free(parcel);
}

static void take_line(void *context, const char *line, size_t length)
{
    struct stdio_link *stdio = context;
    /* In a flood, order gives way before memory does. */
    if (stdio->first ? stdio->waiting > MOST_WAITING : length < LINK_LONG) {
        deliver(stdio, link_parse(line, length, NULL), line, length);
        return;
    }
    struct parcel *parcel = xmalloc(sizeof *parcel);
    *parcel = (struct parcel){stdio};
    buf_add(&parcel->line, line, length);
    stdio->waiting += sizeof *parcel + length;
    *(stdio->first ? &stdio->last->next : &stdio->first) = parcel;
    stdio->last = parcel;
    if (parcel == stdio->first)
        worker_run(parse, parsed, parcel);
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
