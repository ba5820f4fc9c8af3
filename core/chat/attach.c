#include "core/chat/attach.h"

#include <errno.h>
#include <sys/stat.h>

#include "core/base/base64.h"
#include "core/base/file.h"
#include "core/base/text.h"

char *attach_expand(const char *path)
{
    const char *home = getenv("HOME");
    return home && text_starts(path, "~/") ? xformat("%s%s", home, path + 1) : xstrdup(path);
}

static const char *image_type(const struct buf *bytes)
{
    static const struct {
        size_t at;
        const char *magic, *media;
    } types[] = {{0, "\x89PNG", "image/png"},
                 {0, "\xff\xd8\xff", "image/jpeg"},
                 {0, "GIF87a", "image/gif"},
                 {0, "GIF89a", "image/gif"},
                 {8, "WEBPVP8", "image/webp"}};
    for (size_t i = 0; i < COUNT(types); i++)
        if (bytes->length > types[i].at && text_starts(bytes->data + types[i].at, types[i].magic))
            return types[i].media;
    return NULL;
}

bool attach_check_text(struct buf *bytes, struct error *err)
{
    size_t valid = text_valid(buf_text(bytes), bytes->length);
    if (valid < bytes->length)
        return fail(err, "this is not UTF-8 text (see byte %zu); convert it with iconv", valid + 1);
    size_t mark = text_mark_length(buf_text(bytes));
    if (mark)
        buf_splice(bytes, 0, mark, "", 0);
    return true;
}

static bool read_attachment(const char *path, struct buf *bytes, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(err, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(err, "this is %s; name a file",
                    S_ISDIR(status.st_mode) ? "a folder" : "a device or a pipe");
    return file_read(path, ATTACH_IMAGE_LIMIT, bytes, err);
}

static bool check_file(struct buf *bytes, struct error *err)
{
    if (bytes->length > ATTACH_TEXT_LIMIT)
        return fail(err, "larger than the limit of %d MiB for text", ATTACH_TEXT_LIMIT >> 20);
    if (strlen(buf_text(bytes)) < bytes->length)
        return fail(err, "this is neither UTF-8 text nor a PNG, JPEG, GIF or WebP image; if it is "
                         "UTF-16, convert it with iconv");
    return attach_check_text(bytes, err);
}

bool attach_bytes(struct message *message, const char *name, struct buf *bytes, struct error *err)
{
    const char *media = image_type(bytes);
    if (!media && !check_file(bytes, err))
        return false;
    struct part *part = message_add(message, media ? PART_IMAGE : PART_FILE);
    xreplace(&part->name, name);
    xreplace(&part->media, media);
    if (media)
        base64_encode(&part->text, bytes->data, bytes->length);
    else
        buf_add(&part->text, bytes->data, bytes->length);
    return true;
}

bool attach_file(struct message *message, const char *file, const char *typed, struct error *err)
{
    AUTO_FREE char *expanded = attach_expand(file);
    AUTO_BUF struct buf bytes = {0};
    AUTO_BUF struct buf name = {0};
    text_adopt(&name, typed, strlen(typed));
    return (read_attachment(expanded, &bytes, err) &&
            attach_bytes(message, buf_text(&name), &bytes, err)) ||
           fail_in(err, "cannot attach %s", buf_text(&name));
}

bool attach_soon(struct message *message, const char *file, const char *typed, struct error *err)
{
    AUTO_FREE char *expanded = attach_expand(file);
    struct stat status;
    if (stat(expanded, &status) != 0 || status.st_size <= LIGHT_WEIGHT)
        return attach_file(message, file, typed, err);
    struct buf name = {0};
    text_adopt(&name, typed, strlen(typed));
    struct part *part = message_add(message, PART_FILE);
    part->name = buf_take(&name);
    part->unread = xstrdup(expanded);
    return true;
}

bool attach_has_unread(const struct message *message)
{
    VEC_EACH (part, message->parts)
        if (part->unread)
            return true;
    return false;
}

bool attach_read_rest(struct message *message, struct error *err)
{
    struct message *read = message_new(ROLE_USER);
    bool ok = true;
    VEC_EACH (part, message->parts) {
        if (!part->unread || !(ok = ok && attach_file(read, part->unread, part->name, err)))
            continue;
        struct part empty = *part;
        *part = VEC_LAST(read->parts);
        VEC_LAST(read->parts) = empty;
    }
    message_free(read);
    return ok;
}
