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

/* C:\art or \\server\art, but not C:\\art, which is escaped already. */
static gboolean starts_windows_path(const char *value) {
  if (g_ascii_isalpha(value[0]) && g_str_has_prefix(value + 1, ":\\"))
    return value[3] != '\\';
  return g_str_has_prefix(value, "\\\\") && g_ascii_isalnum(value[2]) &&
         value[2 + strcspn(value + 2, "\\ \t\n")] == '\\';
}

/* The length of the quoted text, comment or single character at `at`, in which the shell's rules hold. */
static size_t span_of(const char *at, gboolean starts_word) {
  if (*at == '#' && starts_word)
    return strcspn(at, "\n");
  size_t length = 1;
  if (*at != '\'' && *at != '"')
    return length + (*at == '\\' && at[1]);
  while (at[length] && at[length] != *at)
    length += 1 + (*at == '"' && at[length] == '\\' && at[length + 1]);
  return length + (at[length] != '\0');
}

/* Escapes the backslashes that separate folders: those in a Windows path, and any before a letter or a digit,
 * which needs no escape. */
static char *keep_separators(const char *text) {
  GString *kept = g_string_new(NULL);
  gboolean in_path = FALSE, starts_word = TRUE;
  for (const char *at = text; *at;) {
    gboolean separates =
        *at == '\\' && at[1] && !g_ascii_isspace(at[1]) && (in_path || !g_ascii_ispunct(at[1]));
    size_t length = separates ? 1 : span_of(at, starts_word);
    g_string_append_len(separates ? g_string_append_c(kept, '\\') : kept, at, (gssize)length);
    starts_word = g_ascii_isspace(*at);
    in_path = !starts_word && (in_path || (*at == '=' && starts_windows_path(at + 1)));
    at += length;
  }
  return g_string_free(kept, FALSE);
}

gboolean vkf_words_apply(VkfWordSink sink, const char *settings, GError **error) {
  /* The shell's rules would keep the CR of a pasted line end as part of a word. */
  g_autofree char *lines = g_strdelimit(g_strdup(settings ? settings : ""), "\r", ' ');
  g_autofree char *text = keep_separators(lines);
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
