#include "core/formats/export.h"

#include <unistd.h>

#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/formats/transcript.h"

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

static enum status render_conversation(const struct arguments *arguments, struct buf *text)
{
    bool as_json = text_same(arguments->as, "json");
    if (arguments->as && !as_json && !text_same(arguments->as, "markdown"))
        return output_error(STATUS_USAGE, "a conversation is written as markdown or json");
    char *end;
    int64_t id = strtoll(arguments->words[1], &end, 10);
    struct error err = {"name a conversation by its number, from `levi list conversations`"};
    struct conversation *conversation = *end ? NULL : conversation_open(id, &err);
    if (!conversation)
        return output_error(STATUS_FAILED, "%s", err.text);
    transcript_write(text, conversation, as_json);
    conversation_free(conversation);
    return STATUS_OK;
}

static enum status render_document(const struct arguments *arguments, struct buf *text)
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
    format->write(text, doc);
    return STATUS_OK;
}

enum status command_export(const struct arguments *arguments)
{
    AUTO_BUF struct buf text = {0};
    enum status status = command_names_conversations(arguments)
                             ? render_conversation(arguments, &text)
                             : render_document(arguments, &text);
    struct error err;
    if (status == STATUS_OK && !arguments->output)
        output_text(buf_text(&text));
    else if (status == STATUS_OK && !write_file(arguments, &text, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    return status;
}
