/* A project's AGENTS.md. */
#include <errno.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/net/media.h"
#include "core/projects/confine.h"
#include "core/projects/project.h"
#include "core/providers/secrets.h"

/* Enough for the limit in UTF-16, and for one character more. */
enum { MOST_BYTES = 2 * PROJECT_INSTRUCTIONS_LIMIT + 4 };

/* A missing file gives no bytes. */
static bool read_start(const char *folder, struct buf *bytes, struct error *err)
{
    AUTO_CONFINE struct confine root = {0};
    AUTO_PLACE struct place place = {0};
    if (!confine_open(&root, folder, err) ||
        !confine_find(&root, PROJECT_INSTRUCTIONS, CONFINE_READ, &place, err))
        return false;
    if (!place.exists)
        return true;
    if (place.secret)
        return fail(err, "it links to %s, which is likely a secret", place.path);
    int fd = place_open(&place, err);
    if (fd < 0)
        return false;
    AUTO_FREE char *start = xmalloc(MOST_BYTES);
    ssize_t length = read(fd, start, MOST_BYTES);
    bool ok = length >= 0 || fail(err, "%s", strerror(errno));
    close(fd);
    buf_add(bytes, start, (size_t)MAX(length, 0));
    return ok;
}

static bool decode(struct buf *bytes, struct buf *text, struct error *err)
{
    /* Half a character at the end would make UTF-8 pass for a legacy encoding. */
    size_t valid = text_valid(buf_text(bytes), bytes->length);
    if (bytes->length == MOST_BYTES && valid > MOST_BYTES - 4)
        buf_cut(bytes, valid);
    AUTO_BUF struct buf decoded = {0};
    if (!media_text(&decoded, NULL, buf_text(bytes), bytes->length))
        return fail(err, "it is not text");
    for (const char *at = buf_text(&decoded); *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            buf_char(text, (char)(*at == '\r' ? '\n' : *at));
    secrets_scrub(text);
    return true;
}

/* At the end of a line, if there is one. Gives the number of the first line that is not whole. */
static size_t cut(struct buf *text)
{
    size_t end = text_fit(text->data, PROJECT_INSTRUCTIONS_LIMIT), line = 1;
    for (size_t at = 0, limit = end; at < limit; at++) {
        if (text->data[at] == '\n') {
            end = at + 1;
            line++;
        }
    }
    buf_cut(text, end);
    return line;
}

struct instructions project_instructions(struct view view)
{
    struct instructions out = {0};
    struct error err;
    AUTO_BUF struct buf bytes = {0};
    AUTO_FREE char *folder = project_folder(view, NULL);
    if (!folder)
        return out;
    bool ok = read_start(folder, &bytes, &err), more = bytes.length == MOST_BYTES;
    if (!ok || !decode(&bytes, &out.text, &err))
        out.problem = xformat(PROJECT_INSTRUCTIONS " is left out: %s.", err.text);
    else if (more || out.text.length > PROJECT_INSTRUCTIONS_LIMIT)
        out.problem =
            xformat(PROJECT_INSTRUCTIONS " is over %d KiB, so from line %zu on it is left "
                                         "out; read_file can read the rest.",
                    PROJECT_INSTRUCTIONS_LIMIT >> 10, cut(&out.text));
    return out;
}

void instructions_free(struct instructions *instructions)
{
    buf_free(&instructions->text);
    free(instructions->problem);
}
