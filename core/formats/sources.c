#include "core/formats/sources.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/base/index.h"
#include "core/base/text.h"
#include "core/formats/origins.h"
#include "core/formats/skill_folder.h"
#include "core/formats/yaml.h"

/* Other people's code, and what a build leaves. */
#define SKIPPED                                                                                    \
    " .git .hg .svn .jj .cache .venv venv node_modules vendor third_party target __pycache__ "

/* How much a file must show before it counts as one to import. */
enum claim {
    CLAIM_NAMED,   /* the user named it */
    CLAIM_LOOSE,   /* in a folder that is no repository: it need only be possible */
    CLAIM_PLACED,  /* its path is right for a format */
    CLAIM_NEAR,    /* at the top of the folder: its text must have the marks */
    CLAIM_FAR,     /* lower down: it must also be readable, as just one format */
    CLAIM_BUNDLED, /* inside a skill, where only another skill counts */
};

struct finding {
    struct sources *sources;
    const struct format *format;
    const char *root;  /* the folder, resolved */
    cJSON *links;      /* paths that wait until their targets have had their turn */
    size_t first;      /* where this folder's sources start */
    size_t sure;       /* and where they ended before the doubtful files were tried */
    struct index read; /* the resolved paths of this folder's sources */
};

static void source_free(struct source *source)
{
    free(source->shown);
    free(source->path);
    cJSON_Delete(source->documents);
    cJSON_Delete(source->notes);
    cJSON_Delete(source->notes_by_name);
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
    const char *name = piped ? "stdin" : path + (text_starts(path, "./") && path[2] ? 2 : 0);
    text_adopt(&shown, name, strlen(name));
    return (struct source){buf_take(&shown), piped ? xstrdup("") : origin_absolute(path),
                           .documents = json_array(), .notes = json_array(),
                           .notes_by_name = json_object()};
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
        enum fit fit = format_fit(*format, path, text);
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
    if (text_blank(text))
        error_set(err, " this file is empty");
    else if (count)
        error_set(err, " this could be any of %s; say which with --from", rivals.data);
    else
        error_set(
            err,
            " this is of no format that is known by its name or its text; say which with --from");
    return NULL;
}

static bool fits_enough(const struct source *source, const char *text, enum fit fit,
                        enum claim claim)
{
    /* Documentation can quote a format's marks, but seldom has its front matter or its name. */
    if (claim == CLAIM_FAR && format_has_suffix(source->path, ".md") && !text_starts(text, "---"))
        return source->format && format_fit(source->format, source->path, "") >= FIT_CONTENT;
    /* Plenty of other files, such as composer.json, have a `type` that is one of ours. */
    if (claim >= CLAIM_PLACED && source->format && source->format->own)
        return fit == FIT_PLACE;
    return claim == CLAIM_NAMED || fit >= (claim == CLAIM_LOOSE ? FIT_PERHAPS : FIT_CONTENT);
}

/* What is stored must be something that `levi export` can give back. */
static bool read_documents(const struct format *format, struct intake *intake, struct error *err)
{
    if (!format->read(intake, err))
        return false;
    JSON_EACH (body, format->own ? NULL : intake->documents)
        if (!yaml_holds(body, err))
            return fail_in(err, "1");
    return true;
}

static bool fits_as_yaml(const cJSON *body, struct error *err)
{
    AUTO_BUF struct buf yaml = {0};
    if (!yaml_holds(body, err))
        return false;
    yaml_write(&yaml, body);
    return yaml.length <= YAML_LIMIT ||
           fail(err, "as YAML it would be larger than the limit of %d MiB", YAML_LIMIT >> 20);
}

/* By way of its folder, which keeps every read inside that. */
static void read_skill(struct source *source, enum claim claim)
{
    AUTO_FREE char *folder =
        xformat("%.*s.", (int)(strlen(source->path) - strlen(SKILL_FILE)), source->path);
    struct error err;
    cJSON *skill = skill_folder_read(folder, SKILL_WHOLE, source->notes, &err);
    source->format = &skill_format;
    source->placed = claim == CLAIM_PLACED;
    if (!skill || !fits_as_yaml(json_push(source->documents, skill), &err)) {
        bool its_own = text_starts(err.text, SKILL_FILE ":");
        error_set(&source->problem, "%s%s", its_own ? "" : " ",
                  err.text + (its_own ? strlen(SKILL_FILE ":") : 0));
        return;
    }
    AUTO_BUF struct buf bytes = {0};
    file_read(source->path, SKILL_TEXT_LIMIT, &bytes, NULL);
    source->hash = text_hash(bytes.data, bytes.length);
    size_t count = json_count(json_get(skill, "files"));
    if (count && claim == CLAIM_NAMED)
        format_note(source->notes, "it takes in the %zu other file%s of its folder", count,
                    plural(count));
}

