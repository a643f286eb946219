/* One of Ultra Fractal's gradients (.ugr): a curve of colors and one of opacities, on a circle of indexes. */
#include "kind/import/import.h"

#include "image/gradient.h"

enum { INDEXES = 400, SAMPLES = 5 * INDEXES + 1 };

typedef struct {
  const char *section, *value_key;
  gint64 largest_value;
  GArray *stops; /* of VkfGradientStop */
  gboolean smooth;
  gboolean awaits_value; /* the last stop has only its index */
} Curve;

static gboolean read_integer(const char *key, const char *text, gint64 min, gint64 max, gint64 *value,
                             GError **error) {
  if (g_ascii_string_to_signed(text, 10, min, max, value, NULL))
    return TRUE;
  g_autofree char *shown = vkf_excerpt(text);
  return vkf_fail(error, VKF_ERROR_INPUT, _("%s=%s: expected a whole number from %d to %d"), key, shown,
                  (int)min, (int)max);
}

static gboolean refuse_unpaired(const Curve *curve, GError **error) {
  return vkf_fail(error, VKF_ERROR_INPUT, _("each index= must be followed by one %s="), curve->value_key);
}

static gboolean read_index(Curve *curve, const char *text, GError **error) {
  gint64 index = 0;
  if (curve->awaits_value)
    return refuse_unpaired(curve, error);
  if (curve->stops->len == VKF_MAX_GRADIENT_STOPS)
    return vkf_fail(error, VKF_ERROR_INPUT, _("a gradient needs 1 to %d stops"), VKF_MAX_GRADIENT_STOPS);
  if (!read_integer("index", text, -G_MAXINT16, G_MAXINT16, &index, error))
    return FALSE;
  /* Other programs end at 400, which must not come before their 0. */
  VkfGradientStop stop = {index == INDEXES ? 1 : (double)((index % INDEXES + INDEXES) % INDEXES) / INDEXES};
  g_array_append_val(curve->stops, stop);
  curve->awaits_value = TRUE;
  return TRUE;
}

/* Red is the lowest byte, so an opacity is held as red. */
static gboolean read_value(Curve *curve, const char *text, GError **error) {
  gint64 value = 0;
  if (!curve->awaits_value)
    return refuse_unpaired(curve, error);
  if (!read_integer(curve->value_key, text, 0, curve->largest_value, &value, error))
    return FALSE;
  VkfColor *color = &g_array_index(curve->stops, VkfGradientStop, curve->stops->len - 1).color;
  for (int i = 0; i < 3; i++)
    color->rgba[i] = (double)(value >> 8 * i & 255) / 255;
  curve->awaits_value = FALSE;
  return TRUE;
}

static gboolean read_word(VkfImport *self, Curve *curve, const char *word, GError **error) {
  /* The indexes have the rotation in them already. */
  static const char *const without_effect[] = {"title", "comments", "rotation", "linked", "numnodes", NULL};
  g_auto(GStrv) parts = g_strsplit(word, "=", 2);
  g_autofree char *shown = vkf_excerpt(word);
  if (!curve || !parts[1])
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("expected gradient: or opacity:, and then key=value words, not '%s'"), shown);
  if (g_str_equal(parts[0], "index"))
    return read_index(curve, parts[1], error);
  if (g_str_equal(parts[0], curve->value_key))
    return read_value(curve, parts[1], error);
  if (g_str_equal(parts[0], "smooth")) {
    curve->smooth = g_str_equal(parts[1], "yes");
    return curve->smooth || g_str_equal(parts[1], "no") ||
           vkf_fail(error, VKF_ERROR_INPUT, _("%s: expected yes or no"), shown);
  }
  if (!g_strv_contains(without_effect, parts[0]) && self->warnings->len == 0)
    vkf_import_warn(self, _("%s is not known, and was left out"), shown);
  return TRUE;
}

/* Up to the next space outside quotes. A quote ends with its line. */
static size_t word_length(const char *text) {
  size_t length = 0;
  for (gboolean quoted = FALSE; text[length] && text[length] != '\n'; length++) {
    if (!quoted && g_ascii_isspace(text[length]))
      break;
    quoted ^= text[length] == '"';
  }
  return length;
}

