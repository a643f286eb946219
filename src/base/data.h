/* What is installed with the programs: the manual and the translations. */
#pragma once

#include <glib.h>

/* The path of `name` in the first `share` folder that has it: beside the program, beside its folder, the
 * user's, and the system's. NULL if none has. */
char *vkf_data_find(const char *name);

/* Looks for them there, or in VKFRACTAL_LOCALE_DIR. */
void vkf_translations_init(void);
