#include "core/formats/sources.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/formats/origins.h"
#include "core/formats/yaml.h"

/* Other people's code, and what a build leaves. */
#define SKIPPED                                                                                    \
    " .git .hg .svn .jj .cache .venv venv node_modules vendor third_party target __pycache__ "

struct finding {
    struct sources *sources;
    const struct format *format;
};

static void source_free(struct source *source)
{
    free(source->shown);
    free(source->path);
    cJSON_Delete(source->documents);
    cJSON_Delete(source->notes);
}

void sources_free(struct sources *sources)
{
    VEC_EACH (source, *sources)
        source_free(source);
    VEC_FREE(*sources);
}

/* Only the folder is resolved, so that a link such as CLAUDE.md keeps its own name. */
static struct source new_source(const char *path)
{
    struct buf shown = {0};
    bool piped = text_same(path, "-");
    text_adopt(&shown, piped ? "stdin" : path, strlen(piped ? "stdin" : path));
    return (struct source){buf_take(&shown), piped ? xstrdup("") : origin_absolute(path),
                           .documents = json_array(), .notes = json_array()};
}

static bool decode(const struct buf *bytes, struct buf *text, struct error *err)
{
    const char *start = buf_text(bytes);
    size_t valid = MIN(text_valid(start, bytes->length), strlen(start)), line = 1;
    for (size_t at = text_starts(start, "\xef\xbb\xbf") ? 3 : 0; at < valid;) {
        size_t length = MIN(strcspn(start + at, "\r"), valid - at);
        buf_add(text, start + at, length);
        at += length;
        if (at < valid && start[++at] != '\n')
            buf_char(text, '\n');
    }
    for (const char *at = buf_text(text); valid < bytes->length && (at = strchr(at, '\n')); at++)
        line++;
    bool wide = text_starts(start, "\xff\xfe") || text_starts(start, "\xfe\xff") ||
                (valid < 2 && !start[valid]);
    return valid == bytes->length ||
           fail(err, "%zu: this is not UTF-8 text%s; save the file as UTF-8", line,
                wide ? ", but seems to be UTF-16" : "");
}

static const struct format *by_magic(const struct buf *bytes)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->magic && text_starts(buf_text(bytes), (*format)->magic))
            return *format;
    return NULL;
}

/* The one format that fits best. `*best` says how well, even when several tie. */
static const struct format *recognise(const char *path, const char *text, enum fit *best,
                                      struct error *err)
{
    const struct format *found = NULL;
    AUTO_BUF struct buf rivals = {0};
    size_t count = 0;
    *best = FIT_NO;
    for (const struct format *const *format = formats; *format; format++) {
        enum fit fit = (*format)->read ? (*format)->fits(path, text) : FIT_NO;
        if (fit > *best) {
            buf_cut(&rivals, 0);
            *best = fit;
            count = 0;
            found = *format;
        }
        if (fit && fit == *best) {
            buf_join(&rivals, ", ", (*format)->name);
            count++;
        }
    }
    /* Ours wins a tie, so that a slip in one of our files gets a message about the slip. */
    if (count == 1 || (found && found->own))
        return found;
    if (count)
        error_set(err, " this could be any of %s; say which with --from", rivals.data);
    else
        error_set(
            err,
            " this is of no format that is known by its name or its text; say which with --from");
    return NULL;
}

/* False when a file in a folder turns out to be none of our business. */
static bool read_source(struct source *source, const struct format *wanted, enum fit least)
{
    AUTO_BUF struct buf bytes = {0};
    AUTO_BUF struct buf text = {0};
    struct error *err = &source->problem, encoding;
    if (!(*source->path ? file_read(source->path, YAML_LIMIT, &bytes, &encoding)
                        : file_read_fd(STDIN_FILENO, YAML_LIMIT, &bytes, &encoding))) {
        error_set(err, " %s", encoding.text);
        return true;
    }
    source->hash = text_hash(bytes.data, bytes.length);
    const struct format *binary = by_magic(&bytes);
    bool decoded = !binary && decode(&bytes, &text, &encoding);
    enum fit fit = FIT_PLACE;
    source->format = wanted   ? wanted
                     : binary ? binary
                              : recognise(source->path, buf_text(&text), &fit, err);
    if (fit < least && (decoded || !text_blank(text.data)))
        return false;
    struct intake intake = {source->path, &bytes, decoded ? buf_text(&text) : NULL,
                            source->documents, source->notes};
    if (!decoded && !(source->format && (source->format->own || source->format == binary)))
        error_set(err, "%s", binary ? " this is not a text file" : encoding.text);
    else if (source->format && source->format->read(&intake, err))
        *err->text = '\0';
    return true;
}

static void add_file(const struct finding *finding, const char *path, enum fit least)
{
    struct source source = new_source(path);
    if (read_source(&source, finding->format, least))
        VEC_PUSH(*finding->sources, source);
    else
        source_free(&source);
}

static bool is_in_place(const struct finding *finding, const char *path)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->read && (!finding->format || finding->format == *format) &&
            (*format)->fits(path, NULL) == FIT_PLACE)
            return true;
    return false;
}

/* A link, such as CLAUDE.md to AGENTS.md, would only repeat its target, or lead out of the tree. */
static void add_folder(const struct finding *finding, const char *path, const char *absolute,
                       bool loosely)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        AUTO_FREE struct dirent *entry = entries[i];
        AUTO_FREE char *inner = xformat("%s/%s", path, entry->d_name);
        AUTO_FREE char *whole = xformat("%s/%s", absolute, entry->d_name);
        AUTO_FREE char *spaced = xformat(" %s ", entry->d_name);
        struct stat status;
        if (strstr(" . .." SKIPPED, spaced) || lstat(inner, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && !loosely)
            add_folder(finding, inner, whole, false);
        else if (S_ISREG(status.st_mode) &&
                 (loosely ? *entry->d_name != '.' : is_in_place(finding, whole)))
            add_file(finding, inner, loosely ? FIT_PERHAPS : FIT_PLACE);
    }
    free(entries);
    if (count < 0)
        add_file(finding, path, FIT_NO); /* which fails in the same way, and says why */
}

void sources_add(struct sources *sources, const char *path, const struct format *format)
{
    struct finding finding = {sources, format};
    struct stat status;
    size_t before = sources->count;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        add_file(&finding, path, FIT_NO);
        return;
    }
    AUTO_FREE char *absolute = realpath(path, NULL);
    add_folder(&finding, path, absolute ? absolute : path, false);
    /* A plain folder of such files, rather than a repository with each in its place. */
    if (sources->count == before)
        add_folder(&finding, path, absolute ? absolute : path, true);
    if (sources->count == before) {
        VEC_PUSH(*sources, new_source(path));
        error_set(&VEC_LAST(*sources).problem,
                  " there are no files of a known format in this folder");
    }
}
