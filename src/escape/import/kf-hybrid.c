/* Kalles Fraktaler's HybridFormula. */
#include "escape/import/hybrid.h"
#include "escape/import/kf.h"

#include <math.h>

static void refuse_piece(VkfHybrid *hybrid, const char *piece, const char *expected) {
  g_autofree char *shown = vkf_excerpt(piece);
  vkf_fields_refuse(hybrid->fields, _("HybridFormula has '%s': expected %s"), shown, expected);
}

/* `min` if it is refused. */
static int read_whole(VkfHybrid *hybrid, char *text, const char *what, int min, int max) {
  gint64 value = min;
  if (!g_ascii_string_to_signed(g_strstrip(text), 10, min, max, &value, NULL)) {
    g_autofree char *expected = g_strdup_printf(_("%s, a whole number from %d to %d"), what, min, max);
    refuse_piece(hybrid, text, expected);
  }
  return (int)value;
}

static double read_factor(VkfHybrid *hybrid, char *text) {
  char *end = NULL;
  double value = g_ascii_strtod(g_strstrip(text), &end);
  if (end > text && !*end && isfinite(value))
    return value;
  refuse_piece(hybrid, text, _("a factor, with a decimal point"));
  return 0;
}

/* abs_x,abs_y,neg_x,neg_y,power,a_re,a_im */
static VkfTerm read_operator(VkfHybrid *hybrid, const char *text, VkfTerm z) {
  enum { SWITCHES = 4, POWER = SWITCHES, RE, IM, COUNT };
  g_auto(GStrv) words = g_strsplit(text, ",", COUNT + 1);
  if (g_strv_length(words) != COUNT) {
    refuse_piece(hybrid, text, _("seven numbers with commas between them"));
    return z;
  }
  gboolean on[SWITCHES];
  for (int i = 0; i < SWITCHES; i++)
    on[i] = read_whole(hybrid, words[i], _("a switch"), 0, 1) != 0;
  z = vkf_hybrid_raise(hybrid, vkf_term_fold(z, on[0], on[1], on[2], on[3]),
                       read_whole(hybrid, words[POWER], _("a power"), 0, VKF_HYBRID_MAX_POWER));
  double re = read_factor(hybrid, words[RE]), im = read_factor(hybrid, words[IM]);
  return vkf_hybrid_combine(hybrid, vkf_hybrid_number(hybrid, re, im), '*', z);
}

/* operator;operator;mode */
static VkfTerm read_hybrid_line(VkfHybrid *hybrid, const char *text, VkfTerm z) {
  g_auto(GStrv) parts = g_strsplit(text, ";", 4);
  if (g_strv_length(parts) != 3) {
    refuse_piece(hybrid, text, _("operator;operator;mode"));
    return z;
  }
  VkfTerm one = read_operator(hybrid, parts[0], z), two = read_operator(hybrid, parts[1], z);
  return vkf_hybrid_combine(hybrid, one, "+-*/"[read_whole(hybrid, parts[2], _("a mode"), 0, 3)], two);
}

/* repeats|line|line... */
static void read_stanza(VkfHybrid *hybrid, const char *text, gboolean starts_loop) {
  g_auto(GStrv) parts = g_strsplit(text, "|", -1);
  if (g_strv_length(parts) < 2) {
    refuse_piece(hybrid, text, _("repeats|line"));
    return;
  }
  int repeats = read_whole(hybrid, parts[0], _("the repeats"), 1, G_MAXINT);
  VkfTerm z = VKF_TERM_Z;
  for (char **line = parts + 1; *line && !hybrid->fields->error; line++)
    z = read_hybrid_line(hybrid, *line, z);
  vkf_hybrid_add_step(hybrid, z, repeats, starts_loop);
}

/* loop/stanza/stanza... */
void vkf_kf_read_hybrid(VkfFields *fields, const char *start) {
  const char *text = vkf_fields_text(fields, "HybridFormula", "0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0");
  g_auto(VkfHybrid) hybrid;
  vkf_hybrid_init(&hybrid, fields);
  g_auto(GStrv) parts = g_strsplit(text, "/", -1);
  int stanzas = (int)g_strv_length(parts) - 1;
  if (stanzas < 1) {
    refuse_piece(&hybrid, text, _("loop/stanza"));
    return;
  }
  int loop = read_whole(&hybrid, parts[0], _("the stanza that starts the loop"), 0, stanzas - 1);
  for (int i = 0; i < stanzas && !fields->error; i++)
    read_stanza(&hybrid, parts[i + 1], i == loop);
  vkf_hybrid_finish(&hybrid, start);
}
