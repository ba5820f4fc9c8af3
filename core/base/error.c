#include "core/base/error.h"

#include "core/base/buf.h"
#include "core/base/text.h"

static void keep(struct error *err, struct buf *message)
{
    static const char more[] = "...";
    if (message->length >= sizeof err->text) {
        buf_cut(message, text_fit(message->data, sizeof err->text - sizeof more));
        buf_put(message, more);
    }
    memcpy(err->text, buf_text(message), message->length + 1);
}

void error_set(struct error *err, const char *format, ...)
{
    if (!err)
        return;
    AUTO_BUF struct buf message = {0};
    BUF_ARGUMENTS(&message, format);
    keep(err, &message);
}

void error_prefix(struct error *err, const char *format, ...)
{
    if (!err)
        return;
    AUTO_BUF struct buf message = {0};
    BUF_ARGUMENTS(&message, format);
    buf_format(&message, ": %s", err->text);
    keep(err, &message);
}
