/* The Skills tab. */
#include "panels/catalogue/tabs.h"

struct catalogue skills_tab = {CATALOGUE("skills", "Skills", &skill_type)};
