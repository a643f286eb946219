/* What any of our programs does with its terminal: a progress bar, Ctrl-C, and the exit status. */
#pragma once

#include "base/error.h"
#include "base/watch.h"

typedef struct {
  VkfWatch watch; /* cancelled by a signal: see vkf_catch_signals */
  double next_draw;
  const VkfPhase *phase;
  double phase_start;
  gboolean bar_shown;
} VkfTerminal;

/* Also sets the locale, and makes g_message print a warning. Call it before any thread is started. */
void vkf_terminal_init(VkfTerminal *self);

/* Takes the progress bar away, so that a message can be printed. */
void vkf_terminal_clear_line(VkfTerminal *self);

/* Prints `error`, if there is one, and returns the program's exit status. */
int vkf_terminal_finish(VkfTerminal *self, const GError *error);
