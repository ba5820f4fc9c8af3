#include "core/chats/chatlog.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/chats/record.h"

enum { CHUNK = 32 << 10, LONGEST_RECORD = 16 << 20, LINE_BYTES = 240 };

const char *const said_kinds[] = {"user", "assistant", "thought", "call", "result", "context"};

struct chatlog chatlog_copy(const struct chatlog *log)
{
    struct chatlog copy = *log;
    char **texts[] = {&copy.path, &copy.id, &copy.title, &copy.folder, &copy.excerpt};
    for (size_t i = 0; i < COUNT(texts); i++)
        *texts[i] = *texts[i] ? xstrdup(*texts[i]) : NULL;
    return copy;
}

void chatlog_free(struct chatlog *log)
{
    free(log->path);
    free(log->id);
    free(log->title);
    free(log->folder);
    free(log->excerpt);
    *log = (struct chatlog){0};
}

char *chatlog_line(const char *text)
{
    static const char spaces[] = " \t\r\n";
    text += strspn(text, spaces);
    AUTO_FREE char *start = xstrndup(text, text_fit(text, LINE_BYTES));
    struct buf line = {0};
    char *rest = NULL;
    for (char *word = strtok_r(start, spaces, &rest); word; word = strtok_r(NULL, spaces, &rest))
        buf_join(&line, " ", word);
    return buf_take(&line);
}

void chatlog_take(struct chatlog_pass *pass, const char *line, size_t length)
{
    if (strspn(line, " \t\r") == length ||
        (pass->wants && !pass->wants(pass->context, line, length)))
        return;
    AUTO_JSON cJSON *record = record_parse(line, length);
    pass->skipped += !cJSON_IsObject(record) || !pass->log->format->take(pass, record);
}

struct splitter {
    struct chatlog_pass *pass;
    struct buf line;
    bool dropping; /* the rest of this line */
};

static void split(struct splitter *splitter, const char *at, const char *end)
{
    while (at < end && !splitter->pass->ended) {
        const char *stop = memchr(at, '\n', (size_t)(end - at));
        if (!splitter->dropping)
            buf_add(&splitter->line, at, (size_t)((stop ? stop : end) - at));
        if (splitter->line.length > LONGEST_RECORD) {
            buf_cut(&splitter->line, 0);
            splitter->dropping = true;
            splitter->pass->skipped++;
        }
        if (!stop)
            return;
        chatlog_take(splitter->pass, buf_text(&splitter->line), splitter->line.length);
        buf_cut(&splitter->line, 0);
        splitter->dropping = false;
        at = stop + 1;
    }
}

/* Reads no further than the size that the file had, however quickly its writer adds to it. */
static bool read_lines(struct chatlog_pass *pass, int fd, int64_t size, struct error *err)
{
    struct splitter splitter = {pass, .dropping = pass->from > 0};
    int64_t at = pass->from, end = pass->most ? MIN(size, at + pass->most) : size;
    char chunk[CHUNK];
    ssize_t got = 1;
    while (at < end && !pass->ended && !(pass->cancelled && *pass->cancelled) &&
           (got = pread(fd, chunk, sizeof chunk, (off_t)at)) > 0) {
        split(&splitter, chunk, chunk + got);
        at += got;
    }
    bool worked = got >= 0 || fail(err, "%s", strerror(errno));
    if (at >= size && !pass->ended)
        chatlog_take(pass, buf_text(&splitter.line), splitter.line.length);
    buf_free(&splitter.line);
    return worked;
}

bool chatlog_read(struct chatlog_pass *pass, struct error *err)
{
    /* Without O_NONBLOCK, a FIFO that has taken the file's place would never open. */
    int fd = open(pass->log->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return fail(err, "%s", strerror(errno));
    struct stat facts;
    bool worked = fstat(fd, &facts) == 0 && S_ISREG(facts.st_mode)
                      ? read_lines(pass, fd, facts.st_size, err)
                      : fail(err, "not a regular file");
    close(fd);
    return worked;
}
