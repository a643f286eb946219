#include "explore/viewport.h"
#include "kind/engine.h"
#include "lowpoly/plan.h"
#include "lowpoly/points-file.h"
#include "lowpoly/trial-mesh.h"
#include "support.h"

/* One Sutherland-Hodgman step: keeps where `sign` times the coordinate is at most `bound`. */
static int clip_polygon(VkfCorner *polygon, int count, gboolean on_y, double sign, double bound) {
  VkfCorner kept[8];
  int length = 0;
  for (int i = 0; i < count; i++) {
    VkfCorner a = polygon[i], b = polygon[(i + 1) % count];
    double over_a = sign * (on_y ? a.y : a.x) - bound, over_b = sign * (on_y ? b.y : b.x) - bound;
    if (over_a <= 0)
      kept[length++] = a;
    if (over_a * over_b < 0)
      kept[length++] = (VkfCorner){a.x + (b.x - a.x) * over_a / (over_a - over_b),
                                   a.y + (b.y - a.y) * over_a / (over_a - over_b)};
  }
  memcpy(polygon, kept, (size_t)length * sizeof *kept);
  return length;
}

static double clipped_area(const VkfCorner corners[3], int x, int y) {
  VkfCorner polygon[8] = {corners[0], corners[1], corners[2]};
  int count = 3;
  for (int on_y = 0; on_y < 2; on_y++) {
    count = clip_polygon(polygon, count, on_y, -1, on_y ? -y : -x);
    count = clip_polygon(polygon, count, on_y, 1, 1 + (on_y ? y : x));
  }
  double twice = 0;
  for (int i = 0; i < count; i++)
    twice += polygon[i].x * polygon[(i + 1) % count].y - polygon[i].y * polygon[(i + 1) % count].x;
  return fabs(twice) / 2;
}

enum { SIDE = 12 };

static void add_share(int y, int x, int end, float share, void *shares) {
  for (; x < end; x++)
    ((double *)shares)[y * SIDE + x] += share;
}

static void coverage_is_the_clipped_area(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = test_random();
  for (int i = 0; i < test_cases(1000); i++) {
    VkfCorner corners[3];
    for (int j = 0; j < 3; j++) {
      double x = g_rand_double_range(random, 0, SIDE), y = g_rand_double_range(random, 0, SIDE);
      corners[j] = i % 2 ? (VkfCorner){x, y} : (VkfCorner){round(x), round(y)};
    }
    double shares[SIDE * SIDE] = {0};
    VkfRect clip = {i % 3, i % 4, SIDE - 3, SIDE - 4};
    vkf_cover(corners, clip, add_share, shares);
    for (int at = 0; at < SIDE * SIDE; at++) {
      int x = at % SIDE, y = at / SIDE;
      gboolean inside = x >= clip.x && x < clip.x + clip.width && y >= clip.y && y < clip.y + clip.height;
      assert_near(shares[at], inside ? clipped_area(corners, x, y) : 0, 1e-6);
    }
  }
}

