/* A pattern, a path, and then the bytes of both a .gitignore and a git index. */
#include <fcntl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/projects/glob.h"
#include "core/projects/ignore.h"
#include "core/projects/tracked.h"
#include "tests/fuzz/fuzz.h"

#define FOLDER LEVI_FOLDER "/globs/scratch"

static void check_globs(const char *pattern, const char *path)
{
    bool matches = glob_match(pattern, path);
    REQUIRE(strpbrk(pattern, "*?[\\") || matches == text_same(pattern, path));
    REQUIRE(strpbrk(pattern, "*?[\\") || matches == glob_match_bytes(pattern, path));
    REQUIRE(glob_match("**", path));
    struct globs globs = {0};
    struct error err;
    if (globs_parse(&globs, pattern, &err))
        globs_choose(&globs, path, 0);
    else
        fuzz_text(err.text);
    globs_free(&globs);
}

static void check_ignore(const char *path, const char *bytes, size_t length)
{
    REQUIRE(file_make_folder(FOLDER, NULL));
    int folder = open(FOLDER, O_RDONLY);
    int file = openat(folder, ".gitignore", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    REQUIRE(write(file, bytes, length) == (ssize_t)length);
    close(file);
    struct ignore ignore = {0};
    struct ignore_mark mark = ignore_enter(&ignore, (struct ignore_folder){folder});
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (*name) {
        ignore_judge(&ignore, path, name, length % 2);
        ignore_leave(&ignore, mark);
        REQUIRE(ignore_judge(&ignore, path, name, false) == IGNORED_NOT);
    }
    ignore_free(&ignore);
    close(folder);
}

void fuzz_input(const char *bytes, size_t length)
{
    const char *end = bytes + length;
    AUTO_FREE char *pattern = fuzz_line(&bytes, end);
    AUTO_FREE char *path = fuzz_line(&bytes, end);
    check_globs(pattern, path);
    size_t left = (size_t)(end - bytes);
    if (!text_starts(bytes, "DIRC")) {
        check_ignore(path, bytes, left);
        return;
    }
    AUTO_FREE char *index = memcpy(xmalloc(left), bytes, left);
    struct tracked tracked = {0};
    tracked_parse(&tracked, index, left);
    tracked_has(&tracked, path);
    tracked_free(&tracked);
}
