#include "cli/verbs.h"

#include "cli/output.h"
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
    {"", "[--persona NAME] [--map NAME]", "open the HUD", " persona map ", 0, 0, command_hud},
    {"ask", "[-p PERSONA] [--model ID] [--continue] [--file PATH]... [--dry-run] [MESSAGE]",
     "one turn, streamed; piped input is appended",
     " persona yes allow json model file continue dry-run ", 0, ANY, command_ask, .online = true},
    {"run", "PROJECT MESSAGE [-p PERSONA] [--continue] [--dry-run]",
     "the coding agent, in that project", " persona model yes allow json continue dry-run ", 1, ANY,
     command_code, .online = true},
    {"runs", "[ID] [--live | --undo | --resume] [--spend] [--prune DAYS]",
     "what agents did, and what it cost",
     " json persona project model status kind search live limit spend prune undo resume yes allow ",
     0, 1, command_runs},
    {"chats", "[WORDS]...", "list, search or read the local chats of Claude Code and Codex",
     " json limit ", 0, ANY, command_chats, .storeless = true},
    {"list", "TYPE", "saved documents", " json ", 1, 1, command_list},
    {"show", "TYPE NAME", "one saved document, as YAML", " json ", 2, 2, command_show},
    {"diff", "[TYPE NAME]", "drafts against what is saved", " json ", 0, 2, command_diff},
    {"compile", "TYPE NAME", "what a persona or map tells the model", " json project ", 2, 2,
     command_compile},
    {"import", "[--from FORMAT] [--trust] [--replace] [--dry-run] PATH...",
     "files, folders or a repository; - is standard input", " json trust replace yes from dry-run ",
     1, ANY, command_import},
    {"export", "TYPE NAME --as FORMAT [-o FILE | --check FILE] [--force] | --all DIR",
     "for another program, or everything as YAML", " as output force check all ", 0, 2,
     command_export},
    {"test", "[PERSONA] [--draft] [--repeat N] [--ablate] [--json | --junit FILE]",
     "run the trials; fails if one does", " draft repeat jobs json junit judge ablate yes ", 0, 1,
     command_test, .online = true},
    {"check", "[TYPE NAME]", "warnings about saved documents; fails on errors", " json ", 0, 2,
     command_check},
    {"approve", "TYPE NAME", "bring an imported, inert document to life", " yes ", 2, 2,
     command_approve},
    {"call", "[--persona NAME | --map NAME | --page TYPE/NAME] [--as PERSONA] TOOL [JSON]",
     "one tool, with that page open", " persona map page project as json yes allow ", 1, 2,
     command_call},
    {"discard", "TYPE NAME", "drop the draft that `levi call` has of a document", "", 2, 2,
     command_discard},
    {"mcp", "[--live] [--persona NAME] [TOOLBANK]...",
     "serve tools, personas and maps over MCP, on stdio", " live persona yes allow ", 0, ANY,
     command_mcp},
    {"serve", "[--listen HOST:PORT] [--jobs N] [--patience SECONDS]",
     "answer apps over HTTP, and run automations", " listen public-host jobs patience ", 0, 0,
     command_serve},
    {"key", "APP [--list | --revoke [HINT]]", "print a new key for an app, once",
     " list revoke json ", 1, 2, command_key},
    {"holds", "[ID | ID yes | ID no [REASON]]", "list or answer what waits in `levi serve`",
     " json allow ", 0, ANY, command_holds},
    {"watches", "", "metrics and watches; fails if one is red, or nothing serves", " json ", 0, 0,
     command_watches},
    {"trust", "[DIR] [--revoke]", "let a folder's own skills load", " revoke yes ", 0, 1,
     command_trust},
    {"enrol", "[--replace]", "enrol an authenticator, for grave calls", " replace ", 0, 0,
     command_enrol},
    {"models", "[PROVIDER] [--fetch]", "its models, their limits and prices", " json fetch ", 0, 1,
     command_models, .online = true},
    {"backup", "FILE [--force]", "copy the whole store into one file", " force ", 1, 1,
     command_backup, .storeless = true},
    {"restore", "FILE", "put a backup in the store's place, keeping a copy", "", 1, 1,
     command_restore, .storeless = true},
    {"doctor", "", "what is wrong with this install", " json ", 0, 0, command_doctor,
     .storeless = true},
    {"help", "[keys | tools | fields | openapi]", "this, or a reference table", "", 0, 1,
     command_reference, .storeless = true},
    {0},
};
