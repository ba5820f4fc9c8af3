#include "capabilities/coding/file_tools.h"
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/projects/plain.h"
#include "core/providers/secrets.h"

enum { READ_LIMIT = 64 << 20, PART_BYTES = 48 << 10, PART_LINES = 2000 };

struct reading {
    struct call *call; /* NULL once it has ended */
    struct target target;
    long first, limit;
    size_t skipped; /* bytes, before the column */
    cJSON *keys;

    /* From the worker. */
    bool ok, binary;
    struct error err;
    char *content;
    bool cut; /* within a line */
    long stamp, taken, lines;
    size_t size;
};

/* Whole lines: as many as fit, and at least one. */
static void take_part(struct reading *reading, const struct buf *file, struct buf *part)
{
    const char *at = buf_text(file), *end = at + file->length, *start = at, *stop = at;
    while (at < end) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        if (++reading->lines == reading->first)
            start = stop = at;
        bool next = reading->lines >= reading->first && stop == at;
        at = line_end ? line_end + 1 : end;
        if (next && reading->taken < reading->limit &&
            (!reading->taken || at - start <= PART_BYTES)) {
            stop = at;
            reading->taken++;
        }
    }
    plain_view(part, start, (size_t)(stop - start));
}

static void take_content(struct reading *reading, const struct buf *file)
{
    AUTO_BUF struct buf part = {0};
    take_part(reading, file, &part);
    /* Before it is cut, or a piece of a key would get through. */
    secrets_scrub_with(reading->keys, &part);
    reading->skipped = text_fit(buf_text(&part), reading->skipped);
    const char *text = buf_text(&part) + reading->skipped;
    /* Several lines outgrow a part only where bytes that are not UTF-8 have widened. */
    size_t length = reading->taken > 1 ? strlen(text) : text_fit(text, PART_BYTES);
    reading->content = xstrndup(text, length);
    reading->cut = text[length];
}

static void read_part(void *context)
{
    struct reading *reading = context;
    AUTO_BUF struct buf file = {0};
    reading->ok = place_read(&reading->target.place, READ_LIMIT, &file, &reading->err);
    reading->size = file.length;
    reading->binary = strlen(buf_text(&file)) < file.length;
    if (!reading->ok || reading->binary)
        return;
    reading->stamp = target_stamp(&file);
    take_content(reading, &file);
}

static bool answer_with_text(struct reading *reading, struct call *call, struct error *err)
{
    if (!reading->taken && reading->first > 1)
        return fail(err, "%s has only %ld line%s", reading->target.place.path, reading->lines,
                    plural((size_t)reading->lines));
    json_set_number(call->result, "lines", (double)reading->lines);
    json_set_text(call->result, "content", reading->content);
    long last = reading->first + reading->taken - 1;
    AUTO_BUF struct buf more = {0};
    if (reading->cut)
        buf_format(&more, "Line %ld is cut. Go on with offset %ld and column %zu.", last, last,
                   reading->skipped + strlen(reading->content) + 1);
    else if (last < reading->lines)
        buf_format(&more, "Lines %ld to %ld. Go on with offset %ld.", reading->first, last,
                   last + 1);
    /* Not as a message, which `levi call` would print in place of the content. */
    if (more.length)
        json_set_text(call->result, "more", more.data);
    target_note(&reading->target, call->caller, reading->stamp);
    return true;
}

static void answer(struct reading *reading, struct call *call)
{
    json_set_text(call->result, "path", reading->target.place.path);
    if (reading->ok && reading->binary) {
        json_set_bool(call->result, "binary", true);
        call_say(call, "This is a binary file of %zu bytes, and is not shown.", reading->size);
    } else if (reading->ok) {
        reading->ok = answer_with_text(reading, call, &reading->err);
    }
    call_finish(call, reading->ok ? NULL : reading->err.text);
}

static void reading_free(struct reading *reading)
{
    target_free(&reading->target);
    cJSON_Delete(reading->keys);
    free(reading->content);
    free(reading);
}

static void part_read(void *context)
{
    struct reading *reading = context;
    if (reading->call)
        answer(reading, reading->call);
    reading_free(reading);
}

static void abandon(void *context)
{
    ((struct reading *)context)->call = NULL;
}

static bool is_secret(const struct place *place)
{
    return place->secret && place->exists && S_ISREG(place->info.st_mode);
}

bool file_tools_weigh_read(struct call *call, struct error *err)
{
    AUTO_TARGET struct target target = {0};
    if (!target_find(&target, call, CONFINE_READ, err))
        return false;
    if (is_secret(&target.place))
        call->hold.guards |= GUARD_SECRETS;
    buf_put(&call->hold.summary, "read ");
    text_adopt(&call->hold.summary, target.place.path, strlen(target.place.path));
    return true;
}

bool file_tools_read(struct call *call, struct error *err)
{
    struct reading *reading = xmalloc(sizeof *reading);
    *reading = (struct reading){
        .call = call,
        .first = json_long(call->arguments, "offset", 1),
        .limit = json_long(call->arguments, "limit", PART_LINES),
        .skipped = (size_t)json_long(call->arguments, "column", 1) - 1,
        .keys = secrets_known(),
    };
    bool ok = target_find(&reading->target, call, CONFINE_READ, err) &&
              (!is_secret(&reading->target.place) || call->hold.guards & GUARD_SECRETS ||
               fail(err, "%s changed just now; try again", reading->target.place.path));
    if (!ok) {
        reading_free(reading);
        return false;
    }
    call_defer(call, abandon, reading);
    worker_run(read_part, part_read, reading);
    return true;
}
