#include "core/projects/confine.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <strings.h>
#include <unistd.h>

#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/projects/glob.h"
#include "core/store/home.h"

enum { MOST_LINKS = 40, MOST_DEPTH = 128, LONGEST_PATH = 4096 };
enum { AS_FOLDER = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool confine_open(struct confine *root, const char *folder, struct error *err)
{
    *root = (struct confine){.fd = open(folder, AS_FOLDER)};
    if (root->fd < 0)
        return fail(err, "the project's folder, %s: %s", folder, strerror(errno));
    root->folder = xstrdup(folder);
    AUTO_FREE char *data = home_path("");
    AUTO_FREE char *config = home_config_path("");
    AUTO_FREE char *named = home_path(HOME_SANDBOXES);
    AUTO_FREE char *sandboxes = filepath_real(named);
    const char *sandbox = filepath_beneath(sandboxes, root->folder);
    bool ours = false;
    for (size_t i = 0; i < COUNT(root->fences); i++) {
        struct fence *fence = &root->fences[i];
        fence->path = filepath_real(i && config ? config : data);
        if (stat(fence->path, &fence->info) != 0)
            fence->info = (struct stat){0};
        ours = ours || (filepath_beneath(fence->path, folder) && text_blank(sandbox));
    }
    if (ours)
        confine_close(root);
    return !ours || fail(err, "the project's folder, %s, is levi's own", folder);
}

void confine_close(struct confine *root)
{
    if (root->folder)
        close(root->fd);
    free(root->folder);
    for (size_t i = 0; i < COUNT(root->fences); i++)
        free(root->fences[i].path);
    *root = (struct confine){0};
}

bool confine_is_fenced(const struct confine *root, const struct stat *folder)
{
    return same_file(&root->fences[0].info, folder) || same_file(&root->fences[1].info, folder);
}

static bool matches(const char *const *patterns, const char *name)
{
    for (; *patterns; patterns++)
        if (glob_match(*patterns, name))
            return true;
    return false;
}

bool confine_is_secret(const char *path)
{
    static const char *const samples[] = {"*.example", "*.sample", "*.template",
                                          "*.dist",    "*.pub",    NULL};
    static const char *const names[] = {".env",
                                        ".env[._-]*",
                                        "*.env",
                                        ".envrc",
                                        ".dev.vars",
                                        "*.pem",
                                        "*.key",
                                        "*.p8",
                                        "*.p12",
                                        "*.pfx",
                                        "*.ppk",
                                        "*.jks",
                                        "*.keystore",
                                        "*.kdbx",
                                        "id_rsa*",
                                        "id_dsa*",
                                        "id_ecdsa*",
                                        "id_ed25519*",
                                        "[._]netrc",
                                        ".npmrc",
                                        ".pypirc",
                                        ".pgpass",
                                        ".my.cnf",
                                        ".htpasswd",
                                        ".git-credentials",
                                        ".vault-token",
                                        "kubeconfig",
                                        "*.tfvars",
                                        "*.tfstate",
                                        "*.tfstate.backup",
                                        "credentials",
                                        "credentials.toml",
                                        "*credentials.json",
                                        "service[-_]account*.json",
                                        "client_secret*.json",
                                        "secrets.json",
                                        "secrets.y*ml",
                                        "secrets.toml",
                                        NULL};
    static const char *const paths[] = {
        "**/.ssh/**",      "**/.gnupg/**",        "**/.aws/**",
        "**/.kube/config", "**/.git/**/config",   "**/.docker/config.json",
        "**/gh/hosts.yml", "**/.codex/auth.json", NULL};
    AUTO_FREE char *lower = xformat("/%s", path);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    const char *name = strrchr(lower, '/') + 1;
    return (matches(names, name) || matches(paths, lower + 1)) && !matches(samples, name);
}

/* Also as Windows and macOS would read the name: they overlook some characters. */
static bool is_named_git(const char *name, size_t length)
{
    AUTO_BUF struct buf plain = {0};
    for (size_t at = 0, size; at < length && name[at] != ':' && name[at] != '\\'; at += size) {
        int32_t c;
        size = text_decode(name + at, length - at, &c);
        if (!(c >= 0x200c && c <= 0x206f) && c != 0xfeff)
            buf_add(&plain, name + at, size);
    }
    while (plain.length && strchr(". ", plain.data[plain.length - 1]))
        buf_cut(&plain, plain.length - 1);
    return strcasecmp(buf_text(&plain), ".git") == 0 || strcasecmp(buf_text(&plain), "git~1") == 0;
}

static bool passes_git(const char *path)
{
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (is_named_git(path, length))
            return true;
    }
    return false;
}

