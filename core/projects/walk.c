#include "core/projects/walk.h"

#include <dirent.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/projects/ignore.h"

enum { BATCH_ENTRIES = 64, MOST_DEPTH = 128 };
enum { AS_FOLDER = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };

struct child {
    char *name;
    enum entry_kind kind;
};

struct level {
    DIR *folder;
    VEC(struct child) children;
    size_t next, length; /* of the walk's path, up to this folder's slash */
    struct ignore_mark mark;
};

struct walk {
    const struct walk_plan *plan;
    VEC(struct level) levels;
    struct ignore ignore;
    struct buf path;                  /* absolute, since rules may come from above the project */
    size_t root_length, start_length; /* of `path`, each with its slash */
    size_t unreadable;
};

bool walk_plan(struct walk_plan *plan, const char *folder, const char *path, const char *glob,
               struct error *err)
{
    if (!globs_parse(&plan->globs, glob, err))
        return fail_in(err, "glob");
    if (!confine_open(&plan->root, folder, err) ||
        !confine_find(&plan->root, path, CONFINE_READ, &plan->start, err))
        return false;
    AUTO_FREE char *folded = text_folded(plan->start.path);
    AUTO_FREE char *inside = xformat("%s/", folded);
    if (glob_match("**/.git/**", inside))
        return fail(err, "%s: .git is never listed or searched", plan->start.path);
    return plan->start.exists || fail(err, "%s: no such file or folder%s", plan->start.path,
                                      strpbrk(path, "*?{") ? "; wildcards belong in `glob`" : "");
}

void walk_plan_free(struct walk_plan *plan)
{
    globs_free(&plan->globs);
    place_free(&plan->start);
    confine_close(&plan->root);
}

void batch_clear(struct walk_batch *batch)
{
    if (batch->entries.count)
        close(batch->folder);
    VEC_EACH (entry, batch->entries)
        free(entry->path);
    VEC_FREE(batch->entries);
}

static bool is_dots(const char *name)
{
    return text_same(name, ".") || text_same(name, "..");
}

/* False for a pipe, a socket or a device. */
static bool kind_of(DIR *folder, const struct dirent *found, enum entry_kind *kind)
{
    struct stat info;
    int type = found->d_type;
    if (type == DT_UNKNOWN &&
        fstatat(dirfd(folder), found->d_name, &info, AT_SYMLINK_NOFOLLOW) == 0)
        type = (int)IFTODT(info.st_mode);
    *kind = type == DT_DIR ? ENTRY_FOLDER : type == DT_LNK ? ENTRY_LINK : ENTRY_FILE;
    return type == DT_DIR || type == DT_LNK || type == DT_REG;
}

static int compare_children(const void *left, const void *right)
{
    const struct child *a = left, *b = right;
    int order = (a->kind == ENTRY_FOLDER) - (b->kind == ENTRY_FOLDER);
    return order ? order : strcmp(a->name, b->name);
}

/* An empty folder is none, as for git. One stands in while a confined command runs. */
static bool is_git(int above, const char *path)
{
    int fd = openat(above, path, AS_FOLDER);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder) {
        if (fd >= 0)
            close(fd);
        return faccessat(above, path, F_OK, 0) == 0;
    }
    const struct dirent *found = readdir(folder);
    while (found && is_dots(found->d_name))
        found = readdir(folder);
    bool filled = found;
    closedir(folder);
    return filled;
}

/* Takes the descriptor, which may be -1. The walk's path names that folder. */
static void enter(struct walk *walk, int fd, enum ignored ignored)
{
    struct stat info;
    bool opened = fd >= 0 && fstat(fd, &info) == 0;
    bool fenced = opened && confine_is_fenced(&walk->plan->root, &info);
    DIR *folder = opened && !fenced && walk->levels.count < MOST_DEPTH ? fdopendir(fd) : NULL;
    if (!folder) {
        walk->unreadable += !fenced;
        if (fd >= 0)
            close(fd);
        return;
    }
    struct level level = {.folder = folder, .length = walk->path.length};
    bool has_git = false;
    for (struct dirent *found; !walk->plan->stop && (found = readdir(folder));) {
        const char *name = found->d_name;
        enum entry_kind kind;
        if (*name == '.' && strcasecmp(name, ".git") == 0)
            has_git = has_git || is_git(fd, name);
        else if (!is_dots(name) && kind_of(folder, found, &kind))
            VEC_PUSH(level.children, (struct child){xstrdup(name), kind});
    }
    VEC_SORT(level.children, compare_children);
    level.mark =
        ignore_enter(&walk->ignore, (struct ignore_folder){fd, level.length, has_git, ignored});
    VEC_PUSH(walk->levels, level);
}

static void leave(struct walk *walk)
{
    struct level *level = &walk->levels.at[--walk->levels.count];
    ignore_leave(&walk->ignore, level->mark);
    VEC_EACH (child, level->children)
        free(child->name);
    VEC_FREE(level->children);
    closedir(level->folder);
}

