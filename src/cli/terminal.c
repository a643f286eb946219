#include "cli/terminal.h"

#include "base/clock.h"
#include "base/data.h"
#include "base/system.h"
#include "io/input.h"
#include "io/output.h"

#include <gio/gio.h>
#include <locale.h>
#include <stdio.h>

enum { BAR_WIDTH = 30, EXIT_BAD_INPUT = 2 };

static void draw_bar(const VkfPhase *phase, double fraction, void *data) {
  VkfTerminal *self = data;
  if (phase != self->phase)
    self->phase_start = vkf_now();
  self->phase = phase;
  if (vkf_now() < self->next_draw)
    return;
  self->next_draw = vkf_now() + 0.1;
  self->bar_shown = TRUE;
  g_autofree char *filled = g_strnfill((size_t)(fraction * BAR_WIDTH), '#');
  g_autofree char *left = vkf_time_left(vkf_now() - self->phase_start, fraction);
  g_printerr("\r[%-*s] %3d%% %s%s%s\033[K", BAR_WIDTH, filled, (int)(100 * fraction), _(phase->label),
             left ? ": " : "", left ? left : "");
}

static void print_warning(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                          const char *message, G_GNUC_UNUSED void *data) {
  g_printerr(_("%s%s: warning: %s\n"), vkf_is_terminal(stderr) ? "\r\033[K" : "", g_get_prgname(), message);
}

void vkf_terminal_init(VkfTerminal *self) {
  (void)setlocale(LC_ALL, "");
  (void)setlocale(LC_NUMERIC, "C");
  vkf_translations_init();
  vkf_input_allow_stream();
  *self = (VkfTerminal){.watch = {g_cancellable_new(), vkf_is_terminal(stderr) ? draw_bar : NULL, self},
                        .next_draw = vkf_now() + 0.2};
  g_log_set_handler(G_LOG_DOMAIN, G_LOG_LEVEL_MESSAGE, print_warning, NULL);
  vkf_catch_signals(self->watch.cancel, vkf_outputs_abandon_and_exit);
}

void vkf_terminal_clear_line(VkfTerminal *self) {
  if (self->bar_shown)
    g_printerr("\r\033[K");
  self->bar_shown = FALSE;
}

int vkf_terminal_finish(VkfTerminal *self, const GError *error) {
  vkf_terminal_clear_line(self);
  g_object_unref(self->watch.cancel);
  const char *message = error ? error->message : NULL;
  if (!message && (fflush(stdout) != 0 || ferror(stdout)))
    message = _("cannot write to standard output");
  if (!message)
    return EXIT_SUCCESS;
  g_printerr("%s: %s\n", g_get_prgname(), message);
  gboolean bad_input =
      error && (g_error_matches(error, VKF_ERROR, VKF_ERROR_INPUT) || error->domain == G_OPTION_ERROR);
  return bad_input ? EXIT_BAD_INPUT : EXIT_FAILURE;
}