bool confine_is_repository(int folder)
{
    return faccessat(folder, "HEAD", F_OK, 0) == 0 && faccessat(folder, "objects/", F_OK, 0) == 0 &&
           faccessat(folder, "refs/", F_OK, 0) == 0;
}

struct descent {
    const struct confine *root;
    struct buf done, left;  /* the path so far, with a slash before each name; and what remains */
    int opened[MOST_DEPTH]; /* the root, then each folder in `done` that exists */
    size_t depth, missing, links;
    bool at_file, secret, git;
    struct stat info;
};

static bool outside(struct error *err)
{
    return fail(err, "it leads outside the project; use a path inside it");
}

/* Puts a path in front of what remains. */
static bool divert(struct descent *way, const char *path, struct error *err)
{
    if (*path == '/') {
        path = filepath_beneath(way->root->folder, path);
        if (!path)
            return outside(err);
        for (; way->depth; way->depth--)
            close(way->opened[way->depth]);
        buf_cut(&way->done, 0);
    }
    AUTO_FREE char *front = xformat("%s%s", path, way->left.length ? "/" : "");
    buf_splice(&way->left, 0, 0, front, strlen(front));
    return true;
}

static void drop_name(struct descent *way)
{
    buf_cut(&way->done, (size_t)(strrchr(way->done.data, '/') - way->done.data));
}

static bool go_up(struct descent *way, struct error *err)
{
    if (!way->done.length)
        return outside(err);
    drop_name(way);
    if (way->missing)
        way->missing--;
    else
        close(way->opened[way->depth--]);
    return true;
}

static bool follow(struct descent *way, const char *name, struct error *err)
{
    char target[LONGEST_PATH + 1] = {0};
    if (++way->links > MOST_LINKS)
        return fail(err, "%s", strerror(ELOOP));
    if (readlinkat(way->opened[way->depth], name, target, LONGEST_PATH) < 0)
        return fail(err, "%s", strerror(errno));
    drop_name(way);
    return divert(way, target, err);
}

/* By name, since it may not exist yet. */
static bool names_a_fence(const struct descent *way)
{
    for (size_t i = 0; i < COUNT(way->root->fences); i++) {
        const char *inside = filepath_beneath(way->root->folder, way->root->fences[i].path);
        if (inside && strcasecmp(inside, way->done.data) == 0)
            return true;
    }
    return false;
}

static bool fenced(struct error *err)
{
    return fail(err, "it is in levi's own folder, which no tool may touch");
}

static bool go_down(struct descent *way, const char *name, struct error *err)
{
    int folder = way->opened[way->depth];
    buf_format(&way->done, "/%s", name);
    way->git = way->git || is_named_git(name, strlen(name));
    way->secret = way->secret || (!way->left.length && confine_is_secret(way->done.data + 1));
    if (way->depth + way->missing + 1 >= MOST_DEPTH)
        return fail(err, "it is more than %d folders deep", MOST_DEPTH - 1);
    if (names_a_fence(way))
        return fenced(err);
    if (way->missing || fstatat(folder, name, &way->info, AT_SYMLINK_NOFOLLOW) != 0)
        return way->missing++ || errno == ENOENT || fail(err, "%s", strerror(errno));
    if (S_ISLNK(way->info.st_mode))
        return follow(way, name, err);
    way->at_file = !S_ISDIR(way->info.st_mode);
    if (way->at_file)
        return S_ISREG(way->info.st_mode) ||
               fail(err, "it is a pipe, a socket or a device, not a regular file");
    int inner = openat(folder, name, AS_FOLDER);
    if (inner < 0)
        return fail(err, "%s", strerror(errno));
    way->opened[++way->depth] = inner;
    return (fstat(inner, &way->info) == 0 && !confine_is_fenced(way->root, &way->info)) ||
           fenced(err);
}

