#include "core/projects/jail_mounts.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/base/text.h"

/* Bubblewrap reads the whole mount table again for each mount. */
enum { MOST_MOUNTS = 1000, SMALL_FILE = 1 << 20 };

static const char *const system_folders[] = {
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/etc",
    "/opt",
    "/nix/store",
    "/gnu/store",
    "/run/current-system/sw",
    "/sys/devices/system/cpu",
};
/* These matter when levi is run by root. */
static const char *const system_secrets[] = {
    "/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssh", "/etc/ssl/private",
};

struct survey {
    struct jail *jail;
    const char *folder;
    mount_list *mounts;
};

static void add(struct survey *survey, enum mount_kind kind, const char *path)
{
    VEC_EACH (mount, *survey->mounts) {
        if (text_same(mount->path, path)) {
            mount->kind = MAX(mount->kind, kind);
            return;
        }
    }
    VEC_PUSH(*survey->mounts, (struct mount){xstrdup(path), kind});
}

/*
 * A mount cannot be renamed, but the folder above it can, and the next command would then find its
 * contents unguarded. So each folder on the way from the project becomes a mount too.
 */
static void guard(struct survey *survey, enum mount_kind kind, const char *path)
{
    add(survey, kind, path);
    if (!filepath_beneath(survey->folder, path))
        return;
    for (const char *at = path + strlen(survey->folder); *at && (at = strchr(at + 1, '/'));) {
        AUTO_FREE char *above = xstrndup(path, (size_t)(at - path));
        add(survey, MOUNT_WRITABLE, above);
    }
}

static bool is_shown(const struct survey *survey, const char *path)
{
    const struct mount *nearest = NULL;
    VEC_EACH (mount, *survey->mounts)
        if (filepath_beneath(mount->path, path) &&
            (!nearest || strlen(mount->path) > strlen(nearest->path)))
            nearest = mount;
    return nearest && nearest->kind != MOUNT_EMPTY && nearest->kind != MOUNT_HIDDEN;
}

static void hide(struct survey *survey, const char *path)
{
    AUTO_FREE char *real = realpath(path, NULL);
    if (real && !text_same(real, survey->folder) && is_shown(survey, real))
        guard(survey, MOUNT_HIDDEN, real);
}

static void hide_secret(struct survey *survey, const char *path)
{
    AUTO_FREE char *real = survey->jail->shows_secrets ? NULL : realpath(path, NULL);
    struct stat info;
    if (!real || stat(real, &info) != 0 || !S_ISREG(info.st_mode) || !is_shown(survey, real))
        return;
    guard(survey, MOUNT_HIDDEN, real);
    bool inside = filepath_beneath(survey->folder, path);
    VEC_PUSH(survey->jail->secrets, xstrdup(inside ? path + strlen(survey->folder) + 1 : path));
}

/* Empty unless it is a regular file: a command may have left a pipe there, which would never end.
 */
static char *read_small(const char *folder, const char *name)
{
    AUTO_FREE char *path = xformat("%s/%s", folder, name);
    AUTO_BUF struct buf text = {0};
    struct stat info;
    if (lstat(path, &info) == 0 && S_ISREG(info.st_mode))
        file_read(path, SMALL_FILE, &text, NULL);
    return text_trimmed(buf_text(&text));
}

