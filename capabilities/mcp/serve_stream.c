#include "capabilities/mcp/serve_stream.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/loop/channel.h"

struct stream {
    struct session *session;
    struct channel *channel;
    int far_end; /* a copy of the output, which only tells when nobody can read it any more */
    const struct stream_events *events;
    void *context;
};

static void send_line(void *context, const char *line, const cJSON *about)
{
    channel_send(((struct stream *)context)->channel, line);
}

static void met(void *context)
{
    const struct stream *stream = context;
    if (stream->events->met)
        stream->events->met(stream->context);
}

static void take_message(void *context, void *received)
{
    serve_receive(((struct stream *)context)->session, received);
}

static void too_long(void *context)
{
    AUTO_FREE char *line = serve_too_long();
    send_line(context, line, NULL);
}

static void over(void *context)
{
    const struct stream *stream = context;
    stream->events->over(stream->context, NULL);
}

static void finished(void *context)
{
    channel_drain(((struct stream *)context)->channel, over);
}

static void hung_up(void *context, int fd, short events)
{
    over(context);
}

static void ended(void *context, const struct error *failure)
{
    struct stream *stream = context;
    if (failure) {
        stream->events->over(stream->context, failure);
        return;
    }
    loop_watch(stream->far_end, 0, hung_up, stream);
    serve_finish(stream->session, finished);
}

struct stream *stream_open(struct session *session, int in, int out,
                           const struct stream_events *events, void *context)
{
    static const struct serve_events from_session = {send_line, met};
    static const struct channel_events from_client = {.too_long = too_long,
                                                      .ended = ended,
                                                      .parse = serve_read,
                                                      .parsed = take_message,
                                                      .drop = serve_drop};
    struct stream *stream = xmalloc(sizeof *stream);
    *stream = (struct stream){session, NULL, fcntl(out, F_DUPFD_CLOEXEC, 0), events, context};
    stream->channel = channel_open(in, out, &from_client, stream);
    serve_attach(session, &from_session, stream);
    return stream;
}

void stream_close(struct stream *stream, const char *reason)
{
    serve_close(stream->session, reason);
    channel_close(stream->channel);
    loop_unwatch(stream->far_end);
    close(stream->far_end);
    free(stream);
}
