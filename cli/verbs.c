#include "cli/verbs.h"

#include "cli/output.h"
#include "core/base/text.h"
#include "panels/hud.h"

#define ANY SIZE_MAX

static enum status command_hud(const struct arguments *arguments)
{
    struct error err;
    return hud_run(arguments->persona, arguments->map, &err)
               ? STATUS_OK
               : output_error(STATUS_FAILED, "%s", err.text);
}

const struct verb verbs[] = {
    {"", "", "open the HUD", " persona map ", 0, 0, command_hud},

    {"ask", "[MESSAGE]", "ask a persona once; piped input is appended",
     " persona yes allow json model file continue dry-run ", 0, ANY, command_ask, .heading = "Talk",
     .example = "-p critic --file fix.patch \"Review this.\"", .online = true},
    {"run", "PROJECT MESSAGE", "set the coding agent to work in a project or folder",
     " persona model yes allow json continue dry-run ", 1, ANY, command_code,
     .example = ". \"Fix the failing test.\"", .online = true},
    {"runs", "[ID]", "show what agents did, and what it cost",
     " json persona project model status kind search live limit spend prune undo resume yes allow ",
     0, 1, command_runs, .example = "--status failed"},
    {"chats", "[WORD]...", "search or read Claude Code's and Codex's chats", " json limit ", 0, ANY,
     command_chats, .storeless = true},

    {"list", "TYPE", "list saved documents", " json ", 1, 1, command_list,
     .heading = "Read and edit", .example = "personas"},
    {"show", "TYPE NAME", "print a saved document as YAML", " json ", 2, 2, command_show,
     .example = "persona critic"},
    {"compile", "TYPE NAME", "print what a persona or map tells the model", " json project ", 2, 2,
     command_compile, .example = "map safe-shell"},
    {"diff", "[TYPE NAME]", "compare drafts with what is saved", " json ", 0, 2, command_diff},
    {"check", "[TYPE NAME]", "warn about saved documents; fails on an error", " json ", 0, 2,
     command_check},
    {"test", "[PERSONA]", "run the trials; fails if one does",
     " draft repeat jobs json junit judge ablate yes ", 0, 1, command_test,
     .example = "critic --draft --repeat 5", .online = true},
    {"call", "TOOL [JSON]", "call one tool, with a page open if it needs one",
     " persona map page project as json yes allow ", 1, 2, command_call,
     .example = "-p critic get_persona"},
    {"discard", "TYPE NAME", "drop a draft that `levi call` made", "", 2, 2, command_discard},

    {"import", "PATH...", "read files or a repository; - is standard input",
     " json problems trust replace yes from dry-run ", 1, ANY, command_import,
     .heading = "Bring in and send out", .example = "--dry-run ."},
    {"approve", "TYPE NAME", "let an inert import act", " yes ", 2, 2, command_approve},
    {"trust", "[DIR]", "let a folder's own skills load", " revoke yes ", 0, 1, command_trust},
    {"export", "[TYPE NAME]", "write a document for another program, or all",
     " as output force check all ", 0, 2, command_export,
     .example = "persona critic --as claude-agent -o .claude/agents/critic.md"},

    {"mcp", "[TOOLBANK]...", "serve tools, personas and maps over MCP", " live persona yes allow ",
     0, ANY, command_mcp, .heading = "Serve"},
    {"serve", "", "answer apps over HTTP, and run automations",
     " listen public-host jobs patience ", 0, 0, command_serve},
    {"key", "APP [HINT]", "print a new key for an app, once", " persona list revoke json ", 1, 2,
     command_key, .example = "shop --persona critic"},
    {"holds", "[ID [yes | no [REASON]]]", "list or answer what waits in `levi serve`",
     " json allow ", 0, ANY, command_holds},
    {"watches", "", "show watches; fails if red, or if nothing serves", " json ", 0, 0,
     command_watches},

    {"doctor", "", "say what is wrong with this install", " json ", 0, 0, command_doctor,
     .heading = "Look after it", .storeless = true},
    {"models", "[PROVIDER]", "list a provider's models, limits and prices", " json fetch ", 0, 1,
     command_models, .online = true},
    {"enrol", "", "enrol an authenticator, for grave calls", " replace ", 0, 0, command_enrol},
    {"backup", "FILE", "copy the whole store into one file", " force ", 1, 1, command_backup,
     .storeless = true},
    {"restore", "FILE", "replace the store with a backup, keeping a copy", " trust ", 1, 1,
     command_restore, .storeless = true},
    {"help", "[keys | tools | fields | openapi | COMMAND]",
     "print a reference table, or a command's options", "", 0, 1, command_help, .storeless = true},
    {0},
};

const struct verb *verbs_find(const char *name, struct error *err)
{
    struct nearest nearest = {.word = name};
    for (const struct verb *verb = verbs + 1; verb->name; verb++)
        if (text_same(verb->name, name))
            return verb;
    for (const struct verb *verb = verbs + 1; verb->name; verb++)
        text_consider(&nearest, verb->name);
    if (nearest.best)
        error_set(err, "unknown command \"%s\"; did you mean \"%s\"?", name, nearest.best);
    else
        error_set(err, "unknown command \"%s\"", name);
    return NULL;
}