/* Git cannot work without its config, so that is hidden only if it has a password in it. */
static void check_config(struct survey *survey, const char *path)
{
    AUTO_FREE char *config = read_small(path, "config");
    AUTO_FREE char *file = xformat("%s/config", path);
    char *rest = NULL;
    for (char *line = strtok_r(config, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (fnmatch("*http*://*@*", line, 0) == 0 || strstr(line, "extraheader")) {
            hide_secret(survey, file);
            return;
        }
    }
}

/* A submodule's repository is under `modules`, by a name that may have slashes. */
static void guard_repository(struct survey *survey, const char *path)
{
    guard(survey, MOUNT_READ_ONLY, path);
    check_config(survey, path);
    AUTO_STRINGS string_list pending = {0};
    VEC_PUSH(pending, xformat("%s/modules", path));
    while (pending.count) {
        AUTO_FREE char *inner = pending.at[--pending.count];
        struct stat info;
        DIR *folder = lstat(inner, &info) == 0 && S_ISDIR(info.st_mode) ? opendir(inner) : NULL;
        if (!folder)
            continue;
        if (confine_is_repository(dirfd(folder))) {
            check_config(survey, inner);
            VEC_PUSH(pending, xformat("%s/modules", inner));
        } else {
            for (const struct dirent *entry; (entry = readdir(folder));)
                if (!text_same(entry->d_name, ".") && !text_same(entry->d_name, ".."))
                    VEC_PUSH(pending, xformat("%s/%s", inner, entry->d_name));
        }
        closedir(folder);
    }
}

/* A worktree's repository lies outside it. It is shown only if it names this worktree in turn. */
static void show_main_repository(struct survey *survey)
{
    static const char prefix[] = "gitdir: ";
    AUTO_FREE char *pointer = read_small(survey->folder, ".git");
    AUTO_FREE char *own =
        text_starts(pointer, prefix) ? realpath(pointer + strlen(prefix), NULL) : NULL;
    if (!own || fnmatch("/*/worktrees/*", own, 0) != 0)
        return;
    AUTO_FREE char *back = read_small(own, "gitdir");
    AUTO_FREE char *ours = xformat("%s/.git", survey->folder);
    AUTO_FREE char *above = xformat("%s/../..", own);
    AUTO_FREE char *repository = realpath(above, NULL);
    if (repository && text_same(back, ours) && !filepath_beneath(repository, survey->folder))
        guard_repository(survey, repository);
}

/* Packages are full of certificates and test keys, which they need and which are nobody's secret.
 */
static bool is_installed(const char *path)
{
    return strstr(path, "/node_modules/") || strstr(path, "/site-packages/");
}

static void survey_entry(struct survey *survey, const char *folder, const struct dirent *entry,
                         string_list *pending)
{
    AUTO_FREE char *path = xformat("%s/%s", folder, entry->d_name);
    const char *inside = path + strlen(survey->folder);
    struct stat info;
    unsigned type = entry->d_type == DT_UNKNOWN && lstat(path, &info) == 0 ? IFTODT(info.st_mode)
                                                                           : entry->d_type;
    if (text_same(entry->d_name, ".git") && type != DT_LNK)
        guard_repository(survey, path);
    else if (type == DT_DIR)
        VEC_PUSH(*pending, xstrdup(path));
    else if (!is_installed(inside) && confine_is_secret(inside + 1))
        hide_secret(survey, path);
}

static void survey_folder(struct survey *survey, const char *path, string_list *pending)
{
    DIR *folder = access(path, X_OK) == 0 ? opendir(path) : NULL;
    /* A command could make it readable again, and we cannot tell what is in it. */
    if (!folder) {
        hide(survey, path);
        return;
    }
    if (!text_same(path, survey->folder) && confine_is_repository(dirfd(folder)))
        guard_repository(survey, path);
    for (const struct dirent *entry;
         survey->mounts->count <= MOST_MOUNTS && (entry = readdir(folder));)
        if (!text_same(entry->d_name, ".") && !text_same(entry->d_name, ".."))
            survey_entry(survey, path, entry, pending);
    closedir(folder);
}

static bool survey_project(struct survey *survey, struct error *err)
{
    if (access(survey->folder, R_OK | X_OK) != 0)
        return fail(err, "%s: %s", survey->folder, strerror(errno));
    AUTO_STRINGS string_list pending = {0};
    VEC_PUSH(pending, xstrdup(survey->folder));
    while (pending.count && survey->mounts->count <= MOST_MOUNTS) {
        AUTO_FREE char *path = pending.at[--pending.count];
        if (is_shown(survey, path))
            survey_folder(survey, path, &pending);
    }
    return survey->mounts->count <= MOST_MOUNTS ||
           fail(err,
                "the project has too many repositories and likely secrets to guard (the limit is "
                "%d, with the folders above them)",
                MOST_MOUNTS);
}

/* Such as Cargo's credentials. */
static void hide_secrets_at_top(struct survey *survey, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        AUTO_FREE char *file = xformat("%s/%s", path, entry->d_name);
        if (confine_is_secret(file + 1))
            hide_secret(survey, file);
    }
    closedir(folder);
}

