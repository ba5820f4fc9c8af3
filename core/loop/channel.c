#include "core/loop/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "core/base/buf.h"
#include "core/loop/worker.h"

enum { CHUNK = 1 << 16, WRITES_AT_ONCE = 64, LINES_AT_ONCE = 4, LONG_LINE = 256 << 10 };

struct channel {
    int in, out;
    const struct channel_events *events;
    void *context;
    struct buf line, queue;
    size_t written;    /* of `queue` */
    size_t write_size; /* the most that cannot block */
    bool dropping;     /* the rest of a line that is too long */
    bool reading, exhausted, ended, closed;
    struct error failure; /* empty until something goes wrong */
    bool parsing;         /* the worker has `line` */
    void *result;
    loop_fn *drained;
    struct timer delivery, ending, draining;
    const char *next; /* what has been read and not yet delivered */
    size_t unread;
    char chunk[CHUNK];
};

static void report_end(void *context)
{
    struct channel *channel = context;
    channel->ended = true;
    channel->events->ended(channel->context, *channel->failure.text ? &channel->failure : NULL);
}

static void stop_reading(struct channel *channel)
{
    loop_unwatch(channel->in);
    if (!channel->ended)
        timer_start(&channel->ending, 0, report_end, channel);
}

static void empty_queue(struct channel *channel)
{
    loop_unwatch(channel->out);
    buf_free(&channel->queue);
    channel->written = 0;
    if (channel->drained)
        timer_start(&channel->draining, 0, channel->drained, channel->context);
    channel->drained = NULL;
}

static void give_up(struct channel *channel, const char *reason)
{
    error_set(&channel->failure, "%s", reason);
    stop_reading(channel);
    empty_queue(channel);
}

static bool is_transient(void)
{
    return errno == EAGAIN || errno == EINTR;
}

static void write_queue(void *context, int fd, short events)
{
    struct channel *channel = context;
    struct pollfd writable = {fd, POLLOUT};
    for (int i = 0; i < WRITES_AT_ONCE && poll(&writable, 1, 0) > 0; i++) {
        ssize_t put = write(fd, channel->queue.data + channel->written,
                            MIN(channel->queue.length - channel->written, channel->write_size));
        if (put < 0 && !is_transient()) {
            give_up(channel, errno == EPIPE ? "the other end stopped reading" : strerror(errno));
            return;
        }
        channel->written += (size_t)MAX(put, 0);
        if (channel->written == channel->queue.length) {
            empty_queue(channel);
            return;
        }
    }
    if (channel->written > channel->queue.length / 2) {
        buf_splice(&channel->queue, 0, channel->written, "", 0);
        channel->written = 0;
    }
    loop_watch(fd, POLLOUT, write_queue, channel);
}

static void parse_line(void *context)
{
    struct channel *channel = context;
    channel->result = channel->events->parse(channel->line.data, channel->line.length);
    buf_free(&channel->line);
}

static void line_parsed(void *context);

static void end_line(struct channel *channel)
{
    struct buf *line = &channel->line;
    if (line->length && line->data[line->length - 1] == '\r')
        buf_cut(line, line->length - 1);
    channel->dropping = false;
    const struct channel_events *events = channel->events;
    bool blank = strspn(buf_text(line), " \t") == line->length;
    if (!blank && events->parse && line->length > LONG_LINE) {
        channel->parsing = true;
        worker_run(parse_line, line_parsed, channel);
        return;
    }
    if (!blank && events->parse)
        events->parsed(channel->context, events->parse(line->data, line->length));
    else if (!blank)
        events->message(channel->context, line->data, line->length);
    buf_free(line);
}

static void add_to_line(struct channel *channel, const char *bytes, size_t length)
{
    if (channel->dropping)
        return;
    if (channel->line.length + length <= CHANNEL_LINE_LIMIT) {
        buf_add(&channel->line, bytes, length);
        return;
    }
    channel->dropping = true;
    buf_free(&channel->line);
    if (channel->events->too_long)
        channel->events->too_long(channel->context);
    else
        give_up(channel, "a message is larger than the limit of 16 MiB");
}

