#include "tests/support/sandbox.h"

#include <fcntl.h>
#include <ftw.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

static struct sandbox *open_boxes;

const char *sandbox_format(struct sandbox *box, const char *format, ...)
{
    struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    VEC_PUSH(box->strings, buf_take(&text));
    return VEC_LAST(box->strings);
}

void sandbox_set(struct sandbox *box, const char *variable, const char *value)
{
    if (text_same(variable, "OLLAMA_HOST") && text_blank(value))
        check_fail("OLLAMA_HOST must stay set; use sandbox_no_provider");
    json_set_text(box->environment, variable, value);
}

static const char *dead_origin(struct sandbox *box)
{
    const char *url = mock_dead_url(box->mock);
    return sandbox_format(box, "%.*s", (int)(strrchr(url, '/') - url), url);
}

void sandbox_no_provider(struct sandbox *box)
{
    sandbox_set(box, "OPENAI_BASE_URL", NULL);
    sandbox_set(box, "OLLAMA_HOST", dead_origin(box));
}

static const char *make_folder(struct sandbox *box, const char *name)
{
    const char *path = sandbox_format(box, "%s/%s", box->root, name);
    check_system(mkdir(path, 0700) == 0, path);
    return path;
}

/* A failed assertion jumps past the clean-up of the test's variables. */
static void close_all(void)
{
    while (open_boxes)
        sandbox_close(&(struct sandbox *){open_boxes});
}

struct sandbox *sandbox_open(void)
{
    static bool registered;
    registered = registered || atexit(close_all) == 0;
    struct sandbox *box = xmalloc(sizeof *box);
    /* A short path, since a socket's has to fit in about a hundred bytes. */
    *box = (struct sandbox){.root = "/tmp/levi-test-XXXXXX", .next = open_boxes};
    check_system(mkdtemp(box->root) != NULL, "mkdtemp");
    open_boxes = box;
    box->mock = mock_start();
    box->home = make_folder(box, "home");
    box->levi_home = sandbox_format(box, "%s/levi", box->root);
    box->environment = json_object();

    /* Criterion cannot run under ThreadSanitizer, so `make races` builds levi apart. */
    const char *apart = getenv("LEVI_TESTED");
    char *built = realpath(apart ? apart : LEVI_FOLDER, NULL);
    check_system(built != NULL, "run the tests from the root of the tree: " LEVI_FOLDER);
    VEC_PUSH(box->strings, built);
    box->levi = sandbox_format(box, "%s/levi", built);
    const char *const variables[][2] = {
        {"PATH", sandbox_format(box, "%s:/usr/bin:/bin", built)},
        {"HOME", box->home},
        {"LEVI_HOME", box->levi_home},
        {"TMPDIR", make_folder(box, "tmp")},
        {"LANG", "C.UTF-8"},
        {"TERM", "xterm-256color"},
        {"OPENAI_BASE_URL", mock_url(box->mock)},
        {"OLLAMA_HOST", mock_origin(box->mock)},
        /* A request that strays to a provider's real address stops here instead. */
        {"https_proxy", dead_origin(box)},
    };
    for (size_t i = 0; i < COUNT(variables); i++)
        sandbox_set(box, variables[i][0], variables[i][1]);
    return box;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    remove(path);
    return 0;
}

void sandbox_close(struct sandbox **slot)
{
    AUTO_FREE struct sandbox *box = *slot;
    if (!box)
        return;
    *slot = NULL;
    struct sandbox **link = &open_boxes;
    while (*link != box)
        link = &(*link)->next;
    *link = box->next;

    VEC_EACH (program, box->programs)
        program_free(*program);
    mock_stop(&box->mock);
    nftw(box->root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    VEC_EACH (string, box->strings)
        free(*string);
    VEC_FREE(box->programs);
    VEC_FREE(box->strings);
    cJSON_Delete(box->environment);
}

const char *sandbox_write_bytes(struct sandbox *box, const char *name, const char *bytes,
                                size_t length)
{
    const char *path = sandbox_format(box, "%s/%s", box->home, name);
    AUTO_FREE char *folder = xstrndup(path, (size_t)(strrchr(path, '/') - path));
    check_system(file_make_folder(folder, NULL), folder);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    check_system(fd >= 0 && file_write_fd(fd, bytes, length), path);
    close(fd);
    return path;
}

const char *sandbox_write(struct sandbox *box, const char *name, const char *text)
{
    return sandbox_write_bytes(box, name, text, strlen(text));
}

const char *sandbox_script(struct sandbox *box, const char *name, const char *commands)
{
    const char *path = sandbox_write(box, name, sandbox_format(box, "#!/bin/sh\n%s\n", commands));
    check_system(chmod(path, 0700) == 0, path);
    return path;
}

const char *sandbox_read(struct sandbox *box, const char *name)
{
    AUTO_BUF struct buf text = {0};
    if (!file_read(sandbox_format(box, "%s/%s", box->home, name), SIZE_MAX, &text, NULL))
        return NULL;
    VEC_PUSH(box->strings, buf_take(&text));
    return VEC_LAST(box->strings);
}

static int add_row(void *rows, int count, char **values, char **names)
{
    for (int i = 0; i < count; i++)
        buf_format(rows, "%s%c", values[i] ? values[i] : "", i + 1 < count ? '|' : '\n');
    return 0;
}

/* On failure `rows` holds the reason. */
static bool query(const struct sandbox *box, const char *sql, struct buf *rows)
{
    AUTO_FREE char *path = xformat("%s/levi.db", box->levi_home);
    sqlite3 *db = NULL;
    buf_cut(rows, 0);
    bool ok = sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
              sqlite3_busy_timeout(db, PATIENCE_MS) == SQLITE_OK &&
              sqlite3_exec(db, sql, add_row, rows, NULL) == SQLITE_OK;
    if (!ok)
        buf_put(rows, sqlite3_errmsg(db));
    else if (rows->length)
        buf_cut(rows, rows->length - 1);
    sqlite3_close(db);
    return ok;
}

const char *(sandbox_query)(struct sandbox *box, const char *sql)
{
    AUTO_BUF struct buf rows = {0};
    if (!query(box, sql, &rows))
        check_fail("%s\n%s", sql, buf_text(&rows));
    return sandbox_format(box, "%s", buf_text(&rows));
}

void sandbox_expect_rows(struct sandbox *box, const char *sql, const char *rows)
{
    AUTO_BUF struct buf got = {0};
    for (int64_t since = 0; !query(box, sql, &got) || !text_same(buf_text(&got), rows);)
        if (!check_patient(&since))
            check_fail("%s\nexpected\n%s\nbut got\n%s", sql, rows, buf_text(&got));
}