/* False when a file in a folder turns out to be none of our business. */
static bool read_source(struct source *source, const struct format *wanted, enum claim claim)
{
    if ((!wanted || wanted == &skill_format) && format_fit(&skill_format, source->path, NULL)) {
        read_skill(source, claim);
        return true;
    }
    AUTO_BUF struct buf bytes = {0};
    AUTO_BUF struct buf text = {0};
    struct error *err = &source->problem, encoding;
    if (!(*source->path ? file_read(source->path, YAML_LIMIT, &bytes, &encoding)
                        : file_read_fd(STDIN_FILENO, YAML_LIMIT, &bytes, &encoding))) {
        error_set(err, " %s", encoding.text);
        return claim <= CLAIM_PLACED;
    }
    source->hash = text_hash(bytes.data, bytes.length);
    const struct format *binary = format_by_magic(&bytes);
    bool decoded = !binary && format_decode(&bytes, &text, &encoding);
    enum fit fit = FIT_PLACE;
    source->format = wanted   ? wanted
                     : binary ? binary
                              : recognise(source->path, buf_text(&text), &fit, err);
    if (wanted && !binary && claim >= CLAIM_PLACED)
        fit = format_fit(wanted, source->path, buf_text(&text));
    source->placed = fit == FIT_PLACE && claim == CLAIM_PLACED;
    if (!fits_enough(source, buf_text(&text), fit, claim))
        return false;
    struct intake intake = {source->format,
                            source->path,
                            &bytes,
                            decoded ? buf_text(&text) : NULL,
                            source->documents,
                            source->notes,
                            source->notes_by_name};
    if (binary && source->format != binary)
        error_set(err, " this is not a text file");
    else if (!binary && !decoded && !(source->format && source->format->own && fit > FIT_PERHAPS))
        error_set(err, "%s", encoding.text);
    else if (source->format && read_documents(source->format, &intake, err))
        *err->text = '\0';
    /* Most pictures are only pictures. */
    return !*err->text || claim < (binary ? CLAIM_LOOSE : CLAIM_FAR);
}

static void add_file(struct finding *finding, const char *path, enum claim claim)
{
    struct source source = new_source(path);
    if (index_find(&finding->read, source.path) >= 0 ||
        !read_source(&source, finding->format, claim)) {
        source_free(&source);
        return;
    }
    index_add(&finding->read, source.path, 0);
    VEC_PUSH(*finding->sources, source);
}

static void add_problem(const struct finding *finding, const char *path, const char *problem)
{
    VEC_PUSH(*finding->sources, new_source(path));
    error_set(&VEC_LAST(*finding->sources).problem, " %s", problem);
}

static bool is_in_place(const struct finding *finding, const char *path)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((!finding->format || finding->format == *format) &&
            format_fit(*format, path, NULL) == FIT_PLACE)
            return true;
    return false;
}

/* Among good .md files, a doubtful one is more likely broken than unrelated. */
static bool has_sure_sibling(const struct finding *finding, const char *name)
{
    const char *suffix = strrchr(name, '.');
    for (size_t i = finding->first; suffix && i < finding->sure; i++)
        if (format_has_suffix(finding->sources->at[i].path, suffix))
            return true;
    return false;
}

/* Whether a file that is in no format's place could still be in one of the formats. */
static bool may_be_stray(const struct finding *finding, const char *name, enum claim claim)
{
    static const char *const paperwork[] = {".",         "README",       "LICENSE", "LICENCE",
                                            "CHANGELOG", "CONTRIBUTING", SKILL_FILE};
    for (size_t i = 0; i < COUNT(paperwork); i++)
        if (text_starts(name, paperwork[i]))
            return false;
    if (claim == CLAIM_LOOSE)
        return finding->sure == finding->first || has_sure_sibling(finding, name);
    return format_has_suffix(name, ".md") || format_has_suffix(name, ".json") ||
           format_has_suffix(name, ".png");
}

/* The folder's SKILL.md, if it has one. The caller owns it. */
static char *skill_in(const char *folder)
{
    char *path = xformat("%s%s" SKILL_FILE, folder, format_has_suffix(folder, "/") ? "" : "/");
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISDIR(status.st_mode))
        return path;
    free(path);
    return NULL;
}

