#include "tests/capabilities/skilled.h"

void skilled_bind(struct sandbox *box, const char *names)
{
    desk_import(box, sandbox_format(box,
                                    "{type: persona, name: ada, prompt: Answer in haiku.,"
                                    " maps: [house], skills: [%s]}",
                                    names));
}

void skilled_write(struct sandbox *box, const char *folder, const char *name, const char *words)
{
    sandbox_write(box, sandbox_format(box, "%s/SKILL.md", folder),
                  sandbox_format(box, "---\nname: %s\ndescription: When to %s.\n---\nHow to %s.\n",
                                 name, words, words));
}

struct sandbox *skilled_open(void)
{
    struct sandbox *box = desk_open();
    desk_import(box, "{type: skill, name: memo, description: \"Writing\\n# memos.\","
                     " body: Lead with the ask., files: [{path: docs/tone.md, text: Be plain.},"
                     " {path: logo.png, base64: AAEC}]}\n---\n"
                     "{type: skill, name: spare, description: Unused., body: Keep out.}");
    skilled_bind(box, "memo");
    skilled_write(box, DEPLOY, "deploy", "ship");
    sandbox_write(box, DEPLOY "/steps.md", "Tag first.");
    return box;
}