static gboolean read_curves(VkfImport *self, const char *text, Curve *colors, Curve *opacities,
                            GError **error) {
  Curve *curve = NULL;
  for (size_t length = 0; *text; text += MAX(length, 1)) {
    length = word_length(text);
    g_autofree char *word = g_ascii_strdown(text, (gssize)length);
    if (!curve && g_str_has_prefix(word, "::"))
      return vkf_fail(error, VKF_ERROR_INPUT,
                      _("it is compressed; save it from Ultra Fractal as plain text"));
    if (g_str_equal(word, colors->section) || g_str_equal(word, opacities->section))
      curve = g_str_equal(word, colors->section) ? colors : opacities;
    else if (*word && !read_word(self, curve, word, error))
      return FALSE;
  }
  if (colors->awaits_value || opacities->awaits_value)
    return refuse_unpaired(colors->awaits_value ? colors : opacities, error);
  return colors->stops->len > 0 || vkf_fail(error, VKF_ERROR_INPUT, _("it has no index= and color="));
}

static VkfGradient *gradient_of(const Curve *curve) {
  g_array_sort(curve->stops, vkf_compare_stops);
  return vkf_gradient_new((void *)curve->stops->data, curve->stops->len, (VkfBlend){curve->smooth});
}

/* Whether the colors' stops can carry the opacities too. */
static gboolean share_stops(const Curve *colors, const Curve *opacities) {
  const VkfGradientStop *color = (void *)colors->stops->data, *opacity = (void *)opacities->stops->data;
  gboolean constant = TRUE,
           linked = colors->stops->len == opacities->stops->len && colors->smooth == opacities->smooth;
  for (guint i = 0; i < opacities->stops->len; i++) {
    constant &= opacity[i].color.rgba[0] == opacity[0].color.rgba[0];
    linked = linked && opacity[i].position == color[i].position;
  }
  return constant || linked;
}

static char *join_curves(const Curve *colors, const Curve *opacities) {
  g_autoptr(VkfGradient) color = gradient_of(colors);
  g_autoptr(VkfGradient) opacity = gradient_of(opacities);
  if (share_stops(colors, opacities)) {
    VkfGradientStop *stops = (void *)colors->stops->data;
    for (guint i = 0; i < colors->stops->len; i++)
      stops[i].color.rgba[3] =
          g_array_index(opacities->stops, VkfGradientStop, MIN(i, opacities->stops->len - 1)).color.rgba[0];
    return vkf_gradient_text(stops, colors->stops->len, color->blend);
  }
  g_autofree VkfColor *samples = g_new(VkfColor, SAMPLES);
  for (int i = 0; i < SAMPLES; i++) {
    double position = MIN(i / (SAMPLES - 1.0), VKF_GRADIENT_END);
    samples[i] = vkf_gradient_at(color, position);
    samples[i].rgba[3] = vkf_gradient_at(opacity, position).rgba[0];
  }
  return vkf_gradient_text_from_samples(samples, SAMPLES);
}

gboolean vkf_import_ugr(VkfImport *self, const char *text, GError **error) {
  g_autoptr(GArray) color_stops = g_array_new(FALSE, FALSE, sizeof(VkfGradientStop));
  g_autoptr(GArray) opacity_stops = g_array_new(FALSE, FALSE, sizeof(VkfGradientStop));
  Curve colors = {
      .section = "gradient:", .value_key = "color", .largest_value = 0xffffff, .stops = color_stops};
  Curve opacities = {
      .section = "opacity:", .value_key = "opacity", .largest_value = 255, .stops = opacity_stops};
  if (!read_curves(self, text, &colors, &opacities, error))
    return FALSE;
  if (opacity_stops->len == 0)
    g_array_append_vals(opacity_stops, &(VkfGradientStop){0, {{1}}}, 1);
  return vkf_import_gradient(self, join_curves(&colors, &opacities), error);
}
