#include "cli/output.h"

#include <errno.h>
#include <poll.h>
#include <strings.h>
#include <termios.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/store/db.h"

static int failure;

static bool write_text(int fd, const char *text, size_t length)
{
    AUTO_BUF struct buf out = {0};
    if (fd == STDERR_FILENO || isatty(fd))
        text_harmless(&out, text, length);
    else
        text_release(&out, text, length);
    return file_write_fd(fd, out.data, out.length);
}

void output_bytes(const char *text, size_t length)
{
    if (!failure && !write_text(STDOUT_FILENO, text, length))
        failure = errno;
}

void output_styled(const struct buf *bytes)
{
    if (!failure && !file_write_fd(STDOUT_FILENO, bytes->data, bytes->length))
        failure = errno;
}

void output_text(const char *text)
{
    output_bytes(text, strlen(text));
}

void output_format(const char *format, ...)
{
    AUTO_BUF struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    output_bytes(text.data, text.length);
}

void output_json(const cJSON *json)
{
    AUTO_FREE char *text = json_pretty(json);
    output_format("%s\n", text);
}

bool output_open(void)
{
    return !failure;
}

const char *output_problem(void)
{
    return failure && failure != EPIPE ? strerror(failure) : NULL;
}

static bool aside_open;

void output_aside(const char *text)
{
    size_t length = strlen(text);
    write_text(STDERR_FILENO, text, length);
    aside_open = length ? text[length - 1] != '\n' : aside_open;
}

static void note(const char *prefix, const char *format, va_list args) PRINTF(2, 0);

static void note(const char *prefix, const char *format, va_list args)
{
    AUTO_BUF struct buf text = {0};
    buf_format(&text, "%s%s", aside_open ? "\n" : "", prefix);
    aside_open = false;
    buf_vformat(&text, format, args);
    buf_char(&text, '\n');
    write_text(STDERR_FILENO, text.data, text.length);
}

void output_note(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    note("", format, args);
    va_end(args);
}

enum status output_error(enum status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    note("levi: ", format, args);
    va_end(args);
    return status;
}

void output_store_trouble(void *unused)
{
    const char *trouble = db_trouble();
    if (trouble)
        output_note("levi: %s", trouble);
}

bool output_can_ask(void)
{
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

bool output_ask(const char *question, struct buf *reason)
{
    tcflush(STDIN_FILENO, TCIFLUSH);
    write_text(STDERR_FILENO, question, strlen(question));
    char line[4096];
    /* Unlike a read, this is not taken up again after a signal, which so counts as a no. */
    bool typed_in = poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, -1) > 0;
    ssize_t length = typed_in ? read(STDIN_FILENO, line, sizeof line) : 0;
    aside_open = !typed_in;
    AUTO_BUF struct buf typed = {0};
    text_adopt(&typed, line, (size_t)MAX(length, 0));
    AUTO_FREE char *answer = text_trimmed(buf_text(&typed));
    if (!strcasecmp(answer, "y") || !strcasecmp(answer, "yes"))
        return true;
    if (reason && strcasecmp(answer, "n") != 0 && strcasecmp(answer, "no") != 0)
        buf_put(reason, answer);
    return false;
}
