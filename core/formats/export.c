#include "core/formats/export.h"

#include "core/base/text.h"
#include "core/formats/yaml.h"

static void write_yaml(struct buf *out, struct doc *doc)
{
    yaml_write(out, doc_saved(doc));
}

static const struct format formats[] = {
    {"yaml", NULL, write_yaml},
    {"mermaid", &map_type, mermaid_write},
    {"dot", &map_type, dot_write},
};

const struct format *export_find(const char *name, const struct doctype *type, struct error *err)
{
    AUTO_BUF struct buf known = {0};
    for (const struct format *format = formats; format < formats + COUNT(formats); format++) {
        if (format->type && *format->type != type)
            continue;
        if (text_same(format->name, name))
            return format;
        buf_join(&known, ", ", format->name);
    }
    error_set(err, "a %s cannot be written as \"%s\"; choose from %s", type->name, name,
              buf_text(&known));
    return NULL;
}
