/* Everything that uses several threads. These also run under ThreadSanitizer. */
#include "escape/deep/reference-cache.h"
#include "escape/render/verify.h"
#include "escape/scene/compile.h"
#include "explore/previewer.h"
#include "explore/worker.h"
#include "lowpoly/style.h"
#include "support.h"

#include <gio/gio.h>

enum { DEVICES = 4, WORKERS = 2 * DEVICES, TILE_PIXELS = 1 << 15 };

typedef enum { WORKS, DAWDLES, HANGS, FAILS_SOON } Habit;

/* Each pixel holds its own place. */
typedef struct {
  guint devices;
  Habit habits[DEVICES];
  int tiles[WORKERS];
  guint32 pixels[WORKERS][TILE_PIXELS];
  int next_row;
} Places;

static guint32 place(int x, int y) {
  return (guint32)y << 16 | (guint32)x;
}

static const void *paint_places(guint worker, VkfRect tile, const VkfWatch *watch, void *data,
                                GError **error) {
  Places *self = data;
  Habit habit = self->habits[worker % self->devices];
  if (habit == FAILS_SOON && self->tiles[worker]++ == (int)worker % 3) {
    vkf_fail(error, VKF_ERROR_DEVICE_LOST, "gone");
    return NULL;
  }
  do {
    g_usleep(habit == DAWDLES || habit == HANGS ? 2000 : 0);
    if (!vkf_watch_report(watch, &vkf_phase_pixels, 0.5, error))
      return NULL;
  } while (habit == HANGS);
  assert_true((tile.width + 2) * (tile.height + 2) <= TILE_PIXELS);
  for (int i = 0; i < tile.width * tile.height; i++)
    self->pixels[worker][i] = place(tile.x + i % tile.width, tile.y + i / tile.width);
  return self->pixels[worker];
}

static gboolean check_places(const VkfStrip *strip, void *data, G_GNUC_UNUSED GError **error) {
  Places *self = data;
  VkfRect rect = strip->rect;
  assert_int_equal(rect.y, self->next_row);
  self->next_row += rect.height;
  for (int i = 0; i < rect.width * rect.height; i++)
    if (((const guint32 *)strip->pixels)[i] != place(rect.x + i % rect.width, rect.y + i / rect.width))
      fail_msg("pixel %d of the strip at row %d is from elsewhere", i, rect.y);
  return TRUE;
}

static void strips_are_whole_whatever_the_workers_do(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = test_random();
  for (int i = 0; i < test_cases(40); i++) {
    g_autofree Places *places = g_new0(Places, 1);
    guint devices = places->devices = (guint)g_rand_int_range(random, 1, DEVICES + 1);
    guint workers = devices * (guint)g_rand_int_range(random, 1, 3);
    gboolean doomed = i % 8 == 7;
    for (guint j = 0; j < devices; j++)
      places->habits[j] = doomed ? FAILS_SOON : (Habit)g_rand_int_range(random, WORKS, FAILS_SOON + 1);
    if (!doomed)
      places->habits[g_rand_int_range(random, 0, (int)devices)] = WORKS;
    VkfRect region = {3, places->next_row = 5, g_rand_int_range(random, doomed ? 900 : 1, 1200)};
    region.height = g_rand_int_range(random, doomed ? 500 : 1, 700);
    g_autoptr(GError) error = NULL;
    VkfStripJob job = {region,       sizeof(guint32), TILE_PIXELS,  workers, devices,
                       paint_places, places,          check_places, places};
    assert_int_equal(vkf_strips_run(&job, NULL, &error), !doomed);
    assert_int_equal(g_error_matches(error, VKF_ERROR, VKF_ERROR_DEVICE_LOST), doomed);
    assert_true(doomed || places->next_row == region.y + region.height);
  }
}

static void four_devices_paint_an_exact_picture(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfRenderer) renderer = vkf_renderer_new(&(VkfDeviceChoice){"0,0,0,0"}, NULL);
  g_autoptr(VkfScene) scene = scene_from("re=0 im=1 zoom=1e20 iterations=200");
  VkfRenderJob job = {scene, {400, 300}, .pixels = VKF_PIXELS_COUNTS};
  g_autofree guint32 *counts = render(renderer, job);
  Score score = score_counts(scene, job.size, counts, 100);
  assert_true(score.stable > 50 && score.wrong == 0);
  VkfVerdict verdict;
  assert_true(vkf_verify(renderer, &job, 40, &verdict, NULL, NULL));
  assert_true(verdict.agree > 20 && verdict.wrong == 0);
}

typedef struct {
  VkfRenderer *renderer;
  VkfPainting painting;
  guint32 *counts;
} Part;

static gboolean store_counts(const VkfStrip *strip, void *data, G_GNUC_UNUSED GError **error) {
  const Part *part = data;
  size_t width = (size_t)strip->rect.width, stride = (size_t)part->painting.plan->size.width;
  for (size_t y = 0; y < (size_t)strip->rect.height; y++)
    memcpy(part->counts + ((size_t)strip->rect.y + y) * stride + strip->rect.x,
           (const guint32 *)strip->pixels + y * width, width * sizeof(guint32));
  return TRUE;
}

