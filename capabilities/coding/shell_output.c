#include "capabilities/coding/shell_output.h"

#include "core/base/text.h"
#include "core/chat/run.h"
#include "core/providers/secrets.h"

enum { HEAD = 4 << 10, TAIL = 12 << 10, PROGRESS = 2 << 10, LONGEST_CHARACTER = 4 };
/* Events have every byte until the budget is spent, and from then on a sample each second. */
enum { EVENT = 16 << 10, BUDGET = 256 << 10, SAMPLE = 1 << 10 };
enum { FIRST_MS = 30, BATCH_MS = 200, SAMPLE_MS = 1000 };

#define LEFT_OUT "\n[%zu bytes left out]\n"

static bool continues(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* At most the last `length` bytes, from the start of a character. */
static const char *ending(const struct buf *text, size_t length)
{
    const char *at = buf_text(text) + text->length - MIN(length, text->length);
    while (continues(*at))
        at++;
    return at;
}

static void add_event(struct shell_output *output, const char *text, size_t length)
{
    AUTO_FREE char *piece = xstrndup(text, length);
    cJSON *event = json_object();
    json_set_text(event, "text", piece);
    run_event(output->call->run, "output", event);
    output->spent += length;
}

static void record(struct shell_output *output, size_t sample)
{
    size_t waiting = output->total - output->recorded;
    const char *text =
        ending(&output->tail, output->spent < BUDGET ? waiting : MIN(waiting, sample));
    AUTO_BUF struct buf batch = {0};
    if (strlen(text) < waiting)
        buf_format(&batch, LEFT_OUT, waiting - strlen(text));
    buf_put(&batch, text);
    for (size_t at = 0, length; at < batch.length; at += length) {
        length = text_fit(batch.data + at, EVENT);
        add_event(output, batch.data + at, length);
    }
    output->recorded = output->total;
}

static void report(void *context)
{
    struct shell_output *output = context;
    record(output, SAMPLE);
    const char *latest = ending(&output->tail, PROGRESS);
    size_t length = strlen(latest);
    while (length && strchr(" \r\n", latest[length - 1]))
        length--;
    call_progress(output->call, "%.*s", (int)length, latest);
}

static void keep(struct shell_output *output, const char *text, size_t length)
{
    if (output->head.length == output->total)
        buf_add(&output->head, text, MIN(length, text_fit(text, HEAD - output->head.length)));
    buf_add(&output->tail, text, length);
    output->total += length;
    if (output->spent < BUDGET && output->total - output->recorded >= EVENT)
        record(output, SAMPLE);
    buf_splice(&output->tail, 0, (size_t)(ending(&output->tail, EVENT) - output->tail.data), "", 0);
}

/* How many of the last bytes may be a character that the next chunk completes. */
static size_t unfinished_character(const struct buf *bytes)
{
    for (size_t back = 1; back < LONGEST_CHARACTER && back <= bytes->length; back++) {
        const char *at = bytes->data + bytes->length - back;
        if (!continues(*at))
            return text_valid(at, back) ? 0 : back;
    }
    return 0;
}

static void digest(struct shell_output *output, bool last)
{
    struct buf *bytes = &output->undecoded, *text = &output->withheld;
    size_t whole = bytes->length - (last ? 0 : unfinished_character(bytes));
    text_adopt(text, buf_text(bytes), whole);
    buf_splice(bytes, 0, whole, "", 0);
    AUTO_BUF struct buf settled = {0};
    buf_add(&settled, buf_text(text), last ? text->length : secrets_settled(text));
    buf_splice(text, 0, settled.length, "", 0);
    secrets_scrub(&settled);
    keep(output, buf_text(&settled), settled.length);
}

void shell_output_add(struct shell_output *output, const char *bytes, size_t length)
{
    int64_t wait = !output->total ? FIRST_MS : output->spent < BUDGET ? BATCH_MS : SAMPLE_MS;
    buf_add(&output->undecoded, bytes, length);
    digest(output, false);
    if (!output->timer.armed)
        timer_start(&output->timer, wait, report, output);
}

char *shell_output_end(struct shell_output *output)
{
    timer_stop(&output->timer);
    digest(output, true);
    record(output, TAIL);
    size_t rest = output->total - output->head.length;
    const char *head = buf_text(&output->head), *tail = ending(&output->tail, MIN(rest, TAIL));
    return strlen(tail) == rest ? xformat("%s%s", head, tail)
                                : xformat("%s" LEFT_OUT "%s", head, rest - strlen(tail), tail);
}

void shell_output_free(struct shell_output *output)
{
    timer_stop(&output->timer);
    buf_free(&output->undecoded);
    buf_free(&output->withheld);
    buf_free(&output->head);
    buf_free(&output->tail);
}
