#include "capabilities/automation/triggers/survey.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

#include "core/base/text.h"
#include "core/loop/loop.h"
#include "core/projects/glob.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

struct walk {
    struct survey_order order;
    struct survey survey;
    struct stat shunned;
    size_t entries;
};

bool survey_ignores(const char *name)
{
    static const char *const patterns[] = {".", "..", ".git", "*~", ".*.sw?", ".#*", "#*#", "4913"};
    for (size_t i = 0; i < COUNT(patterns); i++)
        if (glob_match(patterns[i], name))
            return true;
    return false;
}

static uint64_t stamp_of(const char *path, const struct stat *info)
{
    const uint64_t facts[] = {text_hash(path, strlen(path)), info->st_ino, (uint64_t)info->st_size,
                              (uint64_t)info->st_mtim.tv_sec, (uint64_t)info->st_mtim.tv_nsec};
    return text_hash((const char *)facts, sizeof facts);
}

/* Leaves errno set on failure. */
static bool post_lookout(struct walk *walk, const char *folder, const char *name)
{
#ifdef __linux__
    int watch = inotify_add_watch(walk->order.inotify, folder,
                                  IN_ONLYDIR | IN_CREATE | IN_DELETE | IN_MOVE | IN_MODIFY |
                                      IN_ATTRIB | IN_DELETE_SELF | IN_MOVE_SELF);
    if (watch < 0 && errno == ENOSPC)
        error_set(&walk->survey.problem, "the system's fs.inotify.max_user_watches is used up");
    if (watch < 0)
        return false;
    VEC_PUSH(walk->survey.lookouts, (struct lookout){watch, name ? xstrdup(name) : NULL});
#endif
    return true;
}

/* In the nearest folder above it that exists. */
static void post_above(struct walk *walk, const char *path)
{
    AUTO_FREE char *folder = xstrdup(path);
    bool own = true;
    for (char *slash; (slash = strrchr(folder, '/')); own = false) {
        *slash = '\0';
        if (post_lookout(walk, *folder ? folder : "/", slash + 1)) {
            /* What was missing may have been made before the lookout stood. */
            AUTO_FREE char *below = xformat("%s/%s/.", folder, slash + 1);
            if (!own && access(below, F_OK) == 0)
                post_above(walk, path);
            return;
        }
        if (errno != ENOENT && errno != ENOTDIR)
            break;
    }
    if (!*walk->survey.problem.text)
        error_set(&walk->survey.problem, "cannot watch %s: %s", folder, strerror(errno));
}

static void add_file(struct walk *walk, const char *path, const struct stat *info)
{
    VEC_PUSH(walk->survey.files, (struct surveyed){xstrdup(path), stamp_of(path, info)});
    walk->survey.stamp += VEC_LAST(walk->survey.files).stamp;
}

/* The lookout comes first, so that nothing can change unseen after it is read. */
static void add_folder(struct walk *walk, const char *path, const struct stat *info)
{
    if (info->st_ino == walk->shunned.st_ino && info->st_dev == walk->shunned.st_dev)
        return;
    post_lookout(walk, path, NULL);
    walk->survey.stamp += stamp_of(path, info);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (survey_ignores(entry->d_name))
            continue;
        if ((walk->survey.too_many = ++walk->entries > walk->order.most))
            break;
        AUTO_FREE char *inner = xformat("%s/%s", path, entry->d_name);
        struct stat found;
        if (lstat(inner, &found) != 0)
            continue;
        if (S_ISDIR(found.st_mode))
            add_folder(walk, inner, &found);
        else if (!walk->order.glob || glob_match(walk->order.glob, entry->d_name))
            add_file(walk, inner, &found);
    }
    if (folder)
        closedir(folder);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const struct surveyed *)a)->path, ((const struct surveyed *)b)->path);
}

struct survey survey_take(struct survey_order order)
{
    struct walk walk = {order, {.time = loop_wall()}};
    stat(order.shunned, &walk.shunned);
    post_above(&walk, order.path);
    AUTO_FREE char *target = realpath(order.path, NULL);
    if (target && !text_same(target, order.path))
        post_above(&walk, target);
    struct stat info;
    if (stat(order.path, &info) == 0)
        (S_ISDIR(info.st_mode) ? add_folder : add_file)(&walk, order.path, &info);
    if (walk.survey.too_many)
        error_set(&walk.survey.problem, "%s holds more than %zu files and folders", order.path,
                  order.most);
    VEC_SORT(walk.survey.files, by_path);
    return walk.survey;
}

void survey_free(struct survey *survey)
{
    VEC_EACH (file, survey->files)
        free(file->path);
    VEC_EACH (lookout, survey->lookouts)
        free(lookout->name);
    VEC_FREE(survey->files);
    VEC_FREE(survey->lookouts);
}
