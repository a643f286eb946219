/* Finding a picture again after crops, growth and scaling. The pictures are a formula of the position. */
#include "image/imprint.h"
#include "image/raster.h"
#include "support.h"

#include <math.h>

typedef struct {
  VkfSize size;
  VkfWindow window;
  VkfSize original; /* it is transparent beyond that */
  VkfRect blot;
} Picture;

/* Waves of many lengths, so that no two places are alike. */
static float intensity(double x, double y, int channel) {
  double sum = 0;
  for (int i = 1; i <= 4; i++)
    sum += sin((x * cos(i * 2.4 + channel) + y * sin(i * 2.4 + channel)) / pow(2.3, 5.5 - i) +
               x * y / 3e5 * i + i);
  return (float)(0.5 + sum / 8.5);
}

static gboolean find(GBytes **imprint, Picture picture, VkfFinding *finding) {
  VkfSize size = picture.size;
  g_autofree VkfLinear *pixels = g_new0(VkfLinear, (size_t)size.width * (size_t)size.height);
  for (int row = 0; row < size.height; row++)
    for (int column = 0; column < size.width; column++) {
      double x = picture.window.x + (column + 0.5) * picture.window.width / size.width;
      double y = picture.window.y + (row + 0.5) * picture.window.height / size.height;
      VkfRect blot = picture.blot;
      if (column >= blot.x && column < blot.x + blot.width && row >= blot.y && row < blot.y + blot.height)
        pixels[row * size.width + column] = (VkfLinear){0, 0, 0, 1};
      else if (x > 0 && y > 0 && x < picture.original.width && y < picture.original.height)
        pixels[row * size.width + column] = (VkfLinear){intensity(x, y, 0), intensity(x, y, 1), 0.2F, 1};
    }
  VkfRaster raster = {(guint8 *)pixels, size, (size_t)size.width * sizeof *pixels, VKF_PIXELS_LINEAR_FLOAT,
                      .orientation = 1};
  VkfSource source = vkf_raster_source(&raster);
  if (!*imprint)
    *imprint = vkf_imprint_take(&source, NULL);
  return vkf_imprint_find(*imprint, &source, finding, NULL);
}

static void random_windows_are_found(G_GNUC_UNUSED void **state) {
  const VkfSize size = {900, 600};
  g_autoptr(GBytes) imprint = NULL;
  VkfFinding finding;
  assert_true(find(&imprint, (Picture){size, {0, 0, size.width, size.height}, size}, &finding));
  assert_false(finding.painted);
  g_autoptr(GRand) random = test_random();
  for (int i = 0; i < test_cases(6); i++) {
    VkfWindow window = {g_rand_int_range(random, -100, 600), g_rand_int_range(random, -100, 400),
                        g_rand_int_range(random, 250, 700), g_rand_int_range(random, 220, 500)};
    double scale = i % 2 ? g_rand_double_range(random, 0.5, 1.5) : 1;
    VkfSize scaled = {(int)lround(window.width * scale), (int)lround(window.height * scale)};
    VkfRect blot = {(int)((fmax(-window.x, 0) + 60) * scale), (int)((fmax(-window.y, 0) + 60) * scale),
                    i % 3 ? 0 : 12, 12};
    assert_true(find(&imprint, (Picture){scaled, window, size, blot}, &finding));
    VkfWindow found = finding.window;
    double error = fmax(fmax(fabs(found.x - window.x), fabs(found.y - window.y)),
                        fmax(fabs(found.width - window.width), fabs(found.height - window.height)));
    if (error > (i % 2 ? 1.01 : 0) || finding.painted != (blot.width > 0))
      fail_msg("case %d at scale %g is %g pixels off; painted: %d", i, scale, error, finding.painted);
  }
}

static void tiny_pictures_and_damaged_imprints_do_no_harm(G_GNUC_UNUSED void **state) {
  const VkfSize sizes[] = {{1, 1}, {3, 2}, {500, 1}, {2, 300}, {40, 30}};
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autoptr(GBytes) imprint = NULL;
    VkfFinding finding;
    Picture picture = {sizes[i], {0, 0, sizes[i].width, sizes[i].height}, sizes[i]};
    for (size_t j = 0; j < G_N_ELEMENTS(sizes); j++) {
      picture.size = sizes[(i + j) % G_N_ELEMENTS(sizes)];
      assert_true(find(&imprint, picture, &finding));
      assert_true(finding.window.width > 0 && finding.window.height > 0);
    }
    for (size_t length = 0; length < 16; length++) {
      g_autoptr(GBytes) cut = g_bytes_new_from_bytes(imprint, 0, length);
      assert_false(find(&(GBytes *){cut}, picture, &finding));
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_windows_are_found),
      cmocka_unit_test(tiny_pictures_and_damaged_imprints_do_no_harm),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