static bool wants_skills(const struct finding *finding)
{
    return !finding->format || finding->format == &skill_format;
}

/* For what is in a folder, and is not a folder itself. */
static void add_leaf(struct finding *finding, const char *path, const char *absolute, mode_t mode,
                     enum claim strays)
{
    AUTO_FREE char *linked = S_ISLNK(mode) && wants_skills(finding) ? skill_in(path) : NULL;
    bool placed = strays != CLAIM_LOOSE && is_in_place(finding, absolute);
    if (S_ISLNK(mode) && (placed || linked))
        json_push(finding->links, json_string(linked ? linked : path));
    else if (S_ISREG(mode) && (placed || (strays != CLAIM_PLACED &&
                                          may_be_stray(finding, filepath_name(path), strays))))
        add_file(finding, path, placed ? CLAIM_PLACED : strays);
}

/* In another program's own folder, such as .github, only the place counts. */
static enum claim claim_below(const char *folder, enum claim strays)
{
    return strays == CLAIM_BUNDLED                    ? strays
           : *folder == '.' || strays == CLAIM_PLACED ? CLAIM_PLACED
                                                      : CLAIM_FAR;
}

/* `strays` is the claim of files out of place here; CLAIM_PLACED passes over them. */
static void add_folder(struct finding *finding, const char *path, const char *absolute,
                       enum claim strays)
{
    AUTO_FREE char *skill = skill_in(path);
    if (skill && strays == CLAIM_LOOSE)
        return;
    if (skill && wants_skills(finding))
        add_file(finding, skill, CLAIM_PLACED);
    strays = skill ? CLAIM_BUNDLED : strays;
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        AUTO_FREE struct dirent *entry = entries[i];
        const char *name = entry->d_name;
        AUTO_FREE char *inner =
            xformat("%s%s%s", path, format_has_suffix(path, "/") ? "" : "/", name);
        AUTO_FREE char *whole = xformat("%s/%s", absolute, name);
        struct stat status;
        if (format_among(" . .." SKIPPED, name) || lstat(inner, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && strays != CLAIM_LOOSE)
            add_folder(finding, inner, whole, claim_below(name, strays));
        else if (strays != CLAIM_BUNDLED)
            add_leaf(finding, inner, whole, status.st_mode, strays);
    }
    free(entries);
    if (count < 0 && strays != CLAIM_LOOSE)
        add_problem(finding, path, strerror(errno));
}

/* CLAUDE.md often only repeats AGENTS.md. A stranger's link could lead to a secret. */
static void add_link(struct finding *finding, const char *path)
{
    AUTO_FREE char *real = realpath(path, NULL);
    AUTO_FREE char *inside = xformat("%s/", finding->root);
    struct stat status;
    if (!real || index_find(&finding->read, real) >= 0 || stat(real, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return;
    if (text_starts(real, inside))
        add_file(finding, path, CLAIM_PLACED);
    else
        add_problem(finding, path, "this link leads out of the folder; name it to import it");
}

/* A plain folder of such files, rather than a repository with each in its place. */
static bool is_plain(const struct finding *finding)
{
    for (size_t i = finding->first; i < finding->sources->count; i++) {
        const struct source *source = &finding->sources->at[i];
        if (filepath_name(source->path) > source->path + strlen(finding->root) + 1 ||
            (!(source->format && source->format->own) && source->placed))
            return false;
    }
    AUTO_FREE char *git = xformat("%s/.git", finding->root);
    return finding->format || access(git, F_OK) != 0;
}

void sources_add(struct sources *sources, const char *path, const struct format *format)
{
    AUTO_FREE char *root = text_same(path, "-") ? NULL : realpath(path, NULL);
    AUTO_JSON cJSON *links = json_array();
    struct finding finding = {sources, format, root, links, sources->count};
    struct stat status;
    bool folder = root && stat(root, &status) == 0 && S_ISDIR(status.st_mode);
    if (folder)
        add_folder(&finding, path, root, CLAIM_NEAR);
    else
        add_file(&finding, path, CLAIM_NAMED);
    JSON_EACH (link, links)
        add_link(&finding, link->valuestring);
    finding.sure = sources->count;
    if (folder && is_plain(&finding))
        add_folder(&finding, path, root, CLAIM_LOOSE);
    if (sources->count == finding.first)
        add_problem(&finding, path,
                    "there are no files of a known format in this folder, such as AGENTS.md, "
                    ".claude/agents/*.md, SKILL.md or .mcp.json");
    index_free(&finding.read);
}
