/* Fractint's view is a parallelogram, stretched over a 4:3 screen. We keep its height and its pixels' shape.
 */
#include "escape/import/fractint.h"

#include "escape/scene/view.h"

#include <math.h>

#define SCREEN_ASPECT (4.0 / 3)

typedef struct {
  char *re, *im;
  mpfr_t height;   /* the unit of `shape` */
  VkfMatrix shape; /* from a place, in screen heights right and up */
} View;

static void read_center_mag(View *view, char **parts) {
  double squeeze = 1, degrees = 0, skew = 0, *optional[] = {&squeeze, &degrees, &skew};
  for (size_t i = 0; i < G_N_ELEMENTS(optional) && parts[3 + i]; i++)
    *optional[i] = g_ascii_strtod(parts[3 + i], NULL);
  double turn = fmod(degrees, 360) * G_PI / 180;
  view->shape = vkf_matrix_multiply(
      (VkfMatrix){.xx = cos(turn), .xy = sin(turn), .yx = -sin(turn), .yy = cos(turn)},
      (VkfMatrix){.xx = squeeze != 0 ? 1 / squeeze : 1, .xy = tan(skew * G_PI / 180), .yx = 0, .yy = 1});
  view->re = g_strdup(parts[0]);
  view->im = g_strdup(parts[1]);
  mpfr_set_str(view->height, parts[2], 10, MPFR_RNDN);
  mpfr_ui_div(view->height, 2, view->height, MPFR_RNDN);
}

/* Along one axis: `ends` are of the top left and the bottom right corner, and `third` of the bottom left.
 * Gives the middle, and the lengths of the bottom and the left side. */
static char *read_axis(const char *const ends[2], const char *third, mpfr_ptr across, mpfr_ptr up) {
  size_t digits = MAX(MAX(strlen(ends[0]), strlen(ends[1])), strlen(third)) + 3;
  g_auto(VkfPoint) corners;
  g_auto(VkfPoint) other;
  vkf_point_init(&corners, ends[0], ends[1], (mpfr_prec_t)(4 * digits + 64));
  vkf_point_init(&other, third, NULL, mpfr_get_prec(corners.re));
  mpfr_sub(across, corners.im, other.re, MPFR_RNDN);
  mpfr_sub(up, corners.re, other.re, MPFR_RNDN);
  mpfr_add(other.im, corners.re, corners.im, MPFR_RNDN);
  mpfr_div_2ui(other.im, other.im, 1, MPFR_RNDN);
  return vkf_decimal_format(other.im, digits);
}

static void read_corners(View *view, char **parts) {
  gboolean has_third = g_strv_length(parts) == 6;
  g_auto(VkfPoint) across;
  g_auto(VkfPoint) up;
  vkf_point_init(&across, NULL, NULL, DBL_MANT_DIG);
  vkf_point_init(&up, NULL, NULL, DBL_MANT_DIG);
  view->re = read_axis((const char *[]){parts[0], parts[1]}, parts[has_third ? 4 : 0], across.re, up.re);
  view->im = read_axis((const char *[]){parts[3], parts[2]}, parts[has_third ? 5 : 2], across.im, up.im);
  mpfr_hypot(view->height, up.re, up.im, MPFR_RNDN);
  mpfr_ptr sides[] = {across.re, up.re, across.im, up.im};
  double shares[G_N_ELEMENTS(sides)];
  for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
    mpfr_div(sides[i], sides[i], view->height, MPFR_RNDN);
    shares[i] = mpfr_get_d(sides[i], MPFR_RNDN);
  }
  view->shape = (VkfMatrix){
      .xx = shares[0] / SCREEN_ASPECT, .xy = shares[1], .yx = shares[2] / SCREEN_ASPECT, .yy = shares[3]};
}

static double tidy_degrees(double radians) {
  return round(radians * 180 / G_PI * 1e10) / 1e10 + 0.0;
}

