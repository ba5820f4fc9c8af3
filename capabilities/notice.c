#include "capabilities/notice.h"

#include "core/providers/secrets.h"

static void (*shower)(const char *text);

void notice(const char *format, ...)
{
    AUTO_BUF struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vformat(&text, format, args);
    va_end(args);
    secrets_scrub(&text);
    if (shower)
        shower(buf_text(&text));
}

void notice_with(void (*show)(const char *text))
{
    shower = show;
}