static bool holds_git(const char *path, size_t length)
{
    AUTO_FREE char *git = xformat("%.*s.git", (int)length, path);
    return is_git(AT_FDCWD, git);
}

/* Takes up the rules of each folder from the repository's root, or the project's, to the start. */
static void inherit_rules(struct walk *walk)
{
    const char *path = walk->path.data;
    size_t at = walk->root_length;
    while (at && (path[at - 1] != '/' || !holds_git(path, at)))
        at--;
    for (at = at ? at : walk->root_length; at < walk->path.length;) {
        AUTO_FREE char *above = xstrndup(path, at);
        int folder = open(above, AS_FOLDER);
        ignore_enter(&walk->ignore, (struct ignore_folder){folder, at, holds_git(path, at)});
        if (folder >= 0)
            close(folder);
        size_t end = at + strcspn(path + at, "/");
        AUTO_FREE char *below = xstrndup(path, end);
        /* Whoever names an ignored folder wants what is in it. */
        if (ignore_judge(&walk->ignore, below, below + at, true) != IGNORED_NOT)
            ignore_free(&walk->ignore);
        at = end + 1;
    }
}

/* A level that holds only the file that the plan names, and no rules. */
static void enter_one_file(struct walk *walk)
{
    const struct place *start = &walk->plan->start;
    buf_cut(&walk->path, walk->path.length - strlen(start->rest));
    struct level level = {.length = walk->path.length};
    int fd = openat(start->parent, ".", AS_FOLDER);
    if (fd < 0 || !(level.folder = fdopendir(fd))) {
        walk->unreadable++;
        if (fd >= 0)
            close(fd);
        return;
    }
    VEC_PUSH(level.children, (struct child){xstrdup(start->rest), ENTRY_FILE});
    VEC_PUSH(walk->levels, level);
}

struct walk *walk_open(const struct walk_plan *plan)
{
    struct walk *walk = xcalloc(1, sizeof *walk);
    walk->plan = plan;
    buf_format(&walk->path, "%s/", text_same(plan->root.folder, "/") ? "" : plan->root.folder);
    walk->root_length = walk->path.length;
    buf_put(&walk->path, plan->start.path);
    if (S_ISDIR(plan->start.info.st_mode)) {
        buf_put(&walk->path, *plan->start.path ? "/" : "");
        inherit_rules(walk);
        enter(walk, place_open(&plan->start, NULL), IGNORED_NOT);
    } else {
        enter_one_file(walk);
    }
    walk->start_length = walk->path.length;
    return walk;
}

static void visit(struct walk *walk, struct level *level, struct child child,
                  struct walk_batch *batch)
{
    buf_cut(&walk->path, level->length);
    buf_put(&walk->path, child.name);
    bool is_folder = child.kind == ENTRY_FOLDER;
    enum ignored ignored =
        ignore_judge(&walk->ignore, walk->path.data, walk->path.data + level->length, is_folder);
    if (ignored == IGNORED_WHOLLY)
        return;
    if (is_folder && walk->levels.count != walk->plan->depth) {
        buf_char(&walk->path, '/');
        enter(walk, openat(dirfd(level->folder), child.name, AS_FOLDER), ignored);
        return;
    }
    const char *relative = walk->path.data + walk->root_length;
    if (!globs_choose(&walk->plan->globs, relative, walk->start_length - walk->root_length))
        return;
    /* A copy, since the batch may still be in use when the walk has left the folder. */
    if (!batch->entries.count)
        batch->folder = fcntl(dirfd(level->folder), F_DUPFD_CLOEXEC, 0);
    char *path = xstrdup(relative);
    VEC_PUSH(batch->entries,
             (struct walk_entry){path, path + (level->length - walk->root_length), child.kind});
}

bool walk_next(struct walk *walk, struct walk_batch *batch)
{
    while (walk->levels.count && !walk->plan->stop) {
        struct level *level = &VEC_LAST(walk->levels);
        bool ended = level->next == level->children.count;
        bool moves_on = ended || level->children.at[level->next].kind == ENTRY_FOLDER;
        if (batch->entries.count >= (moves_on ? 1 : BATCH_ENTRIES))
            break;
        if (ended)
            leave(walk);
        else
            visit(walk, level, level->children.at[level->next++], batch);
    }
    return batch->entries.count;
}

size_t walk_take_unreadable(struct walk *walk)
{
    size_t count = walk->unreadable;
    walk->unreadable = 0;
    return count;
}

void walk_close(struct walk *walk)
{
    if (!walk)
        return;
    while (walk->levels.count)
        leave(walk);
    VEC_FREE(walk->levels);
    ignore_free(&walk->ignore);
    buf_free(&walk->path);
    free(walk);
}
