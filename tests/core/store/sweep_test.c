#include "core/store/sweep.h"

#include "core/store/db.h"
#include "core/store/errand.h"
#include "core/store/journal.h"
#include "tests/support/sandbox.h"

static cJSON *unsent(void *text)
{
    return text ? json_string(text) : NULL;
}

static void erase_nothing(void *context)
{
    sweep_begin();
    sweep_end(true, NULL);
}

Test(sweep, takes_text_that_was_unsent_a_moment_ago)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    setenv("LEVI_HOME", box->levi_home, 1);
    cr_assert(db_open(NULL));
    journal_own(JOURNAL_CALL);
    journal_touch("unsent", unsent, (char[]){"A quokka"});
    cr_assert(journal_flush(NULL));
    journal_touch("unsent", unsent, NULL);

    sweep_errand(erase_nothing, NULL, NULL);
    errand_wait();

    cr_assert_eq(db_run("SELECT count(*) FROM journal"), 0);
    db_close();
}
