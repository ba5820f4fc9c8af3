#include "core/formats/export.h"

#include <unistd.h>

#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/text.h"

static bool write_file(const struct arguments *arguments, const struct buf *text, struct error *err)
{
    AUTO_BUF struct buf bytes = {0};
    AUTO_BUF struct buf old = {0};
    text_release(&bytes, buf_text(text), text->length);
    if (!arguments->force && access(arguments->output, F_OK) == 0) {
        bool same = file_read(arguments->output, bytes.length, &old, NULL) &&
                    old.length == bytes.length && !memcmp(buf_text(&old), bytes.data, old.length);
        return same ||
               fail(err, "%s exists and differs; use --force to overwrite it", arguments->output);
    }
    return file_replace(arguments->output, bytes.data, bytes.length, err);
}

enum status command_export(const struct arguments *arguments)
{
    enum status status;
    struct doc *doc = command_document(arguments, &status);
    if (!doc)
        return status;
    struct error err;
    const struct format *format =
        export_find(arguments->as ? arguments->as : "yaml", doc->type, &err);
    if (!format)
        return output_error(STATUS_USAGE, "%s", err.text);
    AUTO_BUF struct buf text = {0};
    format->write(&text, doc);
    if (!arguments->output)
        output_text(buf_text(&text));
    else if (!write_file(arguments, &text, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    return STATUS_OK;
}
