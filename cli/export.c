#include "core/formats/export.h"

#include <sys/stat.h>

#include "cli/output.h"
#include "core/base/text.h"
#include "core/formats/origins.h"
#include "core/formats/transcript.h"
#include "core/skills/layers.h"
#include "core/skills/skill.h"

/* NULL for standard output. */
static const char *path_given(const struct arguments *arguments)
{
    return arguments->check                    ? arguments->check
           : text_same(arguments->output, "-") ? NULL
                                               : arguments->output;
}

static enum status deliver(const struct arguments *arguments, struct doc *doc, const char *path,
                           struct rendering *rendering)
{
    const struct format *format = rendering->format;
    if (!path) {
        if (json_first(rendering->files))
            output_note("note: its bundled files are left out; write them all with -o DIR");
        AUTO_BUF struct buf text = {0};
        text_adopt(&text, buf_text(&rendering->bytes), rendering->bytes.length);
        output_text(buf_text(&text));
        return STATUS_OK;
    }
    enum target_state target = export_target(doc, path, rendering, NULL);
    if (arguments->check)
        return target == TARGET_CURRENT
                   ? STATUS_OK
                   : output_error(STATUS_FAILED, "%s is %s", path,
                                  target == TARGET_ABSENT ? "missing" : "out of date");
    AUTO_JSON cJSON *changes = export_changes(doc, path, rendering);
    if (target == TARGET_FOREIGN && !arguments->force) {
        const char *first = changes->child ? changes->child->valuestring : "";
        AUTO_FREE char *why =
            strstr(first, EXPORT_FOREIGN) ? xstrdup(first) : xformat("%s " EXPORT_FOREIGN, path);
        return output_error(STATUS_FAILED, "%s; %s, or use --force to overwrite it", why,
                            format && format->sensitive ? "write to a new file"
                                                        : "import it first");
    }
    JSON_EACH (change, target == TARGET_ABSENT || target == TARGET_UNFIT ? NULL : changes)
        output_note("note: %s", change->valuestring);
    struct error err;
    if (!export_write(doc, format, path, rendering, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    output_note(target == TARGET_CURRENT ? "%s is up to date" : "wrote %s", path);
    return STATUS_OK;
}

static enum status export_conversation(const struct arguments *arguments)
{
    bool as_json = text_same(arguments->as, "json");
    if (arguments->as && !as_json && !text_same(arguments->as, "markdown"))
        return output_error(STATUS_USAGE, "a conversation is written as markdown or json");
    char *end;
    int64_t id = strtoll(arguments->words[1], &end, 10);
    struct error err = {"name a conversation by its number, from `levi list conversations`"};
    struct conversation *conversation = *end ? NULL : conversation_open(id, &err);
    if (!conversation)
        return output_error(STATUS_FAILED, "%s", err.text);
    AUTO_BUF struct buf text = {0};
    AUTO_RENDERING struct rendering rendering = {0};
    transcript_write(&text, conversation, as_json);
    conversation_free(conversation);
    text_release(&rendering.bytes, text.data, text.length);
    return deliver(arguments, NULL, path_given(arguments), &rendering);
}

static bool names_a_folder(const char *path)
{
    struct stat status;
    return path && (format_has_suffix(path, "/") || format_fit(&skill_format, path, NULL) ||
                    (stat(path, &status) == 0 && S_ISDIR(status.st_mode)));
}

/* Without `stored`, the document only stands in for a skill of another layer. */
static enum status export_one(const struct arguments *arguments, struct doc *doc, bool stored)
{
    struct error err;
    const struct format *format = NULL;
    const char *path = path_given(arguments);
    const char *usual =
        doc->type == skill_type && names_a_folder(path) ? skill_format.name : "yaml";
    AUTO_FREE char *absolute = origin_absolute(path ? path : "");
    /* Without --as, the document's own file keeps its format. */
    if (arguments->as || !origin_holds(doc, absolute, &format))
        format = format_find(arguments->as ? arguments->as : usual, doc->type, &err);
    else if (!format)
        error_set(&err, "the format of %s can only be read; choose another with --as", path);
    if (!format)
        return output_error(STATUS_USAGE, "%s", err.text);
    AUTO_RENDERING struct rendering rendering = {0};
    if (!export_render(doc, format, path, &rendering, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    JSON_EACH (note, arguments->check ? NULL : rendering.notes)
        output_note("note: %s", note->valuestring);
    if (rendering.drops_restriction && !arguments->check) {
        if (!arguments->force)
            return output_error(STATUS_FAILED,
                                "%s cannot hold the tool restrictions of %s \"%s\"; use --force "
                                "to export it without them",
                                format->name, doc->type->name, doc->name);
        output_note("note: its tool restrictions are left out");
    }
    AUTO_FREE char *place = path ? export_place(doc, format, path) : NULL;
    return deliver(arguments, stored ? doc : NULL, place, &rendering);
}

/* A project's or a built-in skill, unless the user has one of that name with something in it. */
static cJSON *skill_of_a_layer(const struct arguments *arguments)
{
    if (doctype_find(arguments->words[0], NULL) != skill_type)
        return NULL;
    struct doc *own = doc_find(skill_type, arguments->words[1], NULL);
    struct skill skill;
    struct error err;
    if ((own && !skill_is_bare(doc_saved(own))) ||
        !skills_find(VIEW_SAVED, arguments->words[1], &skill, &err) || skill.layer == LAYER_USER)
        return NULL;
    cJSON *body = skill_whole(&skill, &err);
    if (!body)
        output_note("%s", err.text);
    return body;
}

static enum status export_document(const struct arguments *arguments)
{
    AUTO_JSON cJSON *body = skill_of_a_layer(arguments);
    if (body) {
        struct doc layered = {skill_type, .revision = 1, .saved = body};
        layered.name = json_get(body, "name")->valuestring;
        return export_one(arguments, &layered, false);
    }
    enum status status;
    struct doc *doc = command_document(arguments, &status);
    return doc ? export_one(arguments, doc, true) : status;
}

static enum status export_everything(const struct arguments *arguments)
{
    AUTO_JSON cJSON *problems = json_array();
    AUTO_JSON cJSON *removed = json_array();
    size_t count = export_all(arguments->all, arguments->force, removed, problems);
    JSON_EACH (path, removed)
        output_note("note: removed %s, whose document has gone", path->valuestring);
    JSON_EACH (problem, problems)
        output_error(STATUS_FAILED, "%s", problem->valuestring);
    if (count)
        output_note("%s holds %zu document%s", arguments->all, count, plural(count));
    return json_first(problems) ? STATUS_FAILED : STATUS_OK;
}

enum status command_export(const struct arguments *arguments)
{
    if (arguments->all && !arguments->count && !arguments->as && !arguments->output &&
        !arguments->check)
        return export_everything(arguments);
    if (arguments->all || arguments->count != 2 || (arguments->output && arguments->check))
        return output_error(STATUS_USAGE, arguments->output && arguments->check
                                              ? "give -o or --check, not both"
                                              : "give TYPE NAME, or --all DIR alone");
    return command_names_conversations(arguments) ? export_conversation(arguments)
                                                  : export_document(arguments);
}
