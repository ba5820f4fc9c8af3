#include "core/projects/jail.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/loop/child.h"
#include "core/projects/jail_mounts.h"

enum { PROBE_MS = 10000, PROBE_OUTPUT = 400 };

/* As the first process, the command is not reported dead until all that it started are. */
#define ISOLATION "--unshare-all", "--die-with-parent", "--as-pid-1", "--cap-drop", "ALL"
#define DEVICES "--proc", "/proc", "--dev", "/dev"
#define ADD(list, ...) add_words(list, (const char *const[]){__VA_ARGS__, NULL})

static bool proven;
static struct error fault; /* of the last probe */

static void add_words(string_list *list, const char *const *words)
{
    for (; *words; words++)
        VEC_PUSH(*list, xstrdup(*words));
}

/* PATH is not searched: it often has folders that some project's commands can write. */
static char *find_program(const char *folder, struct error *why)
{
    static const char *const usual[] = {"/usr/bin/bwrap", "/bin/bwrap", "/usr/local/bin/bwrap",
                                        "/run/current-system/sw/bin/bwrap"};
    const char *named = getenv("LEVI_BWRAP");
    const char *path = text_filled(named);
    for (size_t i = 0; !path && i < COUNT(usual); i++)
        if (access(usual[i], X_OK) == 0)
            path = usual[i];
    char *real = path && *path == '/' && access(path, X_OK) == 0 ? realpath(path, NULL) : NULL;
    if (!path)
        error_set(why, "bubblewrap is not installed");
    else if (!real)
        error_set(why, "LEVI_BWRAP is not the whole path of a program");
    else if (folder && (filepath_beneath(folder, path) || filepath_beneath(folder, real)))
        error_set(why, "%s is inside the project, where a command could replace it", path);
    else
        return real;
    free(real);
    return NULL;
}

bool jail_works(const char *folder, struct error *why)
{
    AUTO_FREE char *program = find_program(folder, why);
    return program && (!*fault.text || fail(why, "bubblewrap does not work here (%s)", fault.text));
}

struct probe {
    struct timer timer;
    loop_fn *done;
    void *context;
};

static void probe_end(void *context)
{
    AUTO_FREE struct probe *probe = context;
    probe->done(probe->context);
}

static void probed(void *context, const struct child_result *result, const struct error *failure)
{
    AUTO_BUF struct buf said = {0};
    text_adopt(&said, buf_text(&result->err), strcspn(buf_text(&result->err), "\n"));
    proven = !failure;
    error_set(&fault, "%s", proven ? "" : said.length ? said.data : failure->text);
    probe_end(context);
}

void jail_probe(const char *folder, loop_fn *done, void *context)
{
    struct probe *probe = xmalloc(sizeof *probe);
    *probe = (struct probe){.done = done, .context = context};
    AUTO_FREE char *program = proven ? NULL : find_program(folder, NULL);
    if (!program) {
        timer_start(&probe->timer, 0, probe_end, probe);
        return;
    }
    AUTO_STRINGS string_list argv = {0};
    ADD(&argv, program, ISOLATION, "--ro-bind", "/", "/", DEVICES, "/bin/sh", "-c", ":");
    VEC_PUSH(argv, NULL);
    struct child_request request = {argv.at, (char *[]){NULL}, .output_limit = PROBE_OUTPUT,
                                    .limit_ms = PROBE_MS, .alone = true};
    struct child *unneeded __attribute__((unused)) = child_start(&request, probed, probe);
}

static bool may_lock(int fd, int how)
{
    return flock(fd, how | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static void unlock_above(struct jail *jail)
{
    VEC_FREE_ALL(jail->above, close);
}

bool jail_take_turn(struct jail *jail)
{
    bool ours = true;
    AUTO_FREE char *path = xstrdup(jail->root.folder);
    for (char *slash; ours && (slash = strrchr(path, '/')) && slash != path;) {
        *slash = '\0';
        struct stat info;
        /* Anyone can lock a folder such as /tmp, and so could keep us waiting. */
        bool own = stat(path, &info) == 0 && info.st_uid == geteuid() && !(info.st_mode & S_IWOTH);
        int fd = own ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
        if (fd < 0)
            continue;
        VEC_PUSH(jail->above, fd);
        ours = may_lock(fd, LOCK_SH);
    }
    if (ours && may_lock(jail->root.fd, LOCK_EX))
        return true;
    unlock_above(jail);
    return false;
}

/*
 * A project without `.git` gets an empty one to mount over, or a command could make its own, with
 * hooks that the user's git would run. Git overlooks an empty one.
 */
static bool hold_git(struct jail *jail, struct error *err)
{
    int root = jail->root.fd;
    struct stat info;
    if (mkdirat(root, ".git", 0700) != 0 && errno != EEXIST)
        return errno == EROFS || fail(err, "cannot make an empty .git: %s", strerror(errno));
    jail->holds_git = true;
    return (fstatat(root, ".git", &info, AT_SYMLINK_NOFOLLOW) == 0 && !S_ISLNK(info.st_mode)) ||
           fail(err, ".git is a symbolic link, which cannot be made read-only; put a file "
                     "in its place that says \"gitdir: PATH\"");
}

static void add_mount(string_list *argv, string_list *last, const struct mount *mount)
{
    static const char *const binds[] = {[MOUNT_SYSTEM] = "--ro-bind-try",
                                        [MOUNT_WRITABLE] = "--bind",
                                        [MOUNT_READ_ONLY] = "--ro-bind"};
    struct stat info;
    if (mount->kind == MOUNT_EMPTY) {
        ADD(argv, "--tmpfs", mount->path);
    } else if (mount->kind != MOUNT_HIDDEN) {
        ADD(argv, binds[mount->kind], mount->path, mount->path);
    } else if (stat(mount->path, &info) == 0 && S_ISDIR(info.st_mode)) {
        ADD(argv, "--tmpfs", mount->path);
        ADD(last, "--remount-ro", mount->path);
    } else {
        /* Such a mount allows no devices, so opening it fails. */
        ADD(argv, "--ro-bind", "/dev/null", mount->path);
    }
}

bool jail_build(struct jail *jail, struct error *err)
{
    AUTO_FREE char *program = find_program(jail->root.folder, err);
    __attribute__((cleanup(jail_mounts_free))) mount_list mounts = {0};
    if (!program || !file_make_folder(jail->scratch, err) || !hold_git(jail, err) ||
        !jail_mounts(jail, &mounts, err))
        return false;
    AUTO_FREE char *scratch = realpath(jail->scratch, NULL);
    if (!scratch)
        return fail(err, "%s: %s", jail->scratch, strerror(errno));
    AUTO_STRINGS string_list last = {0};
    ADD(&jail->argv, program, ISOLATION, DEVICES, "--bind", scratch, JAIL_SCRATCH);
    if (jail->network)
        ADD(&jail->argv, "--share-net");
    VEC_EACH (mount, mounts)
        add_mount(&jail->argv, &last, mount);
    VEC_EACH (word, last)
        ADD(&jail->argv, *word);
    ADD(&jail->argv, "--remount-ro", "/", "--chdir", jail->root.folder, "--");
    return true;
}

void jail_free(struct jail *jail)
{
    if (jail->holds_git)
        unlinkat(jail->root.fd, ".git", AT_REMOVEDIR); /* only if it is empty */
    confine_close(&jail->root);
    unlock_above(jail);
    free(jail->scratch);
    string_list_free(&jail->toolchains);
    string_list_free(&jail->argv);
    string_list_free(&jail->secrets);
    *jail = (struct jail){0};
}