static gboolean read_noise(void *data, VkfStripSink sink, void *sink_data, GError **error) {
  VkfSize size = *(const VkfSize *)data;
  g_autofree guint32 *row = g_new(guint32, (size_t)size.width);
  for (int y = 0; y < size.height; y++) {
    for (int x = 0; x < size.width; x++)
      row[x] = (guint32)(x / 3 + 977 * (y / 2)) * 2654435761U;
    if (!sink(&(VkfStrip){{0, y, size.width, 1}, row}, sink_data, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean check_white(const VkfStrip *strip, void *rows, G_GNUC_UNUSED GError **error) {
  *(int *)rows += strip->rect.height;
  for (int i = 0; i < 4 * strip->rect.width * strip->rect.height; i++)
    assert_near(((const float *)strip->pixels)[i], 1, 1e-5);
  return TRUE;
}

static void any_size_gets_its_points_and_is_covered_once(G_GNUC_UNUSED void **state) {
  static const VkfSize sizes[] = {{1, 1}, {1, 300}, {300, 2}, {7, 5}, {20000, 3}, {257, 131}};
  g_autoptr(VkfEngine) engine = vkf_engine_new(&vkf_lowpoly_kind, NULL);
  g_autoptr(GRand) random = test_random();
  g_autoptr(VkfStyle) style = (VkfStyle *)vkf_recipe_new(&vkf_lowpoly_kind);
  style->outline_color = (VkfColor){{1, 1, 1, 0.5}};
  for (int i = 0; i < test_cases(48); i++) {
    VkfSize size = sizes[i % 6];
    style->placement = i / 6 % 4;
    style->fill = g_rand_int_range(random, 0, 4);
    style->points = i / 24 % 2 ? g_rand_int_range(random, 4, 3000) : 4 + i % 3;
    style->outline = i % 5;
    style->seed = i;
    style->variation = i % 7 / 6.0;
    assert_true(
        vkf_settings_set(&vkf_style_settings, style, "strokes", i % 5 ? "none" : "90 -50 0 700 1200", NULL));
    VkfSource source = {.size = size, .pixels = VKF_PIXELS_RGBA8, .read = read_noise, .data = &size};
    int rows = 0;
    VkfJob job = {.recipe = &style->recipe,
                  .size = size,
                  .pixels = VKF_PIXELS_LINEAR_FLOAT,
                  .source = &source,
                  .sink = check_white,
                  .sink_data = &rows};
    g_autoptr(VkfLowpolyPlan) made = vkf_engine_plan(engine, &job, NULL, NULL);
    assert_non_null(made);
    assert_int_equal(made->mesh->vertex_count, MIN(style->points, (size.width + 1) * (size.height + 1)));
    for (size_t j = 0; j < (size_t)made->mesh->triangle_count * (made->facets->flat ? 1 : 3); j++) {
      assert_true(made->facets->colors[j][3] >= 0 && made->facets->colors[j][3] <= 1.0001F);
      made->facets->colors[j] = (VkfLinear){1, 1, 1, 1};
    }
    assert_true(vkf_engine_paint(engine, made, &job, NULL, NULL));
    assert_int_equal(rows, size.height);
  }
}

/* The squared error of the shaders' triangulation, with rows cut at their middles, cell by cell. */
static double error_by_cells(GPtrArray *gpus, VkfPoints points, const VkfSketch *sketch,
                             const VkfEmphasis *emphasis) {
  g_autoptr(VkfMesh) mesh = vkf_delaunay(gpus, points, &(VkfDelaunayStats){0}, NULL, NULL);
  double error = 0;
  for (guint32 t = 0; t < mesh->triangle_count; t++) {
    double weight = 0, sums[4] = {0};
    for (int y = 0; y < sketch->size.height; y++) {
      double left = INFINITY, right = -INFINITY;
      for (int i = 0; i < 3; i++) {
        VkfVertex a = mesh->vertices[mesh->triangles[t].corners[i]],
                  b = mesh->vertices[mesh->triangles[t].corners[(i + 1) % 3]];
        if ((a.y > y) == (b.y > y))
          continue;
        double x = a.x + (y + 0.5 - a.y) * (b.x - a.x) / (b.y - a.y);
        left = MIN(left, x);
        right = MAX(right, x);
      }
      for (int x = 0; x < sketch->size.width; x++) {
        double share =
            MAX(MIN(right, x + 1) - MAX(left, x), 0) * vkf_emphasis_weight(emphasis, x + 0.5, y + 0.5);
        weight += share;
        for (int i = 0; i < 4; i++) {
          double value = sketch->cells[y * sketch->size.width + x][i];
          value = i < 3 ? sqrt(value) : value;
          sums[i] += share * value;
          error += share * value * value;
        }
      }
    }
    for (int i = 0; i < 4; i++)
      error -= sums[i] * sums[i] / weight;
  }
  return error;
}

static void a_trial_mesh_knows_its_error_and_each_gain(G_GNUC_UNUSED void **state) {
  VkfSize size = {211, 157};
  g_autoptr(GPtrArray) gpus = vkf_gpus_open(&(VkfDeviceChoice){0}, NULL);
  g_autoptr(VkfSketch) sketch =
      vkf_sketch_new(&(VkfSource){size, VKF_PIXELS_RGBA8, read_noise, &size}, NULL, NULL);
  g_autofree VkfEmphasis *emphasis =
      vkf_emphasis_new(&(VkfStyle){.strokes = "150 200 200 600 700", .emphasis = 9}, NULL, size);
  g_auto(VkfMasses) masses;
  assert_true(vkf_masses_init(&masses, sketch, emphasis, 1, NULL));
  enum { MOST = 24 };
  g_autoptr(VkfTrialMesh) trial = vkf_trial_mesh_new(&masses, MOST, 0, NULL);
  /* A fixed seed: a removal may leave four points on a circle, which the shaders may join the other way. */
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int i = 0; i < 200; i++) {
    guint count = vkf_trial_mesh_points(trial).count;
    if (count == MOST)
      assert_true(vkf_trial_mesh_remove(trial, (guint)g_rand_int_range(random, VKF_TRIAL_CORNERS, MOST)));
    int x = g_rand_int_range(random, -20, size.width + 20),
        y = g_rand_int_range(random, -20, size.height + 20);
    VkfVertex point = {CLAMP(x, 0, size.width), CLAMP(y, 0, size.height)};
    double gain = vkf_trial_mesh_gain(trial, point);
    if (gain <= VKF_UNSURE_GAIN)
      continue;
    gboolean checked = i % 25 == 24;
    double before = checked ? error_by_cells(gpus, vkf_trial_mesh_points(trial), sketch, emphasis) : 0;
    vkf_trial_mesh_add(trial, point);
    assert_true(vkf_trial_mesh_gain(trial, point) == VKF_NO_GAIN);
    if (!checked)
      continue;
    double after = error_by_cells(gpus, vkf_trial_mesh_points(trial), sketch, emphasis), own = 0;
    VkfTrialTriangle triangles[2 * MOST];
    for (guint j = vkf_trial_mesh_triangles(trial, triangles); j-- > 0;)
      own += triangles[j].error;
    assert_near(gain, before - after, 0.01);
    assert_near(own, after, 1e-4 * after);
  }
}

static void assert_rect(VkfRect actual, VkfRect expected) {
  assert_memory_equal(&actual, &expected, sizeof actual);
}

static void a_lens_zooms_at_the_pointer_and_stops_at_the_borders(G_GNUC_UNUSED void **state) {
  VkfViewport viewport = {{2000, 1000}, {400, 300}};
  vkf_viewport_reset(&viewport);
  assert_rect(vkf_viewport_area(&viewport), (VkfRect){0, 50, 400, 200});
  vkf_viewport_zoom(&viewport, 100, 100, 4);
  assert_rect(vkf_viewport_area(&viewport), (VkfRect){-300, -100, 1600, 800});
  vkf_viewport_pan(&viewport, 5000, -5000);
  vkf_viewport_pan(&viewport, -10, 0);
  assert_rect(vkf_viewport_visible(&viewport), (VkfRect){10, 500, 400, 300});
  vkf_viewport_zoom(&viewport, 0, 0, 1e9);
  assert_int_equal(vkf_viewport_area(&viewport).width, 8000);
  vkf_viewport_zoom(&viewport, 0, 0, 1e-9);
  assert_rect(vkf_viewport_visible(&viewport), (VkfRect){0, 0, 400, 200});
}

static GBytes *read_points(const char *text, GError **error) {
  FILE *file = tmpfile();
  assert_true(file && fputs(text, file) >= 0 && fseek(file, 0, SEEK_SET) == 0);
  GBytes *points = vkf_points_read(file, error);
  assert_int_equal(fclose(file), 0);
  return points;
}

static void points_files_as_people_save_them(G_GNUC_UNUSED void **state) {
  static const VkfVertex expected[] = {{0, 0}, {524287, 12}, {7, 300}};
  static const char *const texts[] = {
      "0 0\n524287 12\n7 300\n",
      "\ufeff0 0\r\n524287 12\r\n7 300",
      "0 0\r524287 12\r7 300\r",
      "# x y\n\n  0\t0  \n524287\u00a012 # far\n \n0000007 +300\n\n",
      "0.0 0,0\n5.242870000000000000e+05 1.2E1\n7.00 300,0\n",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) points = read_points(texts[i], &error);
    assert_ok(error);
    assert_int_equal(vkf_points_in(points).count, 3);
    assert_memory_equal(vkf_points_in(points).at, expected, sizeof expected);
  }
}

static void bad_points_files_name_the_cause(G_GNUC_UNUSED void **state) {
  static const char *const cases[][2] = {
      {"\n", "fewer than three"},
      {"1 1\n2 5\n1 1\n2 5\n", "fewer than three"},
      {"1 1\n1 1\n9 5\n5 3\n524287 262144\n", "one line"},
      {"1 1\r\n\r\n2\r\n", "line 3: '2'"},
      {"1 1\n2 2 2\n", "line 2"},
      {"1,5\n", "line 1"},
      {"1, 5\n", "line 1"},
      {"x y\n", "line 1: x=x"},
      {"1 -1\n", "line 1: y=-1"},
      {"524288 1\n", "from 0 to 524287"},
      {"4294967297 1\n", "from 0 to 524287"},
      {"1.5 1\n", "whole number"},
      {"1,000 1\n", "could be"},
      {"1.000 1\n", "line 1"},
      {"12px 1\n", "line 1"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    GError *error = NULL;
    assert_null(read_points(cases[i][0], &error));
    assert_refused(&error, cases[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(coverage_is_the_clipped_area),
      cmocka_unit_test(any_size_gets_its_points_and_is_covered_once),
      cmocka_unit_test(a_trial_mesh_knows_its_error_and_each_gain),
      cmocka_unit_test(a_lens_zooms_at_the_pointer_and_stops_at_the_borders),
      cmocka_unit_test(points_files_as_people_save_them),
      cmocka_unit_test(bad_points_files_name_the_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