static bool descend(struct descent *way, const char *path, struct error *err)
{
    if (strlen(path) > LONGEST_PATH || strstr(path, TEXT_NUL))
        return fail(err, "a path has at most %d bytes, and no NUL", LONGEST_PATH);
    /* No shell expands it here, and a folder named ~ is a trap for whoever removes it. */
    if (text_same(path, "~") || text_starts(path, "~/"))
        return outside(err);
    bool ok = divert(way, path, err);
    while (ok && way->left.length) {
        size_t length = strcspn(way->left.data, "/");
        AUTO_FREE char *name = xstrndup(way->left.data, length);
        buf_splice(&way->left, 0, MIN(length + 1, way->left.length), "", 0);
        if (way->at_file)
            ok = fail(err, "%s is a file, not a folder", way->done.data + 1);
        else if (text_same(name, ".."))
            ok = go_up(way, err);
        else if (length && !text_same(name, "."))
            ok = go_down(way, name, err);
    }
    return ok;
}

static bool may_write(const struct descent *way, struct error *err)
{
    bool git = way->git || passes_git(way->root->folder);
    for (size_t i = 0; i <= way->depth; i++)
        git = git || confine_is_repository(way->opened[i]);
    if (git)
        return fail(err, "nothing may be written inside .git");
    return !way->at_file || way->info.st_nlink <= 1 ||
           fail(err, "it has other hard links, which may lie outside the project");
}

static bool arrive(struct descent *way, struct place *place, struct error *err)
{
    bool at_folder = !way->missing && !way->at_file;
    if (at_folder && fstat(way->opened[way->depth], &way->info) != 0)
        return fail(err, "%s", strerror(errno));
    size_t above = way->depth - (at_folder && way->depth);
    int parent = fcntl(way->opened[above], F_DUPFD_CLOEXEC, 0);
    if (parent < 0)
        return fail(err, "%s", strerror(errno));
    char *path = xstrdup(way->done.length ? way->done.data + 1 : "");
    const char *rest = path;
    while (above--)
        rest += strcspn(rest, "/") + 1;
    *place = (struct place){path,          parent,    *rest ? rest : ".",
                            !way->missing, way->info, way->secret || confine_is_secret(path)};
    return true;
}

bool confine_find(const struct confine *root, const char *path, enum confine_use use,
                  struct place *place, struct error *err)
{
    struct descent way = {.root = root, .opened = {root->fd}};
    *place = (struct place){0};
    bool ok = descend(&way, path, err) && (use == CONFINE_READ || may_write(&way, err)) &&
              arrive(&way, place, err);
    while (way.depth)
        close(way.opened[way.depth--]);
    buf_free(&way.done);
    buf_free(&way.left);
    return ok || fail_in(err, "%.*s", (int)text_fit(path, 300), path);
}

int place_open(const struct place *place, struct error *err)
{
    int fd = -1;
    errno = ENOENT;
    /* Without O_NONBLOCK, a pipe that was swapped in would hang it. */
    if (place->exists)
        fd = openat(place->parent, place->rest,
                    O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat info;
    if (fd >= 0 && fstat(fd, &info) == 0 && same_file(&info, &place->info) &&
        info.st_mode == place->info.st_mode)
        return fd;
    error_set(err, "%s: %s", place->path, fd < 0 ? strerror(errno) : "it changed; try again");
    if (fd >= 0)
        close(fd);
    return -1;
}

void place_free(struct place *place)
{
    if (place->path)
        close(place->parent);
    free(place->path);
    *place = (struct place){0};
}
