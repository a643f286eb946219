#include "escape/scene/code.h"

#include "formula/program.h"
#include "formula/tokens.h"

static gboolean is_visible(VkfToken token) {
  return token.kind != VKF_TOKEN_END && token.kind != VKF_TOKEN_LINE_END;
}

/* Something missing has no characters of its own, so it is shown at the token before it. */
static VkfSpan visible_span(const char *code, VkfSpan span) {
  if (span.end == 0)
    return (VkfSpan){0, (int)strlen(code)};
  VkfSpan nearest = {0, 0};
  for (VkfToken next = vkf_token_at(code, 0); next.kind != VKF_TOKEN_END;
       next = vkf_token_at(code, next.span.end)) {
    if (!is_visible(next))
      continue;
    if (next.span.start < span.end && next.span.end > span.start)
      return span;
    if (next.span.end <= span.start || nearest.end == 0)
      nearest = next.span;
  }
  return nearest.end ? nearest : (VkfSpan){0, (int)strlen(code)};
}

gboolean vkf_code_proofread(const char *code, VkfCodeMark *mark, GError **error) {
  VkfSpan span = {0, 0};
  g_autoptr(VkfProgram) program = vkf_program_compile(code, &span, error);
  if (program)
    return TRUE;
  span = visible_span(code, span);
  *mark = (VkfCodeMark){(int)g_utf8_pointer_to_offset(code, code + span.start),
                        (int)g_utf8_pointer_to_offset(code, code + span.end)};
  return FALSE;
}

char *vkf_code_title(const char *code) {
  const char *comment = code + strspn(code, "; \t");
  g_autofree char *heading = g_strstrip(g_strndup(comment, strcspn(comment, "\r\n")));
  if (*code == ';' && *heading)
    return vkf_excerpt(heading);

  g_autoptr(GString) line = g_string_new(NULL);
  VkfToken last = {VKF_TOKEN_END, {0, 0}, ""};
  gboolean line_ended = FALSE;
  for (VkfToken next = vkf_token_at(code, 0); next.kind != VKF_TOKEN_END;
       next = vkf_token_at(code, next.span.end)) {
    if (is_visible(next)) {
      gboolean is_complete = !*last.symbol || strchr(")|", *last.symbol);
      if (line->len && last.span.end < next.span.start)
        g_string_append(line, line_ended && is_complete ? ", " : " ");
      g_string_append_len(line, code + next.span.start, next.span.end - next.span.start);
      last = next;
    }
    line_ended = !is_visible(next);
  }
  return vkf_excerpt(line->str);
}
