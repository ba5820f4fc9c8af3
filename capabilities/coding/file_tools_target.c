#include "capabilities/coding/file_tools.h"
#include "core/base/text.h"
#include "core/projects/project.h"

bool target_find(struct target *target, const struct call *call, enum confine_use use,
                 struct error *err)
{
    AUTO_FREE char *folder = project_folder(call->caller->view, err);
    return folder && confine_open(&target->root, folder, err) &&
           confine_find(&target->root, json_text(call->arguments, "path"), use, &target->place,
                        err);
}

void target_free(struct target *target)
{
    place_free(&target->place);
    confine_close(&target->root);
}

long target_stamp(const struct buf *bytes)
{
    /* A word at a time, since text_hash would take a third of a frame over the largest file. */
    uint64_t hash = bytes->length, word;
    size_t at = 0;
    for (; at + sizeof word <= bytes->length; at += sizeof word) {
        memcpy(&word, bytes->data + at, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return (long)((hash ^ text_hash(buf_text(bytes) + at, bytes->length - at)) *
                      0x9e3779b97f4a7c15 >>
                  16) |
           1;
}

/* No document's id has a slash, so the two share `reads`. */
static char *key_of(const struct target *target)
{
    return xformat("%s/%s", target->root.folder, target->place.path);
}

long target_known(const struct target *target, const struct caller *caller)
{
    AUTO_FREE char *key = key_of(target);
    return json_long(caller->reads, key, 0);
}

void target_note(const struct target *target, struct caller *caller, long stamp)
{
    AUTO_FREE char *key = key_of(target);
    caller->reads = caller->reads ? caller->reads : json_object();
    json_set_number(caller->reads, key, (double)stamp);
}
