/* The limits of docs/limits.md: what is at one passes, and what is past it is refused. */
#include <unistd.h>

#include "core/formats/foreign/png.h"
#include "core/providers/dialect.h"
#include "tests/cli/asking.h"

#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ASAN 1
#elif defined(__has_feature)
#define UNDER_ASAN __has_feature(address_sanitizer)
#endif
#if defined(UNDER_ASAN) && UNDER_ASAN
#define CAP "" /* it reserves terabytes */
#else
#define CAP "[ \"$TSAN_OPTIONS\" ] || ulimit -d 262144; "
#endif

#define capped(box, line) sandbox_shell(box, CAP line)
#define AGENT ".claude/agents/a.md"
#define CARD "{\"name\":\"a\",\"first_mes\":\"b\",\"x\":"
#define DELTA "data: {\"choices\":[{\"delta\":{"
#define STOP "data: {\"choices\":[{\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n"

enum { KIB = 1 << 10, MIB = 1 << 20 };

/* A ^ in `unit` stands for its number, from 1. */
static char *repeated(const char *before, const char *unit, size_t count, const char *after)
{
    struct buf text = {0};
    const char *mark = strchr(unit, '^');
    size_t length = strlen(unit);
    buf_put(&text, before);
    for (size_t i = 1; i <= count; i++) {
        if (mark)
            buf_format(&text, "%.*s%zu%s", (int)(mark - unit), unit, i, mark + 1);
        else
            buf_add(&text, unit, length);
    }
    buf_put(&text, after);
    return buf_take(&text);
}

static const char *revisions(struct sandbox *box)
{
    levi_ok(box, "list", "maps");
    return sandbox_query(box, "SELECT count(*) FROM revisions");
}

struct shape {
    const char *path, *before, *unit, *after;
    size_t most;           /* units that are within the limit */
    size_t huge;           /* units that come near the limit on the file */
    const char *complaint; /* one unit past `most` */
};

static struct program *import_units(struct sandbox *box, const struct shape *shape, size_t count)
{
    AUTO_FREE char *text = repeated(shape->before, shape->unit, count, shape->after);
    sandbox_write(box, shape->path, text);
    const char *line = sandbox_format(box, CAP "levi import %s", shape->path);
    return sandbox_shell(box, line);
}

static void expect_limits(const struct shape *shapes, size_t count)
{
    for (const struct shape *shape = shapes; shape < shapes + count; shape++) {
        AUTO_BOX struct sandbox *box = sandbox_open();
        const char *before = revisions(box);
        expect_failure(import_units(box, shape, shape->most + 1), 1, shape->complaint);
        expect_failure(import_units(box, shape, shape->huge), 1, "than the limit of");
        expect_same(revisions(box), before);
        expect_contains(expect_ok(import_units(box, shape, shape->most)), "created");
    }
}

Test(limits, rules_and_links)
{
    static const struct shape shapes[] = {
        {"AGENTS.md", "", "- Check ^.\n", "", 5000, 200000,
         "AGENTS.md:5001: more rules than the limit of 5000"},
        {"AGENTS.md", "# Rules: m\n", "^. MUST: Check.\n", "", 5000, 700000,
         "AGENTS.md:5002: more rules than the limit of 5000"},
        {"m.yaml", "type: map\nname: m\nrules:\n", "- {kind: must, text: Check ^.}\n", "", 5000,
         200000, "must be at most 5000 items, not 5001"},
    };
    expect_limits(shapes, COUNT(shapes));

    AUTO_BOX struct sandbox *box = sandbox_open();
    const struct shape links = {"AGENTS.md", "# Rules: m\n1. MUST: a\n   Do this before rules ",
                                "2,", "."};
    expect_failure(import_units(box, &links, 20001), 1, ":2: more links than the limit of 20000");
    expect_failure(import_units(box, &links, 8000000), 1, ":2: more links than the limit of 20000");
    const struct shape tools = {"AGENTS.md", "# Rules: m\n1. MUST: a\n   Tools for this: ", "t,",
                                "."};
    expect_failure(import_units(box, &tools, 8000000), 1, "larger than the limit of 1 MiB");
}

