#include "escape/scene/lead.h"

#include "base/number.h"
#include "escape/abi.h"
#include "escape/scene/scene.h"

static const VkfSetting rows[] = {
    {VKF_ROW(VkfMark, "count", INTEGER, count, "0"), VKF_RANGE(0, VKF_MAX_ITERATIONS)},
    {VKF_ROW(VkfMark, "position", REAL, position, "0"),
     VKF_RANGE(-VKF_MAX_MARK_POSITION, VKF_MAX_MARK_POSITION)},
};
static const VkfSettingTable mark_parts = {
    .rows = rows, .count = G_N_ELEMENTS(rows), .values_size = sizeof(VkfMark)};

static gboolean add_mark(GArray *marks, const char *word, GError **error) {
  g_auto(GStrv) parts = g_strsplit(word, ":", 2);
  VkfMark mark = {0};
  if (!parts[1])
    return vkf_fail(error, VKF_ERROR_INPUT, _("expected none, or marks such as '4:-3.5 90:-1.2'"));
  if (!vkf_settings_set(&mark_parts, &mark, "count", parts[0], error) ||
      !vkf_settings_set(&mark_parts, &mark, "position", parts[1], error))
    return FALSE;
  if (marks->len == VKF_MAX_MARKS - 1 ||
      (marks->len > 0 && mark.count <= g_array_index(marks, VkfMark, marks->len - 1).count))
    return vkf_fail(error, VKF_ERROR_INPUT, _("expected at most %d marks, with rising counts"),
                    VKF_MAX_MARKS - 1);
  g_array_append_val(marks, mark);
  return TRUE;
}

GArray *vkf_lead_parse(const char *text, GError **error) {
  g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(VkfMark));
  g_auto(GStrv) words = g_strsplit_set(text, " \t", -1);
  for (char **word = words; *word; word++)
    if (**word && !add_mark(marks, *word, error))
      return NULL;
  return g_steal_pointer(&marks);
}

char *vkf_lead_format(const GArray *marks) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < marks->len; i++) {
    VkfMark mark = g_array_index(marks, VkfMark, i);
    g_autofree char *position = vkf_double_format(vkf_round_to_digits(mark.position, 7));
    g_string_append_printf(text, "%s%d:%s", i ? " " : "", mark.count, position);
  }
  return g_string_free(text, marks->len == 0);
}

double vkf_lead_position(const char *text, double color_start, double count) {
  g_autoptr(GArray) marks = vkf_lead_parse(text, NULL);
  double above = color_start, position = 0;
  for (guint i = marks->len; i-- > 0 && count < above;) {
    VkfMark mark = g_array_index(marks, VkfMark, i);
    position +=
        (mark.position - position) * (count <= mark.count ? 1 : (above - count) / (above - mark.count));
    above = mark.count;
  }
  return position;
}
