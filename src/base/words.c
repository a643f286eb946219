#include "base/words.h"

gboolean vkf_word_apply(VkfWordSink sink, const char *word, GError **error) {
  g_auto(GStrv) parts = g_strsplit(word, "=", 2);
  if (!parts[0] || !parts[1] || !*parts[0]) {
    g_autofree char *shown = vkf_excerpt(word);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("'%s' is not a setting: write key=value, with quotes around a value that has spaces"),
                    shown);
  }
  return sink.set(parts[0], parts[1], sink.data, error);
}

gboolean vkf_words_apply(VkfWordSink sink, const char *settings, GError **error) {
  /* The shell's rules would keep the CR of a pasted line end as part of a word. */
  g_autofree char *text = g_strdelimit(g_strdup(settings ? settings : ""), "\r", ' ');
  g_auto(GStrv) words = NULL;
  g_autoptr(GError) malformed = NULL;
  if (!g_shell_parse_argv(text, NULL, &words, &malformed))
    return g_error_matches(malformed, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING) ||
           vkf_fail(error, VKF_ERROR_INPUT,
                    _("the settings have a quote that is not closed, or end in a backslash"));
  for (char **word = words; *word; word++)
    if (!vkf_word_apply(sink, *word, error))
      return FALSE;
  return TRUE;
}
