#include "core/chats/loaded.h"

#include "core/base/text.h"

/* One message must be laid out within a frame, and all of them freed within one. */
enum { LONGEST_TEXT = 64 << 10, MOST_BYTES = 64 << 20, MESSAGE_BYTES = 512 };

struct loaded *loaded_new(const struct chatlog *log, const char *query)
{
    struct loaded *loaded = xcalloc(1, sizeof *loaded);
    loaded->scan = scan_new(query);
    loaded->log = chatlog_copy(log);
    return loaded;
}

static void forget(struct loaded *loaded)
{
    VEC_EACH (message, loaded->messages) {
        free(message->tool);
        free(message->text);
    }
    VEC_FREE(loaded->messages);
    loaded->bytes = 0;
}

static char *cut_around(const char *text, size_t *at)
{
    size_t whole = strlen(text);
    size_t start = whole > LONGEST_TEXT ? text_fit(text, *at - MIN(*at, LONGEST_TEXT / 2)) : 0;
    size_t length = text_fit(text + start, LONGEST_TEXT);
    struct buf out = {0};
    if (start)
        buf_format(&out, "[%zu bytes left out]\n\n", start);
    *at = *at - start + out.length;
    buf_add(&out, text + start, length);
    if (start + length < whole)
        buf_format(&out, "\n\n[%zu bytes left out]", whole - start - length);
    return buf_take(&out);
}

static bool keep(void *context, const struct said *said)
{
    struct loaded *loaded = context;
    const struct search *search = &loaded->scan->search;
    if (loaded->bytes > MOST_BYTES) {
        loaded->partial = true;
        if (loaded->hits || !search->words.count)
            return false;
        forget(loaded);
    }
    struct loaded_message message = {said->kind, xstrdup(said->tool)};
    message.hit = scan_matches(search, said);
    message.hit_at = message.hit ? scan_locate(search, said->text) : 0;
    message.text = cut_around(said->text, &message.hit_at);
    loaded->hits += message.hit;
    loaded->bytes += strlen(message.text) + MESSAGE_BYTES;
    VEC_PUSH(loaded->messages, message);
    return true;
}

void loaded_read(struct loaded *loaded)
{
    struct chatlog_pass pass = {&loaded->log, loaded->scan->keys, &loaded->scan->cancelled, keep,
                                .context = loaded};
    chatlog_read(&pass, &loaded->err);
    loaded->skipped = pass.skipped;
}

void loaded_free(struct loaded *loaded)
{
    forget(loaded);
    chatlog_free(&loaded->log);
    scan_free(loaded->scan);
    free(loaded);
}