static void *paint_part(void *data) {
  Part *part = data;
  return GINT_TO_POINTER(vkf_renderer_paint(part->renderer, &part->painting, NULL, NULL));
}

static void threads_paint_one_plan_on_one_device(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfDevicePool) devices = vkf_device_pool_new();
  g_autoptr(VkfScene) scene = scene_from("re=0 im=1 zoom=1e20 iterations=200");
  VkfRenderJob job = {scene, {300, 200}, .pixels = VKF_PIXELS_COUNTS};
  VkfRenderer *planning = vkf_renderer_new_on(vkf_device_pool_take(devices, &(VkfDeviceChoice){0}, NULL));
  g_autoptr(VkfHeldPlan) plan = vkf_renderer_plan(planning, &job, NULL, NULL);
  vkf_renderer_free(planning);
  g_autofree guint32 *counts = g_new0(guint32, (size_t)300 * 200);
  Part parts[3];
  GThread *threads[3];
  for (int i = 0; i < 3; i++) {
    parts[i] = (Part){vkf_renderer_new_on(vkf_device_pool_take(devices, &(VkfDeviceChoice){0}, NULL)),
                      {plan, {100 * i, 0, 100, 200}, store_counts, &parts[i]},
                      counts};
    threads[i] = g_thread_new("part", paint_part, &parts[i]);
  }
  for (int i = 0; i < 3; i++) {
    assert_true(g_thread_join(threads[i]));
    vkf_renderer_free(parts[i].renderer);
  }
  Score score = score_counts(scene, job.size, counts, 100);
  assert_true(score.stable > 50 && score.wrong == 0);
}

static void on_fractal(VkfPreviewEvent *event, void *zoom) {
  assert_ok(event->error);
  if (event->current && event->report.final)
    *(double *)zoom = g_ascii_strtod(vkf_as_scene(event->preview->recipe)->zoom, NULL);
}

static void a_burst_of_requests_ends_in_the_last(G_GNUC_UNUSED void **state) {
  double shown = 0;
  g_autoptr(VkfDevicePool) devices = vkf_device_pool_new();
  VkfPreviewer *previewer = vkf_previewer_new(&vkf_escape_kind, devices, on_fractal, &shown);
  for (int zoom = 1; zoom <= 30; zoom++) {
    g_autoptr(VkfScene) scene = scene_from("zoom=%d iterations=100 antialias=2", zoom);
    vkf_previewer_request(
        previewer,
        &(VkfPreviewRequest){{.recipe = &scene->recipe, .full_size = {4000, 2000}, .size = {400, 200}}});
    g_usleep(1000UL * (gulong)zoom);
    g_main_context_iteration(NULL, FALSE);
  }
  while (shown != 30)
    g_main_context_iteration(NULL, TRUE);
  vkf_previewer_free(previewer);
}

static void on_lowpoly(VkfPreviewEvent *event, void *points) {
  assert_ok(event->error);
  if (!event->preview || !event->current)
    return;
  const guint32 *pixels = (const void *)cairo_image_surface_get_data(event->preview->surface);
  for (int i = 0; i < 400 * 300; i++)
    assert_int_equal(pixels[i], 0xffff0000);
  *(guint64 *)points = g_ascii_strtoull(event->report.summary, NULL, 10);
}

static gboolean read_red(G_GNUC_UNUSED void *data, VkfStripSink sink, void *sink_data, GError **error) {
  static guint32 red[179 * 120];
  for (size_t i = 0; i < G_N_ELEMENTS(red); i++)
    red[i] = GUINT32_TO_BE(0xff0000ff);
  return sink(&(VkfStrip){{.width = 179, .height = 120}, red}, sink_data, error);
}

static void low_poly_previews_too(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfSketch) sketch =
      vkf_sketch_new(&(VkfSource){{179, 120}, VKF_PIXELS_RGBA8, read_red}, NULL, NULL);
  guint64 shown = 0;
  VkfPreviewer *previewer = vkf_previewer_new(&vkf_lowpoly_kind, NULL, on_lowpoly, &shown);
  g_autoptr(VkfStyle) style = (VkfStyle *)vkf_recipe_new(&vkf_lowpoly_kind);
  VkfPreviewJob job = {.recipe = &style->recipe,
                       .sketch = sketch,
                       .full_size = {179, 120},
                       .size = {600, 400},
                       .region = {100, 50, 400, 300}};
  for (int i = 1; i <= 20; i++) {
    style->points = i / 2 * 100 + 4;
    style->fill = i % 4;
    style->placement = i / 4 % 4;
    vkf_previewer_request(previewer, &(VkfPreviewRequest){job});
    g_usleep(2000UL * (gulong)i);
    g_main_context_iteration(NULL, FALSE);
  }
  while (shown != 1004)
    g_main_context_iteration(NULL, TRUE);
  vkf_previewer_free(previewer);
}

static GAsyncQueue *to_worker, *from_worker;