/* Any matrix is a scale, times a rotation, times a stretch, after a flip. Returns the scale. */
static double set_shape(VkfPar *self, VkfMatrix m) {
  VkfScene *scene = self->fields.scene;
  scene->flip = vkf_matrix_reflects(m);
  if (scene->flip)
    m = vkf_matrix_multiply(m, (VkfMatrix){.xx = 1, .xy = 0, .yx = 0, .yy = -1});
  double scale = sqrt(m.xx * m.yy - m.xy * m.yx), turn = atan2(m.yx - m.xy, m.xx + m.yy);
  double stretch = (hypot(m.xx + m.yy, m.yx - m.xy) + hypot(m.xx - m.yy, m.yx + m.xy)) / (2 * scale);
  if (!(stretch <= VKF_MAX_STRETCH)) {
    vkf_fields_refuse(&self->fields, _("the view is a line, or squeezed more than %g times"),
                      VKF_MAX_STRETCH * VKF_MAX_STRETCH);
    return 1;
  }
  scene->rotation = tidy_degrees(turn);
  scene->stretch = vkf_round_to_digits(stretch, 12);
  if (scene->stretch != 1)
    scene->stretch_angle = tidy_degrees((atan2(m.yx + m.xy, m.xx - m.yy) - turn) / 2);
  return scale;
}

/* By how many powers of ten the plane must shrink to hold the view. */
static int powers_too_large(const View *view, mpfr_srcptr zoom) {
  const double most = 300;
  double reach = fmax(fabs(g_ascii_strtod(view->re, NULL)), fabs(g_ascii_strtod(view->im, NULL)));
  double excess =
      fmax(log10(reach / VKF_MAX_COORDINATE), VKF_MIN_ZOOM_POWER - log10(mpfr_get_d(zoom, MPFR_RNDN)));
  return excess > 0 && excess < most ? (int)excess + 2 : 0;
}

static void set_scaled(VkfPar *self, const char *key, const char *text, int power) {
  g_autofree char *digits = g_strndup(text, strcspn(text, "eE"));
  const char *exponent = text + strlen(digits);
  g_autofree char *scaled =
      power ? g_strdup_printf("%se%.0f", digits, (*exponent ? g_ascii_strtod(exponent + 1, NULL) : 0) + power)
            : g_strdup(text);
  vkf_fields_set_text(&self->fields, key, scaled);
}

static char *set_view(VkfPar *self, View *view) {
  if (!mpfr_regular_p(view->height)) {
    vkf_fields_refuse(&self->fields, _("the view has no size"));
    return NULL;
  }
  double sign = mpfr_sgn(view->height);
  double scale = set_shape(
      self, vkf_matrix_multiply(view->shape, (VkfMatrix){.xx = sign, .xy = 0, .yx = 0, .yy = sign}));
  MPFR_DECL_INIT(zoom, 64);
  mpfr_d_div(zoom, 4 * sign / scale, view->height, MPFR_RNDN);
  g_autofree char *zoom_text = vkf_decimal_format(zoom, 12);
  int shrink = powers_too_large(view, zoom);
  set_scaled(self, "re", view->re, -shrink);
  set_scaled(self, "im", view->im, -shrink);
  set_scaled(self, "zoom", zoom_text, shrink);
  return shrink ? g_strdup_printf("1e%d*pixel", shrink) : NULL;
}

char *vkf_par_read_view(VkfPar *self, const double home[4]) {
  g_auto(GStrv) center = vkf_par_decimals(self, "center-mag", 3, 6);
  g_auto(GStrv) corners = vkf_par_decimals(self, "corners", 4, 6);
  if (corners && g_strv_length(corners) == 5)
    vkf_fields_refuse(&self->fields, _("corners needs 4 or 6 numbers"));
  if (self->fields.error)
    return NULL;
  if (!corners) {
    corners = g_new0(char *, 5);
    for (int i = 0; i < 4; i++)
      corners[i] = vkf_double_format(home[i]);
  }
  View view;
  mpfr_init2(view.height, 64);
  if (center)
    read_center_mag(&view, center);
  else
    read_corners(&view, corners);
  char *pixel = set_view(self, &view);
  g_free(view.re);
  g_free(view.im);
  mpfr_clear(view.height);
  return pixel;
}
