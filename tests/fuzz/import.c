/* Any file is refused in words, or gives documents that can be stored, exported and read again. */
#include <fcntl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/formats/adapt.h"
#include "core/formats/export.h"
#include "core/formats/foreign/png.h"
#include "core/formats/sources.h"
#include "core/formats/yaml.h"
#include "tests/fuzz/fuzz.h"

#define SCRATCH LEVI_FOLDER "/import/scratch"

/* The first line names one of these, or picks one by chance. */
static const char *const places[] = {
    "own.yaml",
    ".claude/agents/a.md",
    ".opencode/agents/a.md",
    ".github/agents/a.agent.md",
    "AGENTS.md",
    ".github/instructions/a.instructions.md",
    ".cursor/rules/a.mdc",
    "roles/a.md",
    "roles.yaml",
    "templates/a.yaml",
    "patterns/a/system.md",
    "Modelfile",
    "card.json",
    "card.png",
    "skills/a/SKILL.md",
    ".mcp.json",
    ".vscode/mcp.json",
    "stray.md",
    "stray",
};

static struct sources read_as(const char *place, const char *bytes, size_t length,
                              const struct format *format)
{
    AUTO_FREE char *path = xformat(SCRATCH "/%s", place);
    AUTO_FREE char *folder = xstrndup(path, (size_t)(filepath_name(path) - path));
    REQUIRE(file_make_folder(folder, NULL));
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    REQUIRE(fd >= 0 && file_write_fd(fd, bytes, length) && close(fd) == 0);
    struct sources sources = {0};
    sources_add(&sources, path, format);
    REQUIRE(unlink(path) == 0 && sources.count == 1);
    fuzz_text(sources.at->problem.text);
    fuzz_tree(sources.at->notes);
    return sources;
}

static const struct doctype *accepted(const struct format *format, cJSON *body, struct error *err)
{
    if (format->own)
        return doctype_accept_yaml(body, err);
    AUTO_FREE char *name = adapt_name(json_text_or(body, "name", ""));
    json_set_text(body, "name", name);
    const struct doctype *type = doctype_find(json_text(body, "type"), NULL);
    return doctype_accept(type, body, NULL, err) ? type : NULL;
}

static void check_export(struct doc *doc, const struct format *format, const char *place)
{
    struct error err;
    AUTO_RENDERING struct rendering out = {0};
    if (!export_render(doc, format, NULL, &out, &err) || !format->read)
        return;
    struct sources again = read_as(place, buf_text(&out.bytes), out.bytes.length, format);
    if (format->own) {
        fuzz_same(again.at->problem.text, "");
        fuzz_same(accepted(format, again.at->documents->child, &err) ? "" : err.text, "");
        fuzz_same_json(again.at->documents->child, doc->saved);
    } else if (text_valid(buf_text(&out.bytes), out.bytes.length) == strlen(buf_text(&out.bytes)) &&
               strlen(buf_text(&out.bytes)) == out.bytes.length) {
        fuzz_same(again.at->problem.text, "");
    }
    sources_free(&again);
}

static void check_document(const struct format *format, cJSON *body, const char *place)
{
    struct error err;
    struct doc doc = {accepted(format, body, &err), "id", .revision = 1, .saved = body};
    if (!doc.type) {
        fuzz_text(err.text);
        return;
    }
    fuzz_tree(body);
    doc.name = json_get(body, "name")->valuestring;
    check_export(&doc, &yaml_format, places[0]);
    if (!format->own)
        check_export(&doc, format, place);
}

/* No fuzzer would guess them. A chunk is a length, a type, its data and a checksum. */
static void mend_checksums(unsigned char *png, size_t length)
{
    for (size_t at = 8, size; at + 12 <= length; at += size + 12) {
        size = (size_t)png[at + 2] << 8 | png[at + 3];
        if (size > length - at - 12)
            return;
        uint32_t sum = png_checksum((const char *)png + at + 4, size + 4);
        for (size_t i = 0; i < 4; i++)
            png[at + 8 + size + i] = (unsigned char)(sum >> (24 - 8 * i));
    }
}

void fuzz_input(const char *bytes, size_t length)
{
    fuzz_store("import");
    size_t line = strcspn(bytes, "\n"), skipped = MIN(line + 1, length);
    const char *place = places[text_hash(bytes, line) % COUNT(places)];
    for (size_t i = 0; i < COUNT(places); i++)
        if (strlen(places[i]) == line && text_starts(bytes, places[i]))
            place = places[i];
    AUTO_BUF struct buf file = {0};
    buf_add(&file, bytes + skipped, length - skipped);
    if (text_starts(file.data, PNG_MAGIC) && file.length % 16)
        mend_checksums((unsigned char *)file.data, file.length);

    struct sources sources = read_as(place, file.data, file.length, NULL);
    JSON_EACH (body, *sources.at->problem.text ? NULL : sources.at->documents)
        check_document(sources.at->format, body, place);
    sources_free(&sources);
}
