#include "core/store/settings.h"

#include <errno.h>
#include <unistd.h>

#include "core/base/assets.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/formats/yaml.h"
#include "core/store/home.h"

enum { SETTINGS_LIMIT = 1 << 20 };

/* Messages start with "LINE: ". */
static bool parse(const struct buf *bytes, struct settings *out, struct error *err)
{
    AUTO_JSON cJSON *documents = yaml_read(buf_text(bytes), bytes->length, err);
    cJSON *tree = json_first(documents);
    if (!tree)
        return documents;
    if (tree->next)
        return fail(err, "%d: the settings must be one document", yaml_line(tree->next));
    const cJSON *schema = asset_json("seeds/settings"), *where = tree;
    yaml_type(tree, schema);
    if (!schema_check(schema, tree, "", &where, err))
        return fail_in(err, "%d", yaml_line(where));
    out->vi = text_same(json_text(tree, "editor"), "vi");
    return true;
}

bool settings_read(struct settings *out, struct error *err)
{
    *out = (struct settings){0};
    AUTO_FREE char *path = home_config_path("config.yaml");
    if (!path || (access(path, F_OK) != 0 && errno == ENOENT))
        return true;
    AUTO_BUF struct buf bytes = {0};
    if (!file_read(path, SETTINGS_LIMIT, &bytes, err))
        return fail_in(err, "%s", path);
    struct error problem;
    return parse(&bytes, out, &problem) || fail(err, "%s:%s", path, problem.text);
}
