#include "capabilities/notice.h"

#include "core/providers/secrets.h"

static void (*shower)(const char *text);

void notice(const char *format, ...)
{
    AUTO_BUF struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    secrets_scrub(&text);
    if (shower)
        shower(buf_text(&text));
}

void notice_with(void (*show)(const char *text))
{
    shower = show;
}
