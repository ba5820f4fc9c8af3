#include "core/formats/yaml.h"

#include <strings.h>
#include <yaml.h>

#include "core/base/text.h"

/* The longest list of short scalars that still goes on one line. */
enum { FLOW_WIDTH = 72 };

static int collect(void *out, unsigned char *bytes, size_t length)
{
    buf_add(out, (const char *)bytes, length);
    return 1;
}

static void emit(yaml_emitter_t *emitter, yaml_event_t *event, int initialised)
{
    if (!initialised || !yaml_emitter_emit(emitter, event))
        die("cannot write YAML: %s", emitter->problem ? emitter->problem : "invalid text");
}

/* Whether a reader with no schema would take this text, unquoted, for something else. */
static bool looks_typed(const char *text)
{
    static const char *const words[] = {"", "~", "null", "true", "false", "yes", "no", "on", "off"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (!strcasecmp(text, words[i]))
            return true;
    return !text[strspn(text, "0123456789+-.:_eExXoO")] && strpbrk(text, "0123456789");
}

static void write_scalar(yaml_emitter_t *emitter, const char *text, yaml_scalar_style_t style)
{
    AUTO_BUF struct buf bytes = {0};
    for (const char *nul; (nul = strstr(text, TEXT_NUL)); text = nul + 2) {
        buf_add(&bytes, text, (size_t)(nul - text));
        buf_char(&bytes, '\0');
    }
    buf_put(&bytes, text);
    yaml_event_t event;
    emit(emitter, &event,
         yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)bytes.data,
                                      (int)bytes.length, 1, 1, style));
}

static yaml_scalar_style_t style_for(const char *text)
{
    /* Only escapes keep these line ends as they are. */
    if (strchr(text, '\r') || strstr(text, "\xc2\x85") || looks_typed(text))
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    return strchr(text, '\n') ? YAML_LITERAL_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
}

static bool fits_one_line(const cJSON *parent)
{
    size_t width = 0;
    JSON_EACH (item, parent) {
        const char *text = cJSON_IsString(item) ? item->valuestring : "0000";
        if (item->child || strpbrk(text, " \n"))
            return false;
        width += strlen(text) + 2 + (cJSON_IsObject(parent) ? strlen(item->string) + 2 : 0);
    }
    return width <= FLOW_WIDTH;
}

static void write_node(yaml_emitter_t *emitter, const cJSON *node, bool nested)
{
    yaml_event_t event;
    bool flow = nested && fits_one_line(node);
    if (cJSON_IsObject(node)) {
        emit(emitter, &event,
             yaml_mapping_start_event_initialize(
                 &event, NULL, NULL, 1, flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE));
        JSON_EACH (member, node) {
            write_scalar(emitter, member->string, style_for(member->string));
            write_node(emitter, member, true);
        }
        emit(emitter, &event, yaml_mapping_end_event_initialize(&event));
    } else if (cJSON_IsArray(node)) {
        emit(emitter, &event,
             yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                                  flow ? YAML_FLOW_SEQUENCE_STYLE
                                                       : YAML_BLOCK_SEQUENCE_STYLE));
        JSON_EACH (item, node)
            write_node(emitter, item, true);
        emit(emitter, &event, yaml_sequence_end_event_initialize(&event));
    } else if (cJSON_IsString(node)) {
        write_scalar(emitter, node->valuestring, style_for(node->valuestring));
    } else {
        AUTO_FREE char *literal = json_print(node);
        write_scalar(emitter, literal, YAML_PLAIN_SCALAR_STYLE);
    }
}

void yaml_write(struct buf *out, const cJSON *tree)
{
    yaml_emitter_t emitter;
    yaml_event_t event;
    if (!yaml_emitter_initialize(&emitter))
        die("out of memory");
    yaml_emitter_set_output(&emitter, collect, out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    emit(&emitter, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(&emitter, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
    write_node(&emitter, tree, false);
    emit(&emitter, &event, yaml_document_end_event_initialize(&event, 1));
    emit(&emitter, &event, yaml_stream_end_event_initialize(&event));
    yaml_emitter_delete(&emitter);
}
