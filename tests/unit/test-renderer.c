/* The renderer's promises: repeatable pixels, automatic values, reuse, cancelling and limits. */
#include "escape/deep/search/minibrot.h"
#include "escape/render/plan.h"
#include "escape/render/probe.h"
#include "escape/scene/compile.h"
#include "support.h"

#include <gio/gio.h>

static void regions_and_devices_give_the_very_same_pixels(void **state) {
  static const char *const cases[][2] = {{"seahorse", "antialias=3"},
                                         {"mandelbrot-1e06", "antialias=1 relief=1"},
                                         {"mandelbrot-1e40", "antialias=2"}};
  const VkfSize size = {2200, 140};
  const VkfRect part = {.x = 1003,
                        .y = 101,
                        .width = 301,
                        .height = 39}; /* across the seams between tiles and between strips */
  VkfRenderer *renderer = ((Renderers *)*state)->any;
  g_autoptr(VkfRenderer) pair = vkf_renderer_new(&(VkfDeviceChoice){.devices = "0,0"}, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(VkfScene) scene = known_scene(cases[i][0], cases[i][1]);
    g_autofree guint32 *whole = render(pair, (VkfRenderJob){scene, size});
    /* A draft nearby must leave no trace. */
    g_autoptr(VkfScene) nearby = vkf_scene_copy(scene);
    vkf_view_move_to(nearby, (VkfPlace){0.1, 0.2});
    g_free(render(renderer, (VkfRenderJob){nearby, {40, 30}, .flags = VKF_RENDER_DRAFT}));
    g_autofree guint32 *region = render(renderer, (VkfRenderJob){scene, size, part});
    for (ptrdiff_t y = 0; y < part.height; y++)
      assert_memory_equal(region + y * part.width, whole + (part.y + y) * size.width + part.x,
                          sizeof *whole * part.width);
  }
}

/* In a stripe that lies between two rows of the probe, c jumps from near i to near -i. */
static void a_patch_that_the_probe_misses_is_mended(void **state) {
  const VkfSize size = {50, 180};
  const VkfRect part = {.x = 29, .y = 86, .width = 15, .height = 5};
  const int rows[] = {86, 87};
  VkfRenderer *renderer = ((Renderers *)*state)->no_fp64;
  g_autoptr(VkfScene) scene = scene_from(
      "code='if (abs(imag(c) - 1 - 7.4e-32) < 2.4e-32)\n z = z^2 + c - 2*i\n else\n z = z^2 + c\n endif' "
      "re=0 im=1 zoom=1e30 iterations=500 color-start=70 period=20");
  g_autoptr(VkfScene) mirrored = scene_from("re=0 im=-1 zoom=1e30 iterations=500");
  g_autofree guint32 *counts = render(renderer, (VkfRenderJob){scene, size, .pixels = VKF_PIXELS_COUNTS});
  int wrong = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
    for (int x = 0; x < size.width; x++)
      wrong += counts[rows[i] * size.width + x] != true_orbit(mirrored, size, x + 0.5, rows[i] + 0.5).count;
  assert_in_range(wrong, 0, 1);

  g_autofree guint32 *whole = render(renderer, (VkfRenderJob){scene, size});
  g_autofree guint32 *region = render(renderer, (VkfRenderJob){scene, size, part});
  for (ptrdiff_t y = 0; y < part.height; y++)
    assert_memory_equal(region + y * part.width, whole + (part.y + y) * size.width + part.x,
                        sizeof *whole * part.width);
}

static guint escapes_with_limit(VkfRenderer *renderer, VkfScene *scene, int limit) {
  scene->iterations = limit;
  g_autofree guint32 *counts =
      render(renderer, (VkfRenderJob){scene, VKF_PROBE_SIZE, .pixels = VKF_PIXELS_COUNTS});
  guint escapes = 0;
  for (int i = 0; i < VKF_PROBE_SAMPLES; i++)
    escapes += counts[i] > 0;
  return escapes;
}

static void the_automatic_limit_suffices_at_any_size(void **state) {
  static const char *const names[] = {"whole",      "valley", "cusp-long", "julia-1e40", "burning-ship-1e30",
                                      "public-1e50"};
  VkfRenderer *renderer = ((Renderers *)*state)->any;
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(VkfScene) loose = known_scene(names[i], "iterations=auto");
    g_autoptr(VkfScene) small = resolved(renderer, loose, (VkfSize){161, 90});
    g_autoptr(VkfScene) large = resolved(((Renderers *)*state)->no_fp64, loose, (VkfSize){7680, 4320});
    assert_int_equal(small->iterations, large->iterations);
    guint escapes = escapes_with_limit(renderer, loose, small->iterations);
    assert_true(escapes > VKF_PROBE_SAMPLES / 2);
    assert_in_range(escapes_with_limit(renderer, loose, 2 * small->iterations), escapes,
                    escapes + VKF_PROBE_SAMPLES / 1000);
  }
}

