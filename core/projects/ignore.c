#include "core/projects/ignore.h"

#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/projects/glob.h"
#include "core/projects/tracked.h"

enum { LARGEST_FILE = 4 << 20, LARGEST_INDEX = 256 << 20 };
enum { AS_FILE = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY };

struct repository {
    struct repository *outer;
    size_t base, first_rule;
    int index; /* read when a rule first covers something, and -1 from then on */
    struct tracked tracked;
};

struct ignore_rule {
    char *pattern;
    size_t base; /* the bytes of a path that lead to the rule's folder */
    char last;   /* what a match must end in, or 0: this spares most names the matching */
    bool negated, anchored, folders_only;
};

/* As for git, a file that cannot be read has no rules. */
static bool read_and_close(int fd, size_t limit, struct buf *text)
{
    if (fd < 0)
        return false;
    struct stat facts;
    bool whole =
        fstat(fd, &facts) == 0 && S_ISREG(facts.st_mode) && file_read_fd(fd, limit, text, NULL);
    close(fd);
    return whole && text->length;
}

static size_t without_trailing_spaces(const char *line, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        if (line[i] == ' ')
            continue;
        i += line[i] == '\\' && i + 1 < length;
        kept = i + 1;
    }
    return kept;
}

static void add_rule(struct ignore *ignore, const char *line, size_t length, size_t base)
{
    length = without_trailing_spaces(line, length - (length && line[length - 1] == '\r'));
    if (!length || *line == '#')
        return;
    struct ignore_rule rule = {.base = base, .negated = *line == '!'};
    const char *end = line + length;
    line += rule.negated;
    rule.folders_only = end[-1] == '/';
    end -= rule.folders_only;
    rule.anchored = memchr(line, '/', (size_t)(end - line));
    line += rule.anchored && *line == '/';
    if (line == end)
        return;
    if (!strchr("*?]/", end[-1]))
        rule.last = end[-1];
    rule.pattern = xstrndup(line, (size_t)(end - line));
    VEC_PUSH(ignore->rules, rule);
}

static void add_file(struct ignore *ignore, int folder, const char *name, int flags, size_t base)
{
    AUTO_BUF struct buf text = {0};
    if (!read_and_close(openat(folder, name, AS_FILE | flags), LARGEST_FILE, &text))
        return;
    const char *line = text.data + text_mark_length(text.data);
    for (size_t length; line < text.data + text.length; line += length + 1) {
        length = strcspn(line, "\n");
        add_rule(ignore, line, length, base);
    }
}

/* Follows a file that holds a path after `label`, as a worktree's and a submodule's .git does. */
static void follow(int folder, struct buf *path, const char *name, const char *label)
{
    AUTO_FREE char *file = xformat("%s%s", buf_text(path), name);
    AUTO_BUF struct buf text = {0};
    if (!read_and_close(openat(folder, file, AS_FILE), LARGEST_FILE, &text) ||
        !text_starts(text.data, label)) {
        buf_put(path, *label ? ".git/" : "");
        return;
    }
    const char *target = text.data + strlen(label);
    if (*target == '/')
        buf_cut(path, 0);
    buf_format(path, "%.*s/", (int)strcspn(target, "\r\n"), target);
}

/* Without its quotes, a comment, or the blanks at its ends. */
static char *setting_value(const char *at)
{
    AUTO_BUF struct buf value = {0};
    for (bool quoted = false; *at && *at != '\n' && (quoted || !strchr("#;", *at)); at++) {
        quoted ^= *at == '"';
        if (*at == '"')
            continue;
        at += *at == '\\' && at[1];
        buf_char(&value, *at);
    }
    return text_trimmed(buf_text(&value));
}

static void read_excludes_setting(const char *config, char **path)
{
    static const char name[] = "excludesfile", section[] = "[core]";
    AUTO_BUF struct buf text = {0};
    if (!read_and_close(open(config, AS_FILE), LARGEST_FILE, &text))
        return;
    bool in_core = false;
    for (const char *at = text.data; *(at += strspn(at, " \t\r\n")); at += strcspn(at, "\n")) {
        in_core = *at == '[' ? strncasecmp(at, section, strlen(section)) == 0 : in_core;
        if (!in_core || strncasecmp(at, name, strlen(name)) != 0)
            continue;
        const char *sign = at + strlen(name) + strspn(at + strlen(name), " \t");
        if (*sign == '=') {
            free(*path);
            *path = setting_value(sign + 1);
        }
    }
}

