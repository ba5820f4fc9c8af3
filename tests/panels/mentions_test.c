#include "tests/panels/talk.h"

#define WITH_NOTES                                                                                 \
    AT_THE_DESK;                                                                                   \
    sandbox_write(box, "notes.txt", "Buy damsons.")

Test(hud_mentions, a_path_completes_and_attaches)
{
    AT_THE_DESK;
    sandbox_write(box, "my notes/fruit.txt", "Buy damsons.");
    sandbox_write(box, "dot.gif", "GIF89a");
    type(hud, "See @my");
    press(hud, "tab tab");
    type(hud, "and @dot.gif.");
    press(hud, "home");
    paste(hud, "@first ");
    expect_text(hud, "attaches my notes/fruit.txt, dot.gif");
    press(hud, "enter");
    expect_contains(sent(box, 1), "Buy damsons.");
    expect_contains(sent(box, 1), "data:image/gif;base64,R0lGODlh");
}

Test(hud_mentions, editing_beside_a_pasted_mention_does_not_attach_it)
{
    WITH_NOTES;
    paste(hud, "See @notes.txt");
    type(hud, ".");
    press(hud, "backspace");
    expect_text(hud, "@notes.txt stays text");
    exchange(box, hud, "", "No.");
    expect_lacks(sent(box, 1), "damsons");
    paste(hud, "@notes.txt");
    press(hud, "home delete");
    submit(hud, "@");
    expect_contains(sent(box, 2), "damsons");
}

Test(hud_mentions, typing_a_path_once_does_not_let_a_paste_or_an_agent_attach_it)
{
    WITH_NOTES;
    type(hud, "@notes.txt");
    press(hud, "ctrl+u");
    paste(hud, "See @notes.txt please");
    mock_call(box->mock, "set_composer_input", "{\"text\": \"Read @notes.txt now\"}");
    exchange(box, hud, "", "Over to you.");
    expect_text(hud, "› Read @notes.txt now");
    press(hud, "enter");
    expect_lacks(sent(box, 3), "damsons");
}

Test(hud_mentions, a_message_that_comes_back_keeps_its_file)
{
    WITH_NOTES;
    submit(hud, "See @notes.txt please");
    expect_text(hud, "kept below");
    press(hud, "enter");
    expect_contains(sent(box, 2), "damsons");
}

Test(hud_mentions, an_edit_keeps_the_file_as_it_was_until_its_at_sign_goes)
{
    WITH_NOTES;
    exchange(box, hud, "@notes.txt is here", "Seen.");
    sandbox_write(box, "notes.txt", "Changed.");
    press(hud, "alt+e");
    expect_text(hud, "attaches notes.txt");
    exchange(box, hud, " again", "Seen.");
    expect_contains(sent(box, 2), "damsons");
    press(hud, "alt+e home delete enter");
    expect_lacks(sent(box, 3), "damsons");
}

Test(hud_mentions, a_bad_file_is_refused_and_the_text_stays)
{
    AT_THE_DESK;
    sandbox_write_bytes(box, "blob.bin", "a\0b", 3);
    submit(hud, "See @blob.bin please");
    expect_text(hud, "cannot attach blob.bin");
    expect_text(hud, "› See @blob.bin please");
    press(hud, "ctrl+u");
    submit(hud, "See @mising.txt please");
    expect_text(hud, "cannot attach mising.txt");
    cr_assert_eq(mock_chats(box->mock), 0);
}

Test(hud_mentions, large_files_are_read_after_the_message_is_sent)
{
    AT_THE_DESK;
    const char *large = sandbox_format(box, "%*sdamsons", 1 << 20, "");
    sandbox_write(box, "latin.txt", sandbox_format(box, "%s\xe9", large));
    submit(hud, "See @latin.txt please");
    expect_text(hud, "cannot attach latin.txt");
    expect_text(hud, "› See @latin.txt please");
    cr_assert_eq(mock_chats(box->mock), 0);

    sandbox_write(box, "latin.txt", large);
    sandbox_write(box, "wide.gif", sandbox_format(box, "GIF89a%s", large));
    mock_say(box->mock, "Seen.");
    submit(hud, " and @wide.gif too");
    expect_text(hud, "Seen.");
    expect_text(hud, "@wide.gif, an image");
    cr_assert(strstr(sent(box, 1), large));
    cr_assert(strstr(sent(box, 1), "data:image/gif;base64,R0lGODlhICAg"));
    expect_rows(box, "SELECT conversation FROM inputs ORDER BY id DESC LIMIT 1", "1");
    expect_rows(box, "SELECT length(body) > 2e6, body ->> 'status' FROM messages LIMIT 1",
                "1|complete");
}