static void no_jump_where_the_number_format_changes(void **state) {
  const VkfSize size = {160, 90};
  Renderers *renderers = *state;
  for (int fp64 = 0; fp64 < 2; fp64++) {
    g_autoptr(VkfScene) scene = known_scene("mandelbrot-1e40", "zoom=1");
    g_autoptr(VkfProgram) program = vkf_scene_program(scene);
    int changes = 0;
    for (VkfNumbers numbers = VKF_NUMBERS_FP32; numbers != VKF_NUMBERS_PERTURBED;) {
      g_autoptr(VkfScene) before = vkf_scene_copy(scene);
      vkf_view_zoom_at(scene, (VkfPlace){0, 0}, 1.05);
      VkfNumbers chosen = vkf_choose_numbers(scene, program, size,
                                             (VkfOffer){fp64 ? VKF_DOUBLES_FAST : VKF_DOUBLES_NONE, TRUE})
                              .numbers;
      if (chosen == numbers)
        continue;
      numbers = chosen;
      changes++;
      for (int side = 0; side < 2; side++) {
        VkfRenderJob job = {side ? scene : before, size, .pixels = VKF_PIXELS_COUNTS};
        g_autofree guint32 *counts = render(fp64 ? renderers->any : renderers->no_fp64, job);
        assert_in_range(score_counts(job.scene, size, counts, 600).wrong, 0, 1);
      }
    }
    assert_int_equal(changes, 1 + fp64);
  }
}

static void drafts_reuse_the_reference_and_stay_exact(void **state) {
  const VkfSize size = {160, 90};
  VkfRenderer *renderer = ((Renderers *)*state)->any;
  g_autoptr(VkfScene) scene = known_scene("mandelbrot-1e40", "");
  guint references = 0;
  for (int i = 0; i < 3; i++) {
    g_autofree guint32 *counts = render(
        renderer,
        (VkfRenderJob){.scene = scene, .size = size, .pixels = VKF_PIXELS_COUNTS, .flags = VKF_RENDER_DRAFT});
    references = i == 0 ? vkf_renderer_stats(renderer).references : references;
    assert_int_equal(vkf_renderer_stats(renderer).references, references);
    assert_int_equal(score_counts(scene, size, counts, 100).wrong, 0);
    vkf_view_zoom_at(scene, (VkfPlace){0.4, -0.3}, 2.5);
  }
}

static void recoloring_does_not_iterate(void **state) {
  const VkfSize size = {300, 200};
  VkfRenderer *renderer = ((Renderers *)*state)->any;
  g_autoptr(VkfScene) scene = known_scene("valley", "antialias=3 adaptive=false");
  g_autoptr(VkfScene) other = known_scene(
      "valley", "antialias=3 adaptive=false gradient=Ember period=50 offset=0.2 relief=1 light-angle=10");
  g_free(render(renderer, (VkfRenderJob){scene, size, .flags = VKF_RENDER_KEEP | VKF_RENDER_SLOPES}));
  guint64 samples = vkf_renderer_stats(renderer).samples;
  g_autofree guint32 *recolored = render(renderer, (VkfRenderJob){other, size, .flags = VKF_RENDER_KEEP});
  assert_int_equal(vkf_renderer_stats(renderer).samples, samples);
  g_autofree guint32 *afresh = render(renderer, (VkfRenderJob){other, size});
  assert_memory_equal(recolored, afresh, sizeof *afresh * size.width * size.height);
}

static void interior_is_found_long_before_the_limit(void **state) {
  /* Two billion steps for each pixel would take hours. */
  static const char *const views[] = {
      "re=-0.1226 im=0.7449 zoom=100", "re=-1.7548 im=0 zoom=1e30", "re=-0.1 im=0.1 zoom=1e300",
      "julia=true julia-re=-1 julia-im=0.1 zoom=100",
      /* These points never leave their reference, and only skips shorten their way. */
      "julia=true julia-re=-1 julia-im=0.1 zoom=1e20 iterations=1e7"};
  for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
    g_autoptr(VkfScene) scene = scene_from("iterations=2e9 %s", views[i]);
    g_autofree guint32 *counts =
        render(((Renderers *)*state)->any, (VkfRenderJob){scene, {16, 8}, .pixels = VKF_PIXELS_COUNTS});
    assert_memory_equal(counts, ((guint32[16 * 8]){0}), sizeof(guint32[16 * 8]));
  }
}