Test(limits, yaml)
{
    static const struct shape shapes[] = {
        {"p.yaml", "type: persona\nname: p\nextras: {x: {y: [", "a,", "]}}", 20000, 8000000,
         "p.yaml:3: more items in a row than the limit of 20000"},
        {"p.yaml", "type: persona\nname: p\nextras:\n x:\n", "  k^: 1\n", "", 20000, 1000000,
         "p.yaml:20005: more items in a row"},
        {"p.yaml", "type: persona\nname: p\n", "---\n", "", 19999, 4000000, "limit of 20000"},
        {"p.yaml", "type: persona\nname: p\nextras:\n x:\n  y:\n   ", "- ", "a", 61, 8000000,
         "p.yaml:6: nested deeper than the limit of 64"},
    };
    expect_limits(shapes, COUNT(shapes));

    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_FREE char *row = repeated("- [", "a,", 999, "]\n");
    const struct shape table = {"p.yaml", "type: persona\nname: p\nextras:\n", row, ""};
    expect_failure(import_units(box, &table, 8000), 1, "503: more values than the limit of 500000");
    const struct shape json = {"p.yaml", "[", "0,", "0]"};
    expect_failure(import_units(box, &json, 8000000), 1, "1: more items in a row than the limit");
    const struct shape tags = {"p.yaml", "", "%TAG !t^! a\n", "---\ntype: persona\nname: p\n"};
    expect_failure(import_units(box, &tags, 800000), 1, "%TAG lines than the limit of 100");
}

Test(limits, front_matter)
{
    static const struct shape shapes[] = {
        {AGENT, "---\nk: ", "a", "\n---\nHelp.", 64 * KIB - 4, 15 << 20,
         "a.md:1: the front matter is larger than the limit of 64 KiB"},
        {"a.mdc", "---\nk: ", "a", "\n---\nHelp.", 64 * KIB - 4, 15 << 20, "64 KiB"},
        {"roles/a.md", "---\nk: ", "[", "\n---\nHelp.", 64 * KIB - 4, 15 << 20, "64 KiB"},
        {AGENT, "---\ndisallowedTools: ", "t^,", "\n---\nHelp.", 1000, 9000,
         "more tools in one list than the limit of 1000"},
        {"roles.yaml", "- name: a\n  prompt: b\n  use_tools: ", "a,", "", 1000, 8000000, "of 1000"},
    };
    expect_limits(shapes, COUNT(shapes));
}

Test(limits, templates_and_modelfiles)
{
    static const struct shape shapes[] = {
        {"templates/a.yaml", "system:", " $v^", "", 100, 1500000,
         "$variables than the limit of 100"},
        {"templates/a.yaml", "system: a\ntools: [", "t^,", "]", 1000, 20000, "limit of 1000"},
        {"templates/a.yaml", "system: a\n", "#\n", "", 20000, 8000000, "limit of 20000"},
        {"Modelfile", "FROM a\n", "PARAMETER p^ 1\n", "", 4999, 700000,
         "Modelfile:5001: more instructions and comments than the limit of 5000"},
    };
    expect_limits(shapes, COUNT(shapes));
}

Test(limits, cards)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const struct shape wide = {"a.json", CARD "[", "1,", "1]}"}, deep = {"a.json", CARD, "[", ""};
    expect_failure(import_units(box, &wide, 20000), 1, "limit of 20000");
    expect_failure(import_units(box, &wide, 8000000), 1, "more values than the limit of 1000000");
    expect_failure(import_units(box, &deep, 1000), 1, "nested deeper than the limit of 1000");
    expect_failure(import_units(box, &deep, 15 << 20), 1, "nested deeper than the limit of 1000");

    AUTO_FREE char *named = repeated("{\"name\":\"", "n", 100000, "\",\"first_mes\":\"");
    const struct shape macros = {"a.json", named, "{{char}}", "\"}"};
    expect_failure(import_units(box, &macros, 1000000), 1, "larger than the limit of 16 MiB");
}

Test(limits, texts_in_a_png)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    char chunk[15] = "\0\0\0\3tEXta\0b";
    uint32_t sum = png_checksum(chunk + 4, 7);
    for (size_t i = 0; i < 4; i++)
        chunk[11 + i] = (char)(sum >> (24 - 8 * i));
    AUTO_BUF struct buf png = {0};
    buf_put(&png, PNG_MAGIC "\r\n\x1a\n");
    for (size_t i = 0; i < 1001; i++)
        buf_add(&png, chunk, sizeof chunk);
    sandbox_write_bytes(box, "a.png", png.data, png.length);
    expect_failure(capped(box, "levi import a.png"), 1, "more texts than the limit of 1000");
}