static bool show_toolchain(struct survey *survey, const char *path, struct error *err)
{
    AUTO_FREE char *real = *path == '/' ? realpath(path, NULL) : NULL;
    /* One in the project is in sight already, and a command could turn it into a link. */
    if (!real || filepath_beneath(survey->folder, path) || filepath_beneath(survey->folder, real))
        return true;
    const struct confine *root = &survey->jail->root;
    bool refused =
        text_same(real, "/") || filepath_beneath("/run", real) || filepath_beneath("/proc", real);
    for (size_t i = 0; i < COUNT(root->fences); i++)
        refused = refused || filepath_beneath(root->fences[i].path, real);
    if (refused)
        return fail(err, "toolchains: %s cannot be shown to commands", path);
    add(survey, MOUNT_SYSTEM, real);
    hide_secrets_at_top(survey, real);
    return true;
}

static void hide_ours(struct survey *survey, const char *home)
{
    const struct confine *root = &survey->jail->root;
    for (size_t i = 0; i < COUNT(root->fences); i++) {
        /* Or a command could make it, and so write our settings. */
        if (filepath_beneath(survey->folder, root->fences[i].path))
            file_make_folder(root->fences[i].path, NULL);
        hide(survey, root->fences[i].path);
    }
    /* With LEVI_HOME elsewhere, another levi may still be using these. */
    static const char *const usual[] = {".local/share/levi", ".config/levi"};
    for (size_t i = 0; home && i < COUNT(usual); i++) {
        AUTO_FREE char *path = xformat("%s/%s", home, usual[i]);
        hide(survey, path);
    }
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const struct mount *)a)->path, ((const struct mount *)b)->path);
}

bool jail_mounts(struct jail *jail, mount_list *mounts, struct error *err)
{
    struct survey survey = {jail, jail->root.folder, mounts};
    for (size_t i = 0; i < COUNT(system_folders); i++)
        add(&survey, MOUNT_SYSTEM, system_folders[i]);
    add(&survey, MOUNT_EMPTY, "/tmp");
    add(&survey, MOUNT_EMPTY, "/var/tmp");
    add(&survey, MOUNT_WRITABLE, survey.folder);
    /* It is often a link into /run. */
    AUTO_FREE char *resolver = jail->network ? realpath("/etc/resolv.conf", NULL) : NULL;
    if (resolver && !is_shown(&survey, resolver))
        add(&survey, MOUNT_SYSTEM, resolver);
    VEC_EACH (toolchain, jail->toolchains)
        if (!show_toolchain(&survey, *toolchain, err))
            return false;
    show_main_repository(&survey);

    AUTO_FREE char *home = getenv("HOME") ? realpath(getenv("HOME"), NULL) : NULL;
    if (home && filepath_beneath(survey.folder, home))
        hide(&survey, home);
    else if (home && !text_same(home, "/"))
        add(&survey, MOUNT_EMPTY, home);
    hide_ours(&survey, home);
    for (size_t i = 0; i < COUNT(system_secrets); i++)
        hide(&survey, system_secrets[i]);
    if (!survey_project(&survey, err))
        return false;
    /* Keeping a folder from being renamed must not make it writable. */
    VEC_EACH (mount, *mounts)
        VEC_EACH (above, *mounts)
            if (mount->kind == MOUNT_WRITABLE && above->kind == MOUNT_READ_ONLY &&
                filepath_beneath(above->path, mount->path))
                mount->kind = MOUNT_READ_ONLY;
    VEC_SORT(*mounts, by_path);
    return true;
}

void jail_mounts_free(mount_list *mounts)
{
    VEC_EACH (mount, *mounts)
        free(mount->path);
    VEC_FREE(*mounts);
}