typedef struct {
  GCancellable *cancel;
  const VkfPhase *phase;
} Canceller;

static void cancel_in_phase(const VkfPhase *phase, G_GNUC_UNUSED double fraction, void *data) {
  if (phase == ((Canceller *)data)->phase)
    g_cancellable_cancel(((Canceller *)data)->cancel);
}

static gboolean refuse_strip(G_GNUC_UNUSED const VkfStrip *strip, G_GNUC_UNUSED void *data, GError **error) {
  return vkf_fail(error, VKF_ERROR_INPUT, "no room");
}

static void the_renderer_outlives_cancels_and_failed_sinks(void **state) {
  VkfRenderer *renderer = ((Renderers *)*state)->any;
  g_autoptr(VkfScene) scene = known_scene("cubic-1e50", "");
  VkfRenderJob job = {scene, {1500, 1000}, .sink = refuse_strip};
  GError *error = NULL;
  const VkfPhase *phases[] = {&vkf_phase_reference, &vkf_phase_probe, &vkf_phase_pixels};
  for (size_t i = 0; i < G_N_ELEMENTS(phases); i++) {
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    assert_false(vkf_renderer_run(
        renderer, &job, &(VkfWatch){cancel, cancel_in_phase, &(Canceller){cancel, phases[i]}}, &error));
    assert_true(g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
    g_clear_error(&error);
  }
  job.size = (VkfSize){100, 1000};
  assert_false(vkf_renderer_run(renderer, &job, NULL, &error));
  assert_refused(&error, "no room");
  job.region = (VkfRect){.x = 90, .y = 0, .width = 11, .height = 1};
  assert_false(vkf_renderer_run(renderer, &job, NULL, &error));
  assert_refused(&error, "does not lie inside");
  g_autofree guint32 *counts = render(renderer, (VkfRenderJob){scene, {64, 36}, .pixels = VKF_PIXELS_COUNTS});
  assert_int_equal(score_counts(scene, (VkfSize){64, 36}, counts, 50).wrong, 0);
}

static void the_period_three_minibrot_is_found(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfScene) scene = scene_from("re=-1.8 im=0.02 zoom=6");
  guint period = 0;
  assert_true(vkf_zoom_to_minibrot(scene, &period, NULL, NULL));
  assert_int_equal(period, 3);
  /* The real root of c^3 + 2c^2 + c + 1; the minibrot is 0.019 times the size of the whole set. */
  assert_near(g_ascii_strtod(scene->re, NULL), -1.7548776662466927, 1e-9);
  assert_near(g_ascii_strtod(scene->zoom, NULL) * 0.019, 1, 0.3);
}

static void deep_minibrots_fill_the_view(void **state) {
  static const char *const names[] = {"mandelbrot-1e40", "cubic-1e50", "burning-ship-1e30", "tricorn-1e40"};
  const VkfSize size = {33, 33};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(VkfScene) scene = known_scene(names[i], "");
    guint period = 0;
    assert_true(vkf_zoom_to_minibrot(scene, &period, NULL, NULL));
    scene->iterations = 40 * (int)period;
    assert_int_equal(true_orbit(scene, size, 16.5, 16.5).count, 0);
    assert_int_not_equal(true_orbit(scene, size, 0.5, 0.5).count, 0);
    g_autofree guint32 *counts =
        render(((Renderers *)*state)->any, (VkfRenderJob){scene, size, .pixels = VKF_PIXELS_COUNTS});
    int inside = 0;
    for (int at = 0; at < size.width * size.height; at++)
      inside += counts[at] == 0;
    assert_in_range(inside, 20, 300);
  }
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(regions_and_devices_give_the_very_same_pixels),
      cmocka_unit_test(a_patch_that_the_probe_misses_is_mended),
      cmocka_unit_test(the_automatic_limit_suffices_at_any_size),
      cmocka_unit_test(no_jump_where_the_number_format_changes),
      cmocka_unit_test(drafts_reuse_the_reference_and_stay_exact),
      cmocka_unit_test(recoloring_does_not_iterate),
      cmocka_unit_test(interior_is_found_long_before_the_limit),
      cmocka_unit_test(the_renderer_outlives_cancels_and_failed_sinks),
      cmocka_unit_test(the_period_three_minibrot_is_found),
      cmocka_unit_test(deep_minibrots_fill_the_view),
  };
  cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
  return cmocka_run_group_tests(tests, open_renderers, close_renderers);
}
