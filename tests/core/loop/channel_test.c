#include "core/loop/channel.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/dice.h"

struct end {
    struct channel *channel;
    struct buf heard;
    bool over, closes_at_once;
};

static void hear(void *context, const char *line, size_t length)
{
    struct end *end = context;
    buf_format(&end->heard, "%s|", line);
    if (end->closes_at_once) {
        channel_close(end->channel);
        end->over = true;
    }
}

static void hear_end(void *context, const struct error *failure)
{
    struct end *end = context;
    buf_put(&end->heard, failure ? failure->text : "end");
    channel_close(end->channel);
    end->over = true;
}

static void hang_up(void *context)
{
    channel_close(((struct end *)context)->channel);
}

static const struct channel_events events = {hear, .ended = hear_end};

static char *read_file(const char *bytes, bool closes_at_once)
{
    FILE *file = tmpfile();
    cr_assert(file && file_write_fd(fileno(file), bytes, strlen(bytes)));
    int fd = dup(fileno(file));
    fclose(file);
    lseek(fd, 0, SEEK_SET);
    struct end end = {.closes_at_once = closes_at_once};
    end.channel = channel_open(fd, fd, &events, &end);
    loop_run(&end.over);
    return buf_take(&end.heard);
}

Test(channel, reads_a_file_to_its_last_unended_line)
{
    AUTO_FREE char *all = read_file("a\r\n\n \nb\nc\nd\ne\nf", false);
    expect_same(all, "a|b|c|d|e|f|end");
    AUTO_FREE char *first = read_file("a\nb\n", true);
    expect_same(first, "a|");
}

Test(channel, a_line_past_the_limit_is_a_failure)
{
    AUTO_FREE char *text = xformat("a\n%0*d\nb\n", CHANNEL_LINE_LIMIT + 1, 0);
    AUTO_FREE char *heard = read_file(text, false);
    expect_same(heard, "a|a message is larger than the limit of 16 MiB");
}

/* Both ends are on one thread, so a write that blocked would never finish. */
Test(channel, carries_any_lines_in_order_over_a_blocking_socket)
{
    int ends[2];
    cr_assert_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    struct end from = {0}, to = {0};
    from.channel = channel_open(ends[0], ends[0], &events, &from);
    to.channel = channel_open(ends[1], ends[1], &events, &to);
    AUTO_BUF struct buf sent = {0};
    struct dice dice = {3};
    for (int i = 0; i < 300; i++) {
        AUTO_FREE char *line = xformat("%0*d", (int)dice_roll(&dice, i % 20 ? 99 : 300000), i);
        channel_send(from.channel, line);
        buf_format(&sent, "%s|", line);
    }
    channel_drain(from.channel, hang_up);
    loop_run(&to.over);
    buf_put(&sent, "end");
    cr_assert(text_same(to.heard.data, sent.data));
    buf_free(&to.heard);
}

Test(channel, a_peer_that_stops_reading_is_a_failure)
{
    signal(SIGPIPE, SIG_IGN);
    int in[2], out[2];
    cr_assert(file_pipe(in, NULL) && file_pipe(out, NULL));
    close(out[0]);
    struct end end = {0};
    end.channel = channel_open(in[0], out[1], &events, &end);
    channel_send(end.channel, "anyone?");
    loop_run(&end.over);
    expect_same(end.heard.data, "the other end stopped reading");
    buf_free(&end.heard);
}

static void *measure(const char *line, size_t length)
{
    return xformat("%zu", length);
}

static void hear_measure(void *context, void *result)
{
    AUTO_FREE char *length = result;
    hear(context, length, strlen(length));
}

Test(channel, a_long_line_keeps_its_place_while_it_is_parsed)
{
    static const struct channel_events parsing = {
        .ended = hear_end, .parse = measure, .parsed = hear_measure, .drop = free};
    FILE *file = tmpfile();
    cr_assert(file);
    fprintf(file, "a\n%*s\nbb\n%*s", 300000, "x", 400000, "y");
    int fd = dup(fileno(file));
    fclose(file);
    lseek(fd, 0, SEEK_SET);
    struct end end = {0};
    end.channel = channel_open(fd, fd, &parsing, &end);
    loop_run(&end.over);
    expect_same(end.heard.data, "1|300000|2|400000|end");
    buf_free(&end.heard);
}