/* Never by a repository's own config, with which an agent could probe any file for its lines. */
static char *personal_rules(void)
{
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    home = home ? home : "";
    AUTO_FREE char *folder = text_blank(config) ? xformat("%s/.config", home) : xstrdup(config);
    AUTO_FREE char *first = xformat("%s/git/config", folder);
    AUTO_FREE char *second = xformat("%s/.gitconfig", home);
    AUTO_FREE char *path = xformat("%s/git/ignore", folder);
    read_excludes_setting(first, &path);
    read_excludes_setting(second, &path);
    return text_starts(path, "~/") ? xformat("%s%s", home, path + 1) : xstrdup(path);
}

static void add_repository(struct ignore *ignore, int folder, size_t base)
{
    struct repository *repository = xmalloc(sizeof *repository);
    *repository = (struct repository){ignore->repository, base, ignore->rules.count};
    ignore->repository = repository;

    AUTO_FREE char *personal = personal_rules();
    add_file(ignore, AT_FDCWD, personal, 0, base);

    AUTO_BUF struct buf path = {0};
    follow(folder, &path, ".git", "gitdir: ");
    AUTO_FREE char *index = xformat("%sindex", path.data);
    repository->index = openat(folder, index, AS_FILE);
    follow(folder, &path, "commondir", "");
    buf_put(&path, "info/exclude");
    add_file(ignore, folder, path.data, 0, base);
}

struct ignore_mark ignore_enter(struct ignore *ignore, struct ignore_folder folder)
{
    struct ignore_mark mark = {ignore->rules.count, ignore->repository, ignore->in_ignored};
    ignore->in_ignored = folder.ignored != IGNORED_NOT && !folder.has_git;
    if (folder.has_git)
        add_repository(ignore, folder.fd, folder.length);
    add_file(ignore, folder.fd, ".gitignore", O_NOFOLLOW, folder.length);
    return mark;
}

void ignore_leave(struct ignore *ignore, struct ignore_mark mark)
{
    while (ignore->rules.count > mark.rules)
        free(ignore->rules.at[--ignore->rules.count].pattern);
    while (ignore->repository != mark.repository) {
        AUTO_FREE struct repository *left = ignore->repository;
        ignore->repository = left->outer;
        tracked_free(&left->tracked);
        if (left->index >= 0)
            close(left->index);
    }
    ignore->in_ignored = mark.in_ignored;
}

static bool rules_cover(const struct ignore *ignore, const char *path, const char *name,
                        bool is_folder)
{
    char last = name[strlen(name) - 1];
    size_t first = ignore->repository ? ignore->repository->first_rule : 0;
    for (size_t i = ignore->rules.count; i > first; i--) {
        const struct ignore_rule *rule = &ignore->rules.at[i - 1];
        if ((!rule->last || rule->last == last) && (is_folder || !rule->folders_only) &&
            glob_match_bytes(rule->pattern, rule->anchored ? path + rule->base : name))
            return !rule->negated;
    }
    return false;
}

static bool tracks(struct repository *repository, const char *path)
{
    AUTO_BUF struct buf bytes = {0};
    if (read_and_close(repository->index, LARGEST_INDEX, &bytes))
        tracked_parse(&repository->tracked, bytes.data, bytes.length);
    repository->index = -1;
    return tracked_has(&repository->tracked, path + repository->base);
}

enum ignored ignore_judge(struct ignore *ignore, const char *path, const char *name, bool is_folder)
{
    if (!ignore->in_ignored && !rules_cover(ignore, path, name, is_folder))
        return IGNORED_NOT;
    return ignore->repository && tracks(ignore->repository, path) ? IGNORED_BUT_TRACKED
                                                                  : IGNORED_WHOLLY;
}

void ignore_free(struct ignore *ignore)
{
    ignore_leave(ignore, (struct ignore_mark){0});
    VEC_FREE(ignore->rules);
}
