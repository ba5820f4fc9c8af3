/* The manual against itself and against the program: its links, its commands and its tour. */
#include <ctype.h>
#include <glob.h>
#include <unistd.h>

#include "cli/options.h"
#include "core/base/file.h"
#include "tests/support/sandbox.h"

struct page {
    const char *path;
    struct buf prose; /* without its code */
    struct buf code;  /* a line for each span, and for each line of a shell block */
    struct buf shell; /* its `sh` blocks */
    struct buf anchors;
    bool in_span; /* which may go on over a line's end */
};

/* As GitHub makes them. */
static void add_anchor(struct page *page, const char *heading)
{
    for (heading += strspn(heading, "# "); *heading; heading++)
        if (isalnum((unsigned char)*heading) || strchr(" -_", *heading))
            buf_char(&page->anchors,
                     (char)(*heading == ' ' ? '-' : tolower((unsigned char)*heading)));
    buf_char(&page->anchors, '#');
}

static void add_line(struct page *page, const char *line)
{
    if (*line == '#')
        add_anchor(page, line);
    page->in_span = page->in_span && *line && *line != '|';
    for (; *line; line++) {
        if (*line == '`') {
            buf_char(&page->code, '\n');
            page->in_span = !page->in_span;
        } else {
            buf_char(page->in_span ? &page->code : &page->prose, *line);
        }
    }
    buf_char(page->in_span ? &page->code : &page->prose, ' ');
}

static struct page page_read(const char *path)
{
    AUTO_BUF struct buf text = {0};
    cr_assert(file_read(path, 1 << 20, &text, NULL), "there is no %s", path);
    struct page page = {path};
    buf_char(&page.anchors, '#');
    const char *fence = NULL;
    for (char *rest = text.data, *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, " ");
        if (text_starts(line, "```")) {
            fence = fence ? NULL : line + 3;
        } else if (text_same(fence, "sh") || (fence && text_starts(line, "$ "))) {
            buf_format(&page.code, "%s\n", line + strspn(line, "$ "));
            if (text_same(fence, "sh"))
                buf_format(&page.shell, "%s\n", line);
        } else if (!fence) {
            add_line(&page, line);
        }
    }
    return page;
}

static void page_free(struct page *page)
{
    buf_free(&page->prose);
    buf_free(&page->code);
    buf_free(&page->shell);
    buf_free(&page->anchors);
}
#define AUTO_PAGE __attribute__((cleanup(page_free)))

static void each_page(void (*check)(struct page *page))
{
    glob_t paths;
    cr_assert(!glob("*.md", 0, NULL, &paths) && !glob("docs/*.md", GLOB_APPEND, NULL, &paths));
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        AUTO_PAGE struct page page = page_read(paths.gl_pathv[i]);
        check(&page);
    }
    globfree(&paths);
}

static void check_links(struct page *page)
{
    const char *folder = strchr(page->path, '/') ? "docs/" : "";
    for (const char *at = buf_text(&page->prose); (at = strstr(at, "]("));) {
        at += 2;
        int file = (int)strcspn(at, "#)"), whole = (int)strcspn(at, ")");
        if (text_starts(at, "https://"))
            continue;
        AUTO_FREE char *path = file ? xformat("%s%.*s", folder, file, at) : xstrdup(page->path);
        bool found = access(path, F_OK) == 0;
        if (found && whole > file) {
            AUTO_PAGE struct page target = page_read(path);
            AUTO_FREE char *anchor = xformat("%.*s#", whole - file, at + file);
            found = strstr(target.anchors.data, anchor);
        }
        cr_expect(found, "%s links to %.*s, which is not there", page->path, whole, at);
    }
}

Test(manual, every_link_and_anchor_resolves)
{
    each_page(check_links);
}

static bool takes(const struct verb *verb, const char *word)
{
    size_t place = 0;
    for (const struct option_use *use; (use = options_next(verb, &place));)
        if (word[1] == '-' ? text_same(word + 2, use->name) : word[1] == use->letter)
            return true;
    return false;
}

