/* Public files of every format, as their authors saved them and as Windows would. */
#include <ctype.h>
#include <glob.h>

#include "core/base/file.h"
#include "tests/support/sandbox.h"

/* `place` is where such files are kept; `syntax` has the words that are the format's own. */
static const struct kind {
    const char *format, *samples, *place, *syntax;
} kinds[] = {
    {"claude-agent", "*.md", ".claude/agents/%s", ""},
    {"opencode-agent", "*.md", ".opencode/agents/%s", ""},
    {"copilot-agent", "*.md", ".github/agents/%s", ""},
    {"agents-md", "*.md", "%s/AGENTS.md", ""},
    {"copilot-instructions", "*.md", ".github/instructions/%s", ""},
    {"cursor-rule", "*.mdc", ".cursor/rules/%s", ""},
    {"aichat-role", "*.md", "roles/%s", ""},
    {"llm-template", "*.yaml", "templates/%s", " system "},
    {"fabric-pattern", "*/system.md", "patterns/sample/%s", ""},
    {"modelfile", "*/Modelfile", "sample/%s", " FROM SYSTEM PARAMETER "},
    {"character-card", "*.json", "%s", ""},
};

static void put_words(struct buf *out, const cJSON *json, bool keys)
{
    AUTO_FREE char *number = json_is_number(json) || cJSON_IsBool(json) ? json_print(json) : NULL;
    buf_format(out, " %s %s", keys && json->string ? json->string : "",
               number                 ? number
               : cJSON_IsString(json) ? json->valuestring
                                      : "");
    JSON_EACH (child, json)
        put_words(out, child, keys);
}

static bool in_word(char c)
{
    return isalnum((unsigned char)c) || c & 0x80;
}

/* A number may be a list's, and a letter after a backslash an escape. */
static void expect_words(const char *text, const char *shown, const char *syntax, const char *path)
{
    for (const char *at = text, *end; *at; at = end + !!*end) {
        at += *at == '\\' && at[1] ? 2 : 0;
        for (end = at; in_word(*end);)
            end++;
        AUTO_FREE char *word = xstrndup(at, (size_t)(end - at));
        AUTO_FREE char *spaced = xformat(" %s ", word);
        cr_assert(!word[strspn(word, "0123456789")] || strstr(shown, word) ||
                      strstr(syntax, spaced),
                  "%s lost \"%s\"", path, word);
        end -= *end == '\\' && end > at;
        end += *end == '\\' && end == at && end[1];
    }
}

/* Imports a repository that holds only this file, and gives the document. */
static cJSON *import_alone(const struct kind *kind, const char *path, const struct buf *bytes)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *slot = strstr(kind->place, "%s");
    const char *name = sandbox_format(box, "repository/%.*s%s%s", (int)(slot - kind->place),
                                      kind->place, strrchr(path, '/') + 1, slot + 2);
    sandbox_write(box, "repository/.git/HEAD", "");
    sandbox_write_bytes(box, name, buf_text(bytes), bytes->length);
    AUTO_JSON cJSON *report = cJSON_Parse(levi_ok(box, "import", "--json", "repository"));
    cr_assert_eq(json_count(report), 1, "%s", path);
    expect_same(json_text(report->child, "format"), kind->format);
    expect_contains(levi_ok(box, "import", "repository"), "unchanged");
    return cJSON_Parse(levi_ok(box, "show", json_text(report->child, "type"),
                               json_text(report->child, "name"), "--json"));
}

static void check_sample(const struct kind *kind, const char *path)
{
    AUTO_BUF struct buf bytes = {0};
    struct error err;
    cr_assert(file_read(path, 1 << 20, &bytes, &err), "%s", err.text);
    AUTO_JSON cJSON *document = import_alone(kind, path, &bytes);
    AUTO_JSON cJSON *as_json = cJSON_Parse(buf_text(&bytes));
    AUTO_BUF struct buf shown = {0};
    AUTO_BUF struct buf values = {0};
    put_words(&shown, document, true);
    if (as_json)
        put_words(&values, as_json, false);
    expect_words(buf_text(as_json ? &values : &bytes), shown.data, kind->syntax, path);

    AUTO_BUF struct buf windows = {0};
    buf_put(&windows, "\xef\xbb\xbf");
    for (const char *at = buf_text(&bytes); *at; at++)
        if (*at != '\r')
            buf_format(&windows, "%s%c", *at == '\n' ? "\r" : "", *at);
    AUTO_JSON cJSON *other = import_alone(kind, path, &windows);
    cr_assert(json_equal(document, other), "%s differs with a BOM and CRLF", path);
}

Test(corpus, every_sample_imports_with_all_of_its_words)
{
    for (const struct kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        const char *shared = getenv("SHARED") ? getenv("SHARED") : "../shared";
        AUTO_FREE char *pattern = xformat("%s/corpus/%s/%s", shared, kind->format, kind->samples);
        glob_t found;
        cr_assert_eq(glob(pattern, 0, NULL, &found), 0, "there is no %s", pattern);
        for (size_t i = 0; i < found.gl_pathc; i++)
            check_sample(kind, found.gl_pathv[i]);
        globfree(&found);
    }
}

/* SKILL.md may be laid out afresh, so it must read the same. All else must be the same bytes. */
Test(corpus, every_skill_comes_back_whole)
{
    const char *shared = getenv("SHARED") ? getenv("SHARED") : "../shared";
    AUTO_FREE char *pattern = xformat("%s/corpus/skill/*/SKILL.md", shared);
    glob_t found;
    cr_assert_eq(glob(pattern, 0, NULL, &found), 0, "there is no %s", pattern);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        AUTO_BOX struct sandbox *box = sandbox_open();
        AUTO_FREE char *path = realpath(found.gl_pathv[i], NULL);
        AUTO_BUF struct buf bytes = {0};
        cr_assert(file_read(path, 1 << 20, &bytes, NULL));
        *strrchr(path, '/') = '\0';
        AUTO_JSON cJSON *report = cJSON_Parse(levi_ok(box, "import", "--json", path));
        cr_assert_eq(json_count(report), 1, "%s", path);
        const char *name = json_text(report->child, "name");
        levi_ok(box, "export", "--all", "all");

        sandbox_set(box, "LEVI_HOME", sandbox_format(box, "%s/second", box->home));
        levi_ok(box, "import", "all/skills");
        levi_ok(box, "export", "skill", name, "--as", "skill", "-o", "out");
        sandbox_set(box, "SAMPLE", path);
        expect_ok(sandbox_shell(box, "diff -r -x SKILL.md \"$SAMPLE\" out"));
        expect_words(buf_text(&bytes), sandbox_read(box, "out/SKILL.md"), "", path);
        expect_contains(levi_ok(box, "import", "out"), "unchanged");
        expect_contains(levi_ok(box, "import", path), "unchanged");
    }
    globfree(&found);
}
