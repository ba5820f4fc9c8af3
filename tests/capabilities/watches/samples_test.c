#include "capabilities/watches/samples.h"

#include <math.h>

#include "core/store/db.h"
#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

enum { SLOTS = 120, WIDE = 4 };

static void open_store(const struct sandbox *box)
{
    setenv("LEVI_HOME", box->levi_home, 1);
    cr_assert(db_open(NULL));
}

Test(samples, each_column_holds_the_greatest_value_of_its_time)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    open_store(box);
    for (uint64_t seed = 1; seed <= 20; seed++) {
        struct dice dice = {seed};
        const char *metric = sandbox_format(box, "m%d", (int)seed);
        double level = NAN, wanted[SLOTS / WIDE], got[SLOTS / WIDE];
        for (int64_t slot = 0; slot < SLOTS; slot++) {
            double *most = &wanted[slot / WIDE];
            *most = slot % WIDE ? *most : level;
            while (!dice_roll(&dice, 5)) {
                level = dice_roll(&dice, 6) ? (double)dice_roll(&dice, 50) / 4 : NAN;
                double peak = level + (double)dice_roll(&dice, 3);
                samples_add(metric, slot * SAMPLE_MS + 1, level, peak);
                *most = fmax(*most, peak);
            }
        }
        samples_read(metric, got, COUNT(got), (int64_t)WIDE * SAMPLE_MS, SLOTS * SAMPLE_MS - 1,
                     INT64_MAX);
        for (size_t i = 0; i < COUNT(got); i++)
            cr_assert(got[i] == wanted[i] || (isnan(got[i]) && isnan(wanted[i])),
                      "seed %d, column %zu: %g, not %g", (int)seed, i, got[i], wanted[i]);
    }
    db_close();
}

Test(samples, only_the_latest_are_kept_and_none_outlasts_its_server)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    open_store(box);
    static double got[MOST_SAMPLES + 12];
    int64_t last = MOST_SAMPLES + 9;
    for (int64_t slot = 0; slot <= last; slot++)
        samples_add("m", slot * SAMPLE_MS, (double)slot, 0);
    cr_assert_eq(
        samples_read("m", got, COUNT(got), SAMPLE_MS, (last + 2) * SAMPLE_MS, last * SAMPLE_MS),
        10);
    cr_assert_eq(got[last], (double)last);
    cr_assert(isnan(got[last + 1]));
    db_close();
}
