#include "core/providers/intake.h"

#include "core/loop/worker.h"
#include "core/providers/secrets.h"

enum { HEAVY_BYTES = 512 << 10 };

/* What has come and not been read. */
struct arrivals {
    struct buf bytes;
    bool over, has_cause;
    struct problem cause;
};

struct intake {
    struct reading reading;
    struct message *reply;
    void (*fed)(void *context, bool over); /* NULL once it is freed */
    void *context;
    bool away; /* the worker has the reading, with a copy of the reply, and `taken` */
    struct arrivals waiting, taken;
    cJSON *keys;
    char *binding;
};

struct intake *intake_new(const struct dialect *dialect, struct message *reply,
                          void (*fed)(void *context, bool over), void *context)
{
    struct intake *intake = xcalloc(1, sizeof *intake);
    reading_start(&intake->reading, dialect, reply);
    intake->reply = reply;
    intake->fed = fed;
    intake->context = context;
    return intake;
}

struct reading *intake_reading(struct intake *intake)
{
    return &intake->reading;
}

void intake_bind(struct intake *intake, const char *binding)
{
    xreplace(&intake->binding, *binding ? binding : NULL);
    intake->reading.binding = intake->binding;
}

void intake_free(struct intake *intake)
{
    if (!intake)
        return;
    intake->fed = NULL;
    if (intake->away)
        return;
    reading_free(&intake->reading);
    buf_free(&intake->waiting.bytes);
    free(intake->binding);
    free(intake);
}

static void read_bytes(struct reading *reading, const char *bytes, size_t length,
                       const struct arrivals *end)
{
    if (length)
        reading_feed(reading, bytes, length);
    if (end->over)
        reading_end(reading, end->has_cause ? &end->cause : NULL);
}

static void read_away(void *context)
{
    struct intake *intake = context;
    struct reading *reading = &intake->reading;
    AUTO_BUF struct buf bytes = intake->taken.bytes;
    AUTO_JSON cJSON *keys = intake->keys;
    secrets_use(keys);
    struct message *shared = reading->reply;
    reading->reply = message_copy(shared);
    message_free(shared);
    read_bytes(reading, bytes.data, bytes.length, &intake->taken);
    message_tokens(reading->reply);
}

static void came_back(void *context);

static void send_away(struct intake *intake)
{
    intake->away = true;
    intake->taken = intake->waiting;
    intake->waiting = (struct arrivals){0};
    intake->keys = secrets_known();
    intake->reading.reply = message_share(intake->reply);
    worker_run(read_away, came_back, intake);
}

static bool is_heavy(const struct reading *reading)
{
    return !reading->closed &&
           reading->frames.line.length + reading->frames.data.length > HEAVY_BYTES;
}

static void take_reply(struct message *reply, struct message *copy)
{
    __typeof__(reply->parts) old = reply->parts;
    reply->parts = copy->parts;
    reply->usage = copy->usage;
    copy->parts = old;
}

static void came_back(void *context)
{
    struct intake *intake = context;
    struct reading *reading = &intake->reading;
    struct arrivals *waiting = &intake->waiting;
    intake->away = false;
    if (intake->fed)
        take_reply(intake->reply, reading->reply);
    message_free(reading->reply);
    reading->reply = intake->reply;
    if (!intake->fed) {
        intake_free(intake);
    } else if (!reading->closed &&
               (waiting->bytes.length > HEAVY_BYTES ||
                (is_heavy(reading) && (waiting->over || waiting->bytes.length)))) {
        send_away(intake);
    } else {
        read_bytes(reading, waiting->bytes.data, waiting->bytes.length, waiting);
        buf_free(&waiting->bytes);
        intake->fed(intake->context, waiting->over || intake->taken.over);
    }
}

void intake_feed(struct intake *intake, const char *bytes, size_t length)
{
    /* Until a line ends, its bytes are only gathered. */
    if (intake->away || (is_heavy(&intake->reading) &&
                         (memchr(bytes, '\n', length) || memchr(bytes, '\r', length)))) {
        buf_add(&intake->waiting.bytes, bytes, length);
        if (!intake->away)
            send_away(intake);
        return;
    }
    reading_feed(&intake->reading, bytes, length);
    intake->fed(intake->context, false);
}

void intake_end(struct intake *intake, const struct problem *cause)
{
    if (!intake->away && !is_heavy(&intake->reading)) {
        reading_end(&intake->reading, cause);
        intake->fed(intake->context, true);
        return;
    }
    intake->waiting.over = true;
    intake->waiting.has_cause = cause;
    if (cause)
        intake->waiting.cause = *cause;
    if (!intake->away)
        send_away(intake);
}
