#include "tui/widgets/external.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/loop/worker.h"
#include "tui/terminal/terminal.h"
#include "tui/widgets/editor.h"

struct edit {
    char *path, *editor;
    bool ends_line; /* whether the text did, since editors add a line end to one that does not */
    pid_t child;
    external_fn *done; /* NULL once called */
    void *context;
};

static struct edit *current;

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return text_blank(value) ? fallback : value;
}

static bool write_file(struct edit *edit, const char *text, const char *suffix, struct error *err)
{
    const char *folder = variable_or("TMPDIR", "/tmp");
    AUTO_FREE char *path = xformat("%s/levi-XXXXXX%s", folder, suffix);
    int fd = mkstemps(path, (int)strlen(suffix));
    if (fd < 0)
        return fail(err, "cannot create a file in %s: %s", folder, strerror(errno));
    edit->path = xstrdup(path);

    AUTO_BUF struct buf bytes = {0};
    text_release(&bytes, text, strlen(text));
    edit->ends_line = bytes.length && bytes.data[bytes.length - 1] == '\n';
    bool ok = file_write_fd(fd, bytes.data, bytes.length) ||
              fail(err, "cannot write %s: %s", path, strerror(errno));
    close(fd);
    return ok;
}

static bool spawn(struct edit *edit, char *const *environment, struct error *err)
{
    /* The editor is a command line by convention. The path is only ever an argument. */
    AUTO_FREE char *script = xformat("exec %s \"$1\"", edit->editor);
    char shell[] = "/bin/sh", flag[] = "-c";
    char *arguments[] = {shell, flag, script, shell, edit->path, NULL};

    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    int failure = posix_spawn(&edit->child, shell, NULL, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    return !failure || fail(err, "cannot start %s: %s", edit->editor, strerror(failure));
}

/* A failing status is how an editor says "abort". One that was killed keeps what it had saved. */
static bool read_back(const struct edit *edit, int status, struct buf *text, struct error *err)
{
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    if (code == 127)
        return fail(err, "cannot find the editor %s; set VISUAL or EDITOR", edit->editor);
    if (code)
        return fail(err, "%s ended with status %d, so the text is unchanged", edit->editor, code);
    AUTO_BUF struct buf bytes = {0};
    if (!file_read(edit->path, EDITOR_LIMIT, &bytes, err))
        return fail_in(err, "the edited file");
    if (!edit->ends_line && bytes.length && bytes.data[bytes.length - 1] == '\n')
        buf_cut(&bytes, bytes.length - 1);
    text_adopt(text, buf_text(&bytes), bytes.length);
    return true;
}

static void finish(struct edit *edit, const char *text, const char *problem)
{
    external_fn *done = edit->done;
    edit->done = NULL;
    current = NULL;
    if (edit->path)
        unlink(edit->path);
    terminal_reclaim();
    done(edit->context, text, problem);
}

static void edit_free(struct edit *edit)
{
    free(edit->path);
    free(edit->editor);
    free(edit);
}

/* Leaves the child unreaped, so that its id is ours to signal until the loop has seen the end. */
static void await_child(void *context)
{
    const struct edit *edit = context;
    siginfo_t info;
    waitid(P_PID, (id_t)edit->child, &info, WEXITED | WNOWAIT);
}

static void deliver(struct edit *edit, int status)
{
    AUTO_BUF struct buf text = {0};
    struct error err;
    bool ok = read_back(edit, status, &text, &err);
    finish(edit, ok ? buf_text(&text) : NULL, ok ? NULL : err.text);
}

static void collect(void *context)
{
    struct edit *edit = context;
    int status = 0;
    waitpid(edit->child, &status, 0);
    if (edit->done)
        deliver(edit, status);
    edit_free(edit);
}

void external_edit(const char *text, const char *suffix, char *const *environment,
                   external_fn *done, void *context)
{
    if (current) {
        done(context, NULL, "an editor is already open");
        return;
    }
    struct edit *edit = current = xmalloc(sizeof *edit);
    const char *editor = variable_or("VISUAL", variable_or("EDITOR", "vi"));
    *edit = (struct edit){.editor = xstrdup(editor), .done = done, .context = context};
    struct error err;
    terminal_lend();
    if (write_file(edit, text, suffix, &err) && spawn(edit, environment, &err)) {
        worker_run(await_child, collect, edit);
        return;
    }
    finish(edit, NULL, err.text);
    edit_free(edit);
}

char *external_keep(const char *text, const char *suffix, struct error *err)
{
    struct edit edit = {0};
    if (!write_file(&edit, text, suffix, err))
        xreplace(&edit.path, NULL);
    return edit.path;
}

void external_cancel(void)
{
    if (!current)
        return;
    kill(current->child, SIGTERM);
    deliver(current, 0);
}
