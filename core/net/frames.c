#include "core/net/frames.h"

#include "core/base/text.h"

static void dispatch(struct frames *frames)
{
    if (!text_blank(frames->data.data))
        frames->event(frames->context, buf_text(&frames->name), frames->data.data,
                      frames->data.length);
    buf_cut(&frames->data, 0);
    frames->depth = 0;
    frames->bare = false;
}

/* A JSON string cannot span lines, so each line starts outside one. */
static long depth_change(const char *at, const char *end)
{
    long change = 0;
    for (; at < end; at++) {
        if (*at != '"') {
            change += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            continue;
        }
        for (at++; at < end && *at != '"'; at++)
            at += *at == '\\' && at + 1 < end;
    }
    return change;
}

/* When the event is known to end here, its brackets need no counting. */
static void add_data(struct frames *frames, const char *at, const char *end, bool last)
{
    if (frames->data.length)
        buf_char(&frames->data, '\n');
    buf_add(&frames->data, at, (size_t)(end - at));
    if (last || (frames->depth += depth_change(at, end)) <= 0)
        dispatch(frames);
}

static const char *field_value(const char *line, const char *field)
{
    if (!text_starts(line, field))
        return NULL;
    line += strlen(field);
    return line + (*line == ' ');
}

static void name_event(struct frames *frames, const char *name)
{
    buf_cut(&frames->name, 0);
    buf_put(&frames->name, name);
}

static void read_line(struct frames *frames, bool blank_follows)
{
    const char *line = buf_text(&frames->line), *end = line + frames->line.length, *value;
    if (!frames->started)
        line += text_mark_length(line);
    frames->started = true;

    char first = line[strspn(line, " \t")];
    if (frames->bare || (!frames->data.length && (first == '{' || first == '['))) {
        frames->bare = true;
        add_data(frames, line, end, false);
    } else if (line == end) {
        dispatch(frames);
        name_event(frames, "");
    } else if ((value = field_value(line, "data:"))) {
        add_data(frames, value, end, blank_follows);
    } else if ((value = field_value(line, "event:"))) {
        name_event(frames, value);
    } else if ((value = field_value(line, "id:"))) {
        buf_cut(&frames->last_id, 0);
        buf_put(&frames->last_id, value);
    } else if ((value = field_value(line, "retry:"))) {
        frames->retry_ms = strtol(value, NULL, 10);
    } else if ((value = field_value(line, "error:"))) {
        /* The llama.cpp builds of 2025 report a failure in a field of this name. */
        name_event(frames, "error");
        add_data(frames, value, end, blank_follows);
    }
    buf_cut(&frames->line, 0);
}

/* In short stretches, so that a stream with one kind of line end is not searched for the other. */
static const char *line_end(const char *at, const char *end)
{
    for (size_t size; (size = MIN((size_t)(end - at), 512)); at += size) {
        const char *feed = memchr(at, '\n', size);
        const char *carriage = memchr(at, '\r', feed ? (size_t)(feed - at) : size);
        if (carriage || feed)
            return carriage ? carriage : feed;
    }
    return end;
}

bool frames_feed(struct frames *frames, const char *bytes, size_t length, struct error *err)
{
    for (const char *at = bytes, *end = bytes + length; at < end;) {
        at += frames->after_cr && *at == '\n';
        frames->after_cr = false;
        const char *stop = line_end(at, end);
        size_t size = (size_t)(stop - at);
        if (frames->data.length + frames->line.length + size > FRAME_LIMIT)
            return fail(err, "an event is larger than the limit of %d MiB", FRAME_LIMIT >> 20);
        buf_add(&frames->line, at, size);
        if (stop == end)
            break;
        frames->after_cr = *stop == '\r';
        read_line(frames, *stop == '\n' && stop + 1 < end && stop[1] == '\n');
        at = stop + 1;
    }
    return true;
}

void frames_end(struct frames *frames)
{
    if (frames->line.length)
        read_line(frames, false);
}

void frames_free(struct frames *frames)
{
    buf_free(&frames->last_id);
    buf_free(&frames->line);
    buf_free(&frames->name);
    buf_free(&frames->data);
}
