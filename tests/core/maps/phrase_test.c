#include "core/maps/phrase.h"

#include "tests/support/dice.h"

/* Takes the rules, and gives a line "kind|text|why" for each. */
static char *spell(cJSON *rules)
{
    struct buf out = {0};
    JSON_EACH (rule, rules) {
        buf_format(&out, "%s%s|%s", out.length ? "\n" : "", json_text(rule, "kind"),
                   json_text(rule, "text"));
        if (json_text(rule, "why"))
            buf_format(&out, "|%s", json_text(rule, "why"));
    }
    cJSON_Delete(rules);
    return buf_take(&out);
}

Test(phrase, a_line_gives_kind_text_and_reason)
{
    static const char *const cases[][2] = {
        {"never push to main because CI deploys it", "never|push to main|CI deploys it"},
        {"  DO NOT guess, because it shows ", "never|guess|it shows"},
        {"Don’t shout", "never|shout"},
        {"must not leak; reason: audits", "never|leak|audits"},
        {"Always sign why: trust", "must|sign|trust"},
        {"sign commits", "must|sign commits"},
        {"nevertheless go on", "must|nevertheless go on"},
        {"always-on hosts get patched", "must|always-on hosts get patched"},
        {"prefer: tabs", "prefer|tabs"},
        {"Avoid globals", "prefer|Avoid globals"},
        {"context the API is frozen", "context|the API is frozen"},
        {"Context switching is slow", "context|Context switching is slow"},
        {"Context: switching is slow", "context|switching is slow"},
        {"CONTEXT the API is frozen", "context|the API is frozen"},
        {"**Context** the API is frozen", "context|the API is frozen"},
        {"Note:ships on Fridays", "context|ships on Fridays"},
        {"**Never** push", "never|push"},
        {"**NEVER:** push", "never|push"},
        {"**Never**: push", "never|push"},
        {"**Never push** to main", "never|**push** to main"},
        {"__Do not edit__ the lock file", "never|__edit__ the lock file"},
        {"never say \"just because I can\" because rude", "never|say \"just because I can\"|rude"},
        {"run `a because b`", "must|run `a because b`"},
        {"never 秘密を書く because 公開される", "never|秘密を書く|公開される"},
        {"never", ""},
        {"**must:**", ""},
        {" ", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        cJSON *rules = json_array();
        json_push(rules, phrase_rule(cases[i][0]));
        AUTO_FREE char *got = spell(rules);
        expect_same(got, cases[i][1]);
    }
}

Test(phrase, a_pasted_list_keeps_its_meaning)
{
    static const char *const cases[][2] = {
        {"- a\r\n* never b\r\n+ c\r\n• d\r\n", "must|a\nnever|b\nmust|c\nmust|d"},
        {"1. a\n2) b\n10. c", "must|a\nmust|b\nmust|c"},
        {"- [ ] a\n- [x] b\n- [link](c)", "must|a\nmust|b\nmust|[link](c)"},
        {"- keep lines\n  short because\n  eyes tire", "must|keep lines short|eyes tire"},
        {"# Git\nWe use\ntrunk.\n\n- rebase\n\n---\nThanks",
         "context|Git\ncontext|We use trunk.\nmust|rebase\ncontext|Thanks"},
        {"- rebase\n  - Why: tidy\n- sign\n  - because trust", "must|rebase|tidy\nmust|sign|trust"},
        {"- rebase\n- Because CI is slow, test here",
         "must|rebase\nmust|Because CI is slow, test here"},
        {"never lie\nprefer tea\n", "never|lie\nprefer|tea"},
        {"- 3.5 is the floor\n- -Werror stays\n-\n", "must|3.5 is the floor\nmust|-Werror stays"},
        {"Don't:\n- push\n- No tags\n- always ask\nDo:\n- pull",
         "context|Don't:\nnever|push\nmust|No tags\nmust|ask\ncontext|Do:\nmust|pull"},
        {"## Things to avoid\n\n- globals\n\n## Style\n- tabs",
         "context|Things to avoid\nnever|globals\ncontext|Style\nmust|tabs"},
        {"**You must never:**\n1. lie", "context|**You must never:**\nnever|lie"},
        {"- Never:\n  - push\n  - tag\n- pull", "context|Never:\nnever|push\nnever|tag\nmust|pull"},
        {"Never:\npush\ntag", "context|Never:\nnever|push\nnever|tag"},
        {"## Do's and Don'ts\n- pull", "context|Do's and Don'ts\nmust|pull"},
        {"- say what to avoid\n  - briefly", "must|say what to avoid\nmust|briefly"},
        {"\n \n", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_FREE char *got = spell(phrase_list(cases[i][0]));
        expect_same(got, cases[i][1]);
    }
}

Test(phrase, no_word_of_a_paste_is_lost_or_reordered)
{
    static const char *const glue[] = {
        " ",      " ",        "\n", "\n\n",    "\n- ",    "\n  * ",  "\n1. ",
        "\n## ",  "\r\n",     ":",  " never ", "\nDon't", "**",      " because ",
        " why: ", "\n- [x] ", "`",  "\"",      ", ",      "\n---\n",
    };
    struct dice dice = {3};
    for (int round = 0; round < 2000; round++) {
        AUTO_BUF struct buf text = {0};
        int words = 0;
        for (size_t left = dice_roll(&dice, 30); left; left--) {
            buf_put(&text, DICE_PICK(&dice, glue));
            if (dice_roll(&dice, 2))
                buf_format(&text, "w%d語", words++);
        }
        AUTO_FREE char *got = spell(phrase_list(buf_text(&text)));
        const char *at = got;
        for (int i = 0; i < words; i++) {
            AUTO_FREE char *word = xformat("w%d語", i);
            at = strstr(at, word);
            if (!at)
                check_fail("%s is lost from\n%s\nin\n%s", word, text.data, got);
        }
    }
}