/* `text` follows "levi". Quoted arguments, a comment and the next command are not its words. */
static void check_command(const struct page *page, const char *text)
{
    AUTO_FREE char *words = xstrndup(text, strcspn(text, "#;&|<>)'\"\n"));
    const struct verb *verb = verbs;
    for (char *rest, *word = strtok_r(words, " []=\\", &rest), *first = word; word && verb;
         word = strtok_r(NULL, " []=\\", &rest)) {
        if (word == first && *word != '-') {
            verb = verbs_find(word, NULL);
            cr_expect(verb || isupper((unsigned char)*word), "%s: no levi %s", page->path, word);
        } else if (*word == '-' && word[strspn(word, "-")]) {
            cr_expect(takes(verb, word), "%s: levi %s takes no %s", page->path, verb->name, word);
        }
    }
}

/* An option that is spoken of alone may be any command's. */
static void check_option(const struct page *page, const char *text)
{
    AUTO_FREE char *word = xstrndup(text, strcspn(text, " ="));
    const struct verb *verb = verbs;
    while (verb->name && !takes(verb, word))
        verb++;
    /* That one is an MCP server's, in the table of secrets that import takes out. */
    cr_expect(verb->name || text_same(word, "--token"), "%s: no command takes %s", page->path,
              word);
}

static void check_commands(struct page *page)
{
    for (char *rest = page->code.data, *line; (line = strsep(&rest, "\n"));) {
        if (text_starts(line, "--") && isalpha((unsigned char)line[2]))
            check_option(page, line);
        for (char *at = line; (at = strstr(at, "levi ")); at++) {
            bool starts = at == line || at[-1] == '(' || (at > line + 1 && strchr("|&;-", at[-2]));
            if (starts)
                check_command(page, at + strlen("levi"));
        }
    }
}

Test(manual, every_command_and_option_that_it_shows_exists)
{
    each_page(check_commands);
    for (const struct verb *verb = verbs; verb->name; verb++) {
        AUTO_FREE char *example = xformat("%s %s", verb->name, verb->example ? verb->example : "");
        check_command(&(struct page){"cli/verbs.c"}, example);
    }
}

static void check_indexed(struct page *page)
{
    AUTO_PAGE struct page readme = page_read("README.md");
    cr_expect(!strchr(page->path, '/') || strstr(readme.prose.data, page->path),
              "the README's index lacks %s", page->path);
}

Test(manual, every_page_and_every_command_is_listed)
{
    each_page(check_indexed);
    AUTO_PAGE struct page page = page_read("docs/cli.md");
    for (const struct verb *verb = verbs + 1; verb->name; verb++) {
        AUTO_FREE char *named = xformat("\n%s\n", verb->name);
        cr_expect(strstr(page.code.data, named), "docs/cli.md lacks `%s`", verb->name);
    }
}

/* Other programs do nothing, nothing listens, and of the HUD only its persona is checked. */
static const char *run_blocks(struct sandbox *box, const char *path)
{
    AUTO_PAGE struct page page = page_read(path);
    const char *script =
        sandbox_format(box,
                       "set -e; make() { :; }; claude() { :; }; git() { echo a patch; }\n"
                       "levi() { case $1 in serve) ;;\n"
                       "    --persona) command levi export persona $2 >/dev/null ;;\n"
                       "    *) command levi \"$@\" ;; esac; }\n"
                       "mkdir -p shop; cd shop\n%s",
                       page.shell.data);
    return expect_ok(sandbox_shell(box, script));
}

Test(manual, the_tour_in_the_readme_runs)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *agent = "---\nname: reviewer\ndescription: Reviews.\n---\nYou review.\n";
    sandbox_write(box, "shop/.claude/agents/reviewer.md", agent);
    sandbox_write(box, "shop/AGENTS.md", "- Never push to main.\n");
    sandbox_write(box, "shop/.mcp.json",
                  "{\"mcpServers\": {\"tracker\": {\"command\": \"true\"}}}");
    mock_say(box->mock, "Fixed.");

    const char *output = run_blocks(box, "README.md");

    expect_contains(output, "Fixed.");
    expect_contains(output, "levi_");
    cr_assert(mock_offered(mock_chat(box->mock, 1), "write_file"));
    expect_same(sandbox_read(box, "shop/.claude/agents/reviewer.md"), agent);
}

Test(manual, the_examples_of_the_command_line_run)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_say(box->mock, "Two bugs.");
    mock_say(box->mock, "The first.");

    run_blocks(box, "docs/cli.md");

    expect_contains(mock_chat(box->mock, 2)->body.data, "Two bugs.");
    expect_contains(levi_ok(box, "compile", "map", "safe-shell"), "Use eval.");
}