/* Without the program, since the mock would have to hold all of it. */
Test(limits, a_response_that_says_nothing_for_ever)
{
    AUTO_FREE char *comment = repeated(":", " ", MIB - 2, "\n");
    struct message *reply = message_new(ROLE_ASSISTANT);
    struct reading reading;
    reading_start(&reading, &completions_dialect, reply);
    for (size_t i = 0; i < 256; i++)
        reading_feed(&reading, comment, MIB);
    cr_assert_not(reading.closed);
    reading_feed(&reading, ":", 1);
    cr_assert(reading.closed);
    expect_contains(reading.problem.error.text, "larger than the limit of 256 MiB");
    reading_free(&reading);
    message_free(reply);
}

/* Each of these would be saved, and then exported as YAML that could not be imported again. */
Test(limits, what_is_imported_can_be_exported_and_imported_again)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_FREE char *closing = repeated("", "]", 62, "}");
    const struct shape deep = {"a.json", CARD, "[", closing};
    expect_failure(import_units(box, &deep, 62), 1, "nested deeper than the limit of 64");
    sandbox_write(box, "a.json", CARD "1,\"x\":2}");
    expect_failure(levi(box, "import", "a.json"), 1, "duplicate key \"x\"");

    const struct shape long_key = {"a.json", CARD "[{\"", "k", "\":{\"a b\":\"c d\"},\"e\":1}]}"};
    expect_ok(import_units(box, &long_key, 2000));
    expect_same(expect_ok(capped(box, "levi show persona a | levi import -")),
                "unchanged persona a\n");
}

Test(limits, markdown_nested_to_any_depth_keeps_its_words)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const struct shape quotes = {"a.mdc", "", "> - ", "Deepest."};
    expect_ok(import_units(box, &quotes, 1000000));
    expect_contains(levi_ok(box, "compile", "map", "a"), "> - Deepest.");

    AUTO_FREE char *reply = repeated("", "> - [*", 20000, " Deepest.");
    mock_say(box->mock, reply);
    AUTO_HUD struct hud *hud = shell_on_tty(box, 80, 24, CAP "exec levi ask Go");
    expect_wrapped(hud, "Deepest.");
    expect_exit(hud, 0);
}

static void make_sparse(struct sandbox *box, const char *name, const char *start, off_t size)
{
    check_system(truncate(sandbox_write(box, name, start), size) == 0, "truncate");
}

Test(limits, files_and_pipes)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const struct shape padded = {"p.yaml", "type: persona\nname: p\n#", "a", ""};
    size_t most = (size_t)16 * MIB - strlen(padded.before);
    expect_failure(import_units(box, &padded, most + 1), 1, "larger than the limit of 16 MiB");
    expect_ok(import_units(box, &padded, most));

    make_sparse(box, "AGENTS.md", "- a\n", (off_t)8 << 30);
    sandbox_write(box, "q.yaml", "type: persona\nname: q\n");
    const char *out = expect_failure(capped(box, "levi import AGENTS.md q.yaml"), 1,
                                     "AGENTS.md: larger than the limit of 16 MiB");
    expect_same(out, "created persona q\n");
    expect_failure(capped(box, "levi export persona q --as yaml --force -o AGENTS.md"), 1,
                   "not a text file that can be read");
    expect_failure(capped(box, "yes | levi import -"), 1, "stdin: larger than the limit of 16 MiB");
    expect_failure(capped(box, "yes | levi ask"), 1, "input: larger than the limit of 16 MiB");
    expect_failure(capped(box, "yes | head -c 16777217 | levi ask"), 1, "limit of 16 MiB");
    cr_assert_eq(mock_chats(box->mock), 0);
}

Test(limits, attachments)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_FREE char *text = repeated("", "a", (size_t)4 * MIB + 1, "");
    sandbox_write(box, "a.txt", text);
    make_sparse(box, "a.png", "\x89PNG", (off_t)16 * MIB + 1);
    make_sparse(box, "b.png", "\x89PNG", (off_t)8 << 30);
    expect_failure(capped(box, "levi ask --file a.txt Go"), 1,
                   "a.txt: larger than the limit of 4 MiB");
    expect_failure(capped(box, "levi ask --file a.png Go"), 1,
                   "a.png: larger than the limit of 16 MiB");
    expect_failure(capped(box, "levi ask --file b.png Go"), 1,
                   "b.png: larger than the limit of 16 MiB");
    cr_assert_eq(mock_chats(box->mock), 0);
}