static void release(struct channel *channel)
{
    buf_free(&channel->line);
    buf_free(&channel->queue);
    free(channel);
}

static bool is_open(const struct channel *channel)
{
    return !channel->closed && !*channel->failure.text;
}

static void read_chunk(void *context, int fd, short events);

/* A few lines for each pass of the loop, so that a flood cannot keep a key waiting. */
static void deliver(void *context)
{
    struct channel *channel = context;
    channel->reading = true;
    for (int lines = 0; lines < LINES_AT_ONCE && channel->unread && is_open(channel); lines++) {
        const char *at = channel->next, *feed = memchr(at, '\n', channel->unread);
        size_t length = feed ? (size_t)(feed + 1 - at) : channel->unread;
        channel->next += length;
        channel->unread -= length;
        add_to_line(channel, at, feed ? length - 1 : length);
        if (feed && is_open(channel))
            end_line(channel);
        if (channel->parsing)
            return;
    }
    channel->reading = false;
    if (channel->closed)
        release(channel);
    else if (is_open(channel) && channel->unread)
        timer_start(&channel->delivery, 0, deliver, channel);
    else if (is_open(channel) && channel->exhausted)
        stop_reading(channel);
    else if (is_open(channel))
        loop_watch(channel->in, POLLIN, read_chunk, channel);
}

static void line_parsed(void *context)
{
    struct channel *channel = context;
    channel->parsing = false;
    if (is_open(channel))
        channel->events->parsed(channel->context, channel->result);
    else
        channel->events->drop(channel->result);
    deliver(channel);
}

/* One read for each wake-up, since a second might block. */
static void read_chunk(void *context, int fd, short events)
{
    struct channel *channel = context;
    ssize_t got = read(fd, channel->chunk, sizeof channel->chunk);
    if (got < 0) {
        if (!is_transient())
            give_up(channel, strerror(errno));
        return;
    }
    loop_unwatch(fd);
    channel->exhausted = got == 0;
    /* The last line may lack its end. */
    channel->next = got ? channel->chunk : "\n";
    channel->unread = got ? (size_t)got : 1;
    deliver(channel);
}

struct channel *channel_open(int in, int out, const struct channel_events *events, void *context)
{
    struct channel *channel = xmalloc(sizeof *channel);
    *channel = (struct channel){
        .in = in,
        /* The loop has one watch for each descriptor. */
        .out = out == in ? fcntl(in, F_DUPFD_CLOEXEC, 0) : out,
        .events = events,
        .context = context,
        .write_size = fcntl(out, F_GETFL) & O_NONBLOCK ? CHUNK : PIPE_BUF,
    };
    loop_watch(in, POLLIN, read_chunk, channel);
    if (channel->out < 0)
        give_up(channel, strerror(errno));
    return channel;
}

void channel_send(struct channel *channel, const char *line)
{
    size_t waiting = channel->queue.length - channel->written;
    if (waiting > CHANNEL_QUEUE_LIMIT)
        give_up(channel, "the other end is not reading");
    if (!is_open(channel))
        return;
    buf_put(&channel->queue, line);
    buf_char(&channel->queue, '\n');
    if (!waiting)
        write_queue(channel, channel->out, POLLOUT);
}

void channel_drain(struct channel *channel, loop_fn *drained)
{
    channel->drained = drained;
    if (!channel->queue.length)
        empty_queue(channel);
}

void channel_close(struct channel *channel)
{
    if (!channel)
        return;
    timer_stop(&channel->delivery);
    timer_stop(&channel->ending);
    timer_stop(&channel->draining);
    loop_unwatch(channel->in);
    loop_unwatch(channel->out);
    close(channel->in);
    if (channel->out >= 0)
        close(channel->out);
    channel->closed = true;
    if (!channel->reading)
        release(channel);
}
