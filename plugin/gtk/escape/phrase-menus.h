/* Menus of the formula language's functions, names and operators, each with its help. */
#pragma once

#include "gtk/shared/toolkit.h"

/* A menu bar whose items insert their text into `view`. */
GtkWidget *vkf_phrase_menus_new(GtkTextView *view);