/* As a compiler does, it never looks at its watch. */
static void run_until_told(G_GNUC_UNUSED VkfTask *task, G_GNUC_UNUSED const void *request,
                           G_GNUC_UNUSED VkfEngine *engine) {
  g_async_queue_push(from_worker, "started");
  g_async_queue_pop(to_worker);
}

static void note_freeing(void *request) {
  g_async_queue_push(from_worker, request);
}

static void a_worker_that_is_stuck_is_left_behind(G_GNUC_UNUSED void **state) {
  to_worker = g_async_queue_new();
  from_worker = g_async_queue_new();
  VkfWorker *worker = vkf_worker_new((VkfWorkerRole){.run = run_until_told, .free_request = note_freeing},
                                     vkf_engine_new(&vkf_escape_kind, NULL));
  vkf_worker_request(worker, "freed", FALSE);
  assert_string_equal(g_async_queue_pop(from_worker), "started");
  vkf_worker_free(worker);
  g_async_queue_push(to_worker, "go on");
  assert_string_equal(g_async_queue_pop(from_worker), "freed");
}

static void a_second_thread_changes_no_product(G_GNUC_UNUSED void **state) {
  mpfr_t factor, shared, alone;
  mpfr_inits2(20000, factor, shared, alone, NULL);
  mpfr_sqrt_ui(factor, 2, MPFR_RNDN);
  mpfr_set(shared, factor, MPFR_RNDN);
  mpfr_set(alone, factor, MPFR_RNDN);
  g_autoptr(VkfMultiplyThread) thread = vkf_multiply_thread_new();
  for (int i = 0; i < 10000; i++) {
    vkf_multiply_thread_begin(thread, (VkfProduct){shared, shared, factor});
    mpfr_mul(alone, alone, factor, MPFR_RNDN);
    vkf_multiply_thread_finish(thread);
    assert_true(mpfr_equal_p(shared, alone));
  }
  mpfr_clears(factor, shared, alone, NULL);
}

static gboolean collect_texels(size_t offset, const void *texels, size_t size, void *data,
                               G_GNUC_UNUSED GError **error) {
  assert_int_equal(offset, ((GByteArray *)data)->len);
  g_byte_array_append(data, texels, (guint)size);
  return TRUE;
}

static gboolean prepare(VkfReferenceCache *cache, const VkfScene *scene, const VkfWatch *watch) {
  g_autoptr(VkfProgram) program = vkf_scene_program(scene);
  VkfReferenceRequest request = {
      .scene = scene, .program = program, .spec = vkf_table_spec(scene, (VkfSize){64, 36}), .is_power = TRUE};
  return vkf_reference_cache_prepare(cache, &request, watch, NULL);
}

static GByteArray *table_for(VkfReferenceCache *cache, const VkfScene *scene) {
  GByteArray *texels = g_byte_array_new();
  assert_true(prepare(cache, scene, NULL));
  assert_true(vkf_table_write(&cache->reference.table, collect_texels, texels, NULL));
  assert_int_equal(texels->len, vkf_table_size(&cache->reference.table));
  return texels;
}

static void cancel_once_under_way(G_GNUC_UNUSED const VkfPhase *phase, double fraction, void *cancel) {
  if (fraction > 0)
    g_cancellable_cancel(cancel);
}

static void tables_are_the_same_beside_the_orbit_as_after_it(G_GNUC_UNUSED void **state) {
  static const char *const views[] = {
      "re=0.2500000001 zoom=1e22",
      "re=0.2500000001 im=1e-400 zoom=1e450 formula=celtic",
      "re=-0.1226 im=0.7449 zoom=1e30", /* repeats */
      "re=0.1 zoom=1e30 julia=true julia-re=0.2500000001 julia-im=0",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
    g_autoptr(VkfScene) scene = scene_from("im=0 iterations=40000 %s", views[i]);
    g_auto(VkfReferenceCache) fresh = {0}, resumed = {0};
    g_autoptr(GByteArray) beside = table_for(&fresh, scene);

    g_autoptr(GCancellable) cancel = g_cancellable_new();
    gboolean is_short = prepare(&resumed, scene, &(VkfWatch){cancel, cancel_once_under_way, cancel});
    assert_int_equal(is_short, i == 2);
    g_autoptr(VkfScene) striped = scene_from("im=0 iterations=40000 coloring=stripes %s", views[i]);
    g_byte_array_unref(table_for(&resumed, striped));
    g_autoptr(GByteArray) after = table_for(&resumed, scene);
    assert_int_equal(beside->len, after->len);
    assert_memory_equal(beside->data, after->data, after->len);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(strips_are_whole_whatever_the_workers_do),
      cmocka_unit_test(four_devices_paint_an_exact_picture),
      cmocka_unit_test(threads_paint_one_plan_on_one_device),
      cmocka_unit_test(a_second_thread_changes_no_product),
      cmocka_unit_test(tables_are_the_same_beside_the_orbit_as_after_it),
      cmocka_unit_test(a_burst_of_requests_ends_in_the_last),
      cmocka_unit_test(low_poly_previews_too),
      cmocka_unit_test(a_worker_that_is_stuck_is_left_behind),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
