#include "support.h"

#include "escape/render/painter.h"
#include "escape/scene/view.h"
#include "kind/request.h"

#ifdef G_OS_WIN32
/* Under Wine it is on the other side, out of sight. */
static gboolean has_validation_layer(void) {
  return TRUE;
}
#else
#include <dlfcn.h>

/* Libraries stay loaded, so that LeakSanitizer can tell the driver's leaks from ours. */
int dlclose(G_GNUC_UNUSED void *handle) {
  return 0;
}

static gboolean has_validation_layer(void) {
  return dlopen("libVkLayer_khronos_validation.so", RTLD_LAZY | RTLD_NOLOAD) != NULL;
}
#endif

void assert_refused(GError **error, const char *words) {
  if (!g_error_matches(*error, VKF_ERROR, VKF_ERROR_INPUT) || !strstr((*error)->message, words))
    fail_msg("expected a refusal with \"%s\", not \"%s\"", words, *error ? (*error)->message : "success");
  g_clear_error(error);
}

VkfScene *scene_from(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *settings = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_auto(VkfRequest) request = scene_request(NULL);
  GError *error = NULL;
  vkf_words_apply(vkf_request_sink(&request), settings, &error);
  assert_ok(error);
  return (VkfScene *)g_steal_pointer(&request.recipe);
}

VkfScene *known_scene(const char *name, const char *settings) {
  g_autofree char *folder = g_shell_quote(TEST_DATA);
  return scene_from("load=%s/scenes/%s.vkf %s", folder, name, settings);
}

gboolean is_colored(const VkfScene *scene, const char *coloring) {
  return g_str_equal(vkf_scene_coloring(scene)->choice.name, coloring);
}

int open_renderers(void **state) {
  GError *error = NULL;
  Renderers *renderers = *state = g_new(Renderers, 1);
  renderers->any = vkf_renderer_new(&(VkfDeviceChoice){0}, &error);
  assert_ok(error);
  renderers->no_fp64 = vkf_renderer_new(&(VkfDeviceChoice){.no_fp64 = TRUE}, &error);
  assert_ok(error);
  /* The loader passes over a missing layer in silence. */
  if (g_getenv("VK_INSTANCE_LAYERS") && !has_validation_layer())
    fail_msg("the validation layer is not installed");
  return 0;
}

int close_renderers(void **state) {
  Renderers *renderers = *state;
  vkf_renderer_free(renderers->any);
  vkf_renderer_free(renderers->no_fp64);
  g_free(renderers);
  return 0;
}

typedef struct {
  GByteArray *bytes;
  size_t pixel_bytes;
  int next_row;
} Collector;

static gboolean collect(const VkfStrip *strip, void *data, G_GNUC_UNUSED GError **error) {
  Collector *collector = data;
  assert_int_equal(strip->rect.y, collector->next_row);
  collector->next_row += strip->rect.height;
  size_t size = (size_t)strip->rect.width * (size_t)strip->rect.height * collector->pixel_bytes;
  g_byte_array_append(collector->bytes, strip->pixels, (guint)size);
  return TRUE;
}

void *render(VkfRenderer *renderer, VkfRenderJob job) {
  Collector collector = {g_byte_array_new(), vkf_pixel_bytes(job.pixels), job.region.y};
  job.sink = collect;
  job.sink_data = &collector;
  GError *error = NULL;
  vkf_renderer_run(renderer, &job, NULL, &error);
  g_autofree char *settings = error ? vkf_recipe_to_string(&job.scene->recipe) : NULL;
  if (settings)
    print_message("%s\n", settings);
  assert_ok(error);
  assert_int_equal(collector.next_row,
                   job.region.height ? job.region.y + job.region.height : job.size.height);
  return g_byte_array_free(collector.bytes, FALSE);
}

VkfScene *resolved(VkfRenderer *renderer, const VkfScene *scene, VkfSize size) {
  GError *error = NULL;
  VkfScene *result = vkf_renderer_resolve(renderer, &(VkfRenderJob){scene, size}, NULL, &error);
  assert_ok(error);
  return result;
}

void dive(VkfRenderer *renderer, GRand *random, VkfScene *scene, double power) {
  enum { SIDE = 24 };
  const VkfSize probe = {SIDE, SIDE};
  vkf_view_fit(scene, probe);
  while (vkf_decimal_log10(scene->zoom) < power) {
    g_autofree guint32 *counts = render(renderer, (VkfRenderJob){scene, probe, .pixels = VKF_PIXELS_COUNTS});
    int chosen = -1;
    for (int at = SIDE, peaks = 0; at < SIDE * (SIDE - 1); at++) {
      guint32 around = MAX(MAX(counts[at - 1], counts[at + 1]), MAX(counts[at - SIDE], counts[at + SIDE]));
      if (counts[at] >= (guint32)scene->iterations / 2)
        continue;
      if (counts[at] > around && g_rand_int_range(random, 0, ++peaks) == 0)
        chosen = at;
      /* Without peaks, the highest edge will do. */
      if (peaks == 0 && counts[at] > counts[at - SIDE] && (chosen < 0 || counts[at] > counts[chosen]))
        chosen = at;
    }
    if (chosen < 0)
      return;
    int row = chosen / SIDE;
    vkf_view_move_to(scene, vkf_view_place(scene, probe, chosen % SIDE + 0.5, row + 0.5));
    vkf_view_zoom_at(scene, (VkfPlace){0, 0}, 8);
  }
}

GRand *test_random(void) {
  const char *seed = g_getenv("VKF_TEST_SEED");
  return g_rand_new_with_seed(seed ? (guint32)g_ascii_strtoull(seed, NULL, 10) : 1);
}

int test_cases(int usual) {
  const char *cases = g_getenv("VKF_TEST_CASES");
  return cases ? (int)g_ascii_strtoll(cases, NULL, 10) : usual;
}