Test(limits, the_hud_starts_with_a_huge_config_and_keeps_its_text_after_a_huge_paste)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "LEVI_HOME", box->home);
    make_sparse(box, "config.yaml", "editor: vi\n", (off_t)8 << 30);
    AUTO_HUD struct hud *hud = hud_ready(shell_on_tty(box, 200, 24, CAP "exec levi"));
    expect_wrapped(hud, "larger than the limit of 256 KiB");
    type(hud, "Kept");
    AUTO_FREE char *text = repeated("", "a", (size_t)8 * MIB + 1, "");
    paste(hud, text);
    expect_text(hud, "a paste holds at most 8 MiB");
    type(hud, " whole.");
    expect_text(hud, "Kept whole.");
}

Test(limits, a_paste_of_too_many_rules_adds_none)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, "type: map\nname: m\n", "import", "-"));
    AUTO_HUD struct hud *hud = hud_ready(shell_on_tty(box, 200, 24, CAP "exec levi --map m"));
    AUTO_FREE char *text = repeated("", "- a\n", (size_t)2 * MIB, "");
    press(hud, "f3");
    paste(hud, text);
    expect_wrapped(hud, "5000");
    paste(hud, "- One.\n- Two.\n");
    expect_text(hud, "Added 2 rules");
}

/* The response never ends, so only a refusal can end the command. What came before it is kept. */
static void expect_reply_refused(const char *before, const char *unit, size_t count,
                                 const char *after, const char *complaint)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_FREE char *opening = xformat(DELTA "\"content\":\"Kept.\"}}]}\n\n%s", before);
    AUTO_FREE char *body = repeated(opening, unit, count, after);
    mock_queue(box->mock, (struct mock_reply){200, EVENT_STREAM, body, .rest = STOP});
    const char *out = expect_failure(capped(box, "levi ask Go"), 1, complaint);
    cr_assert(text_starts(out, "Kept."));
    expect_rows(box, "SELECT count(*) FROM messages WHERE body LIKE '%\"Kept.%'", "1");
    cr_assert_eq(mock_chats(box->mock), 1);
}

Test(limits, events)
{
    expect_reply_refused(DELTA "\"content\":\"", "a", (size_t)16 * MIB, "", "limit of 16 MiB");
    expect_reply_refused("data: [\n", "data: \"aaaaaaaaaaaaaaaaaaaaaaaaaaaa\",\n", MIB, "",
                         "an event is larger than the limit of 16 MiB");
    expect_reply_refused("data: [", "1,", 8000000, "1]\n\n", "values than the limit of 1000000");
    expect_reply_refused("data: ", "[", 1001, "\n\n", "deeper than the limit of 1000");
}

Test(limits, replies)
{
    AUTO_FREE char *words = repeated(DELTA "\"content\":\"", "word ", 20000, "\"}}]}\n\n");
    expect_reply_refused("", words, 168, STOP, "text is larger than the limit of 16 MiB");
    expect_reply_refused("", words, 200, "", "text is larger than the limit of 16 MiB");
    expect_reply_refused("", DELTA "\"reasoning\":\"a\",\"content\":\"b\"}}]}\n\n", 5000, "",
                         "more parts than the limit of 10000");
    AUTO_FREE char *details = repeated(DELTA "\"reasoning_details\":[", "1,", 10000, "1]}}]}\n\n");
    expect_reply_refused("", details, 800, "", "other data are larger than the limit");
}

Test(limits, tool_calls)
{
    const char *call =
        DELTA "\"tool_calls\":[{\"id\":\"c\",\"function\":{\"name\":\"f\",\"arguments\":\"";
    expect_reply_refused(call, "a", (size_t)4 * MIB + 1, "\"}}]}}]}\n\n" STOP,
                         "arguments are larger than the limit of 4 MiB");
    expect_reply_refused(
        "", DELTA "\"tool_calls\":[{\"index\":^,\"function\":{\"name\":\"f\"}}]}}]}\n\n", 513, "",
        "more than 512 tool calls");

    AUTO_BOX struct sandbox *box = sandbox_open();
    const struct shape prompt = {"p.yaml", "type: persona\nname: p\nprompt: ", "a", ""};
    expect_ok(import_units(box, &prompt, (size_t)8 * MIB));
    expect_failure(capped(box, "levi call --persona p get_persona"), 1,
                   "Not done: the result is larger than the limit of 8 MiB");
    AUTO_FREE char *deep = repeated("", "[", 1001, "");
    expect_failure(levi(box, "call", "--persona", "p", "get_persona", deep), 1,
                   "nested deeper than the limit of 1000");
}
