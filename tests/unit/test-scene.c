/* Settings, scene files, gradients and view arithmetic. */
#include "escape/scene/view.h"
#include "image/gradient.h"
#include "kind/load.h"
#include "kind/recipe-file.h"
#include "kind/request.h"
#include "support.h"

static void assert_reads_as(const char *settings, const char *key, const char *expected) {
  g_autoptr(VkfScene) scene = scene_from("%s", settings);
  g_autofree char *text = vkf_setting_get(vkf_settings_find(&vkf_scene_settings, key), scene);
  assert_string_equal(text, expected);
}

static void values_as_people_type_them(G_GNUC_UNUSED void **state) {
  static const char *const cases[][3] = {
      {"re=-0,75", "re", "-0.75"},
      {"re=\u22120.75", "re", "-0.75"},
      {"re=-1,768", "re", "-1.768"}, /* -1768 is out of range, so this has one meaning */
      {"re=1e\u22123", "re", "1e-3"},
      {"re='0.123 456\n789'", "re", "0.123456789"},
      {"re=+.5000", "re", ".5000"},
      {"ZOOM=1E1086", "zoom", "1E1086"},
      {"zoom=0,125", "zoom", "0.125"},
      {"zoom=1e100000", "zoom", "1e100000"},
      {"zoom=1.5\u00d710^20", "zoom", "1.5e20"},
      {"zoom='1,5 x 10\u00b2\u2070'", "zoom", "1.5e20"},
      {"zoom=2^100", "zoom", "1.2676506002282294015e30"},
      {"re=-3*2^-2", "re", "-0.75"},
      {"iterations=2^16", "iterations", "65536"},
      {"crop-x=0.25 crop-size=0.5 zoom=3", "crop-x", "0"},
      {"iterations=1e6", "iterations", "1000000"},
      {"iterations=5 iterations=AUTO", "iterations", "auto"},
      {"formula='Burning Ship'", "formula", "burning-ship"},
      {"julia=TRUE\r\nflip=no", "julia", "true"},
      {"interior=#FF000080", "interior", "#ff000080"},
      {"interior=#00000000", "interior", "transparent"},
      {"rotation=0.1", "rotation", "0.1"},
      {"gradient-stops=0:#ffffff gradient=Ember", "gradient-stops", "auto"},
      {"", "formula", "mandelbrot"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_reads_as(cases[i][0], cases[i][1], cases[i][2]);
}

static void points_as_people_write_them(G_GNUC_UNUSED void **state) {
  static const char *const cases[][3] = {
      {"-0.7436 + 0.1318i", "-0.7436", "+0.1318"},
      {" c = \u22120,7436\u22121e-3 I\n", "-0,7436", "-1e-3"},
      {"(1e-5+i*2)", "1e-5", "+2"},
      {"(-0.75, -0.1)", "-0.75", "-0.1"},
      {"-0,75"},
      {"1e-5"},
      {"0.5 + 2"},
      {"re=1 im=2"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *re = NULL;
    g_autofree char *im = NULL;
    vkf_complex_split(cases[i][0], &re, &im);
    assert_true(g_strcmp0(re, cases[i][1]) == 0 && g_strcmp0(im, cases[i][2]) == 0);
  }
}

static void the_time_left_is_told_once_it_can_be(G_GNUC_UNUSED void **state) {
  static const struct {
    double seconds, fraction;
    const char *text;
  } cases[] = {
      {1, 0.1}, {10, 0}, {10, 0.25, "30 s left"}, {20, 0.1, "3 min left"}, {100, 0.01, "2.8 h left"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = vkf_time_left(cases[i].seconds, cases[i].fraction);
    assert_int_equal(g_strcmp0(text, cases[i].text), 0);
  }
}

static void bad_values_are_refused_by_name(G_GNUC_UNUSED void **state) {
  static const char *const cases[][2] = {
      {"zoom=0", "zoom=0: expected a number from 1e-3 to 1e100000"},
      {"zoom=-2", "zoom=-2"},
      {"zoom=nan", "zoom=nan"},
      {"zoom=inf", "zoom=inf"},
      {"zoom=", "zoom=:"},
      {"zoom=1e100001", "zoom=1e100001"},
      {"zoom=1e99999999999999999999", "zoom=1e9"},
      {"zoom=1,000", "could be 1.000 or 1000"},
      {"iterations=5.000", "iterations=5.000"},
      {"iterations=0", "from 1 to 2000000000, or auto"},
      {"iterations=2000000001", "iterations="},
      {"power=2.5", "a whole number from 2 to 8"},
      {"re=0x10", "re=0x10"},
      {"zoom=1.5^3", "zoom=1.5^3"},
      {"zoom=9^9999999", "zoom=9^9999999"},
      {"re='1 2'", "re=1 2"},
      {"bailout=1.9", "bailout=1.9"},
      {"stretch=0", "stretch=0"},
      {"formula=julia", "mandelbrot, burning-ship"},
      {"interior=red", "#rrggbb"},
      {"gradient-stops='0.5:#000000 0.2:#ffffff'", "'0.2:#ffffff' is not a stop"},
      {"zom=3", "zom=3: unknown key"},
      {"gradient=Deep Sea", "'Sea' is not a setting"},
      {"gradient='Deep", "quote"},
      {"load=/no/such/file", "/no/such/file"},
      {"load=/dev/zero", "limit"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(VkfRequest) request = scene_request(NULL);
    GError *error = NULL;
    assert_false(vkf_words_apply(vkf_request_sink(&request), cases[i][0], &error));
    assert_refused(&error, cases[i][1]);
  }
}

static gboolean keep_value(G_GNUC_UNUSED const char *key, const char *text, void *values,
                           G_GNUC_UNUSED GError **error) {
  g_string_append_printf(values, "[%s]", text);
  return TRUE;
}

static void windows_paths_keep_their_backslashes(G_GNUC_UNUSED void **state) {
  static const char *const cases[][2] = {
      {"load=C:\\art\\a.vkf zoom=2", "[C:\\art\\a.vkf][2]"},
      {"load=\"C:\\my art\\new.vkf\"", "[C:\\my art\\new.vkf]"},
      {"load='C:\\my art\\new.vkf'", "[C:\\my art\\new.vkf]"},
      {"load=C:\\_art\\(1).vkf", "[C:\\_art\\(1).vkf]"},
      {"load=art\\a.vkf", "[art\\a.vkf]"},
      {"load=\\\\server\\art\\a.vkf", "[\\\\server\\art\\a.vkf]"},
      /* The shell's escapes still hold. */
      {"load=C:\\\\art\\\\a.vkf", "[C:\\art\\a.vkf]"},
      {"gradient=Deep\\ Sea layer-name=Jim\\'s", "[Deep Sea][Jim's]"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) values = g_string_new(NULL);
    assert_true(vkf_words_apply((VkfWordSink){keep_value, values}, cases[i][0], NULL));
    assert_string_equal(values->str, cases[i][1]);
  }
}

static void bad_scene_files_are_refused(G_GNUC_UNUSED void **state) {
  static const char *const cases[][2] = {
      {"[vkfractal]\nnew-key=1\nformat=3\n", "format=3: this scene needs a newer"},
      {"[vkfractal]\nformat=one\n", "format=one"},
      {"[vkfractal]\nload=other.vkf\n", "unknown key"},
      {"[vkfractal]\nre[de]=1\n", "unknown key"},
      {"[vkfractal]\n[more]\nzoom=2\n", "one group"},
      {"zoom=2\n", "not a vkfractal scene"},
      {"", "not a vkfractal scene"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    GError *error = NULL;
    assert_null(scene_from_text(cases[i][0], strlen(cases[i][0]), &error));
    assert_refused(&error, cases[i][1]);
  }
}

static char *random_value(GRand *random, const VkfSetting *row) {
  switch (row->type) {
  case VKF_SETTING_BOOLEAN:
    return g_strdup(g_rand_boolean(random) ? "true" : "false");
  case VKF_SETTING_INTEGER:
    return g_strdup_printf("%d", g_rand_int_range(random, (int)row->min, (int)row->max));
  case VKF_SETTING_REAL:
    return g_strdup_printf("%.17g", g_rand_double_range(random, row->min, row->max));
  case VKF_SETTING_DECIMAL:
    return g_strdup_printf("1.%u%u%u000", g_rand_int(random), g_rand_int(random), g_rand_int(random));
  case VKF_SETTING_COLOR:
    return g_strdup_printf("#%08x%08x", g_rand_int(random), g_rand_int(random));
  default:
    return g_strdup(g_str_equal(row->key, "gradient") ? "it's \"50% <b>\" \\ #\u00e9\n$x" : row->initial);
  }
}

static void random_scenes_survive_saving(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = test_random();
  for (int i = 0; i < test_cases(100); i++) {
    g_autoptr(VkfScene) scene = vkf_scene_new();
    for (size_t k = 0; k < vkf_scene_settings.count; k++) {
      g_autofree char *value = random_value(random, &vkf_scene_settings.rows[k]);
      assert_true(vkf_scene_set(scene, vkf_scene_settings.rows[k].key, value, NULL));
    }
    g_autofree char *file = vkf_recipe_to_text(&scene->recipe);
    g_autofree char *words = vkf_recipe_to_string(&scene->recipe);
    g_autoptr(VkfScene) from_file = scene_from_text(file, strlen(file), NULL);
    g_autoptr(VkfScene) from_words = scene_from("%s", words);
    g_autofree char *words_of_file = vkf_recipe_to_string(&from_file->recipe);
    g_autofree char *file_of_words = vkf_recipe_to_text(&from_words->recipe);
    assert_string_equal(words_of_file, words);
    assert_string_equal(file_of_words, file);
    assert_true(from_file->rotation == scene->rotation && from_words->period == scene->period);
  }
}

static void a_saved_scene_that_is_cut_anywhere_is_refused(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfScene) scene = scene_from("re=0 im=0 zoom=1 gradient-stops=0:#000000");
  g_autofree char *text = vkf_recipe_to_text(&scene->recipe);
  g_autoptr(VkfScene) whole =
      (VkfScene *)vkf_recipe_from_saved_text(&vkf_escape_kind, text, strlen(text), NULL);
  assert_non_null(whole);
  for (size_t length = 0; length < strlen(text); length++)
    assert_null((VkfScene *)vkf_recipe_from_saved_text(&vkf_escape_kind, text, length, NULL));
}

static void the_table_says_what_a_key_changes(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *before, *after;
    VkfChanges stale, fresh;
  } cases[] = {
      {"", "julia-re=1 phoenix-re=1 stripes=2", 0, ~0U},
      {"julia=true", "julia=true julia-re=1", VKF_CHANGES_SET, VKF_CHANGES_HOME},
      {"", "bailout=9", VKF_CHANGES_ORBITS, VKF_CHANGES_SET},
      {"", "zoom=9", VKF_CHANGES_PLACE, VKF_CHANGES_ORBITS},
      {"", "antialias=2", VKF_CHANGES_SAMPLES, VKF_CHANGES_VALUES},
      {"", "relief=1", VKF_CHANGES_SAMPLES, VKF_CHANGES_VALUES},
      {"relief=1", "relief=0.5", VKF_CHANGES_PAINT, VKF_CHANGES_SAMPLES},
      {"relief=1", "", VKF_CHANGES_PAINT, VKF_CHANGES_SAMPLES},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(VkfScene) before = scene_from("%s", cases[i].before);
    g_autoptr(VkfScene) after = scene_from("%s", cases[i].after);
    assert_int_equal(vkf_scene_changes(before, after) & (cases[i].stale | cases[i].fresh), cases[i].stale);
  }
}

static void only_digits_count_toward_their_limit(G_GNUC_UNUSED void **state) {
  g_autofree char *digits = g_strnfill(VKF_MAX_DIGITS, '7');
  vkf_scene_free(scene_from("re=-0.%s im=1.%se-3", digits, digits + 1));
  g_autoptr(VkfScene) scene = vkf_scene_new();
  g_autofree char *too_long = g_strconcat("1.", digits, NULL);
  GError *error = NULL;
  assert_false(vkf_scene_set(scene, "re", too_long, &error));
  assert_refused(&error, "at most 120000 digits");
}

static void automatic_values_come_back_unless_pinned(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfScene) scene =
      scene_from("iterations=99 period=5 color-start=3 auto-keys=iterations,period period=7");
  vkf_scene_restore_automatic(scene);
  assert_int_equal(scene->iterations, 0);
  assert_near(scene->period, 7, 0);
  assert_near(scene->color_start, 3, 0);
}

static void gradients_blend_and_wrap(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfGradient) gradient =
      vkf_gradient_parse("0.25:#ff0000 0.5:#00ff00 0.5:#0000ff 0.75:#0000ff00", NULL);
  assert_near(vkf_gradient_at(gradient, 0.3).rgba[1], 0.2, 1e-12);
  assert_near(vkf_gradient_at(gradient, 0.5).rgba[2], 1, 0);
  assert_near(vkf_gradient_at(gradient, 0).rgba[3], 0.5, 1e-12);
  g_autoptr(VkfGradient) smooth = vkf_gradient_parse("smooth 0:#000000 0.5:#ffffff", NULL);
  assert_near(vkf_gradient_at(smooth, 0.125).rgba[0], 3 * 0.0625 - 2 * 0.015625, 1e-12);
  VkfColor samples[101];
  for (int i = 0; i <= 100; i++)
    samples[i] = (VkfColor){{MIN(i, 50) / 50.0, 0, 0, 1}};
  g_autofree char *text = vkf_gradient_text_from_samples(samples, 101);
  assert_string_equal(text, "0:#000000 0.5:#ff0000 1:#ff0000");
}

static void zooming_keeps_the_point_under_the_pointer(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfScene) scene = scene_from("re=-0.75 im=0.1 zoom=1 rotation=30 stretch=2 stretch-angle=10");
  const VkfPlace pointer = {0.3, -0.2};
  for (int i = 0; i < 400; i++) {
    g_auto(VkfPoint) before;
    vkf_view_point(scene, pointer, 6000, &before);
    vkf_view_zoom_at(scene, pointer, 1000);
    VkfPlace after = vkf_view_locate(scene, &before);
    assert_near(hypot(after.u - pointer.u, after.v - pointer.v), 0, 1e-6);
  }
  assert_string_equal(scene->zoom, "1e1200");
  assert_in_range(strlen(scene->re), 1200, 1220);
  vkf_view_zoom_at(scene, pointer, 1e-300);
  assert_in_range(strlen(scene->re), 900, 920);
}

static void moves_stay_within_the_limits(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfScene) scene = scene_from("re=1 im=0 zoom=1");
  vkf_view_move_to(scene, (VkfPlace){0.25, -0.5});
  assert_string_equal(scene->re, "2");
  assert_string_equal(scene->im, "-2");
  vkf_view_zoom_at(scene, (VkfPlace){5, 0}, 1e-9);
  assert_string_equal(scene->zoom, "0.001");
  assert_string_equal(scene->re, "-1000");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(values_as_people_type_them),
      cmocka_unit_test(points_as_people_write_them),
      cmocka_unit_test(the_time_left_is_told_once_it_can_be),
      cmocka_unit_test(bad_values_are_refused_by_name),
      cmocka_unit_test(windows_paths_keep_their_backslashes),
      cmocka_unit_test(bad_scene_files_are_refused),
      cmocka_unit_test(random_scenes_survive_saving),
      cmocka_unit_test(a_saved_scene_that_is_cut_anywhere_is_refused),
      cmocka_unit_test(the_table_says_what_a_key_changes),
      cmocka_unit_test(only_digits_count_toward_their_limit),
      cmocka_unit_test(automatic_values_come_back_unless_pinned),
      cmocka_unit_test(gradients_blend_and_wrap),
      cmocka_unit_test(zooming_keeps_the_point_under_the_pointer),
      cmocka_unit_test(moves_stay_within_the_limits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
