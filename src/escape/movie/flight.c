#include "escape/movie/flight.h"

#include <math.h>

enum { BITS = 160 };

/* Their rho squared. At the top of the path, far goals are half a view's height away. */
#define PAN_COST 2
/* In heights of the picture. */
#define UNSEEN_DRIFT 1e-6

static mpfr_prec_t bits_of(const VkfFlight *self) {
  return MAX(vkf_view_bits(self->from), vkf_view_bits(self->to));
}

static void set_height(mpfr_ptr height, const VkfScene *scene) {
  mpfr_set_str(height, scene->zoom, 10, MPFR_RNDN);
  mpfr_ui_div(height, 4, height, MPFR_RNDN);
}

/* `gap` leads from `near` to the other center. */
static void find_gap(VkfPoint *gap, VkfPoint *near, const VkfScene *from, const VkfScene *to,
                     mpfr_prec_t bits) {
  vkf_point_init(near, from->re, from->im, bits);
  vkf_point_init(gap, to->re, to->im, bits);
  mpfr_sub(gap->re, gap->re, near->re, MPFR_RNDN);
  mpfr_sub(gap->im, gap->im, near->im, MPFR_RNDN);
}

/* asinh((distance^2 + other^2 - own^2) / (2 own distance)), of the heights at both ends. */
static void find_end(mpfr_ptr end, mpfr_srcptr distance, mpfr_srcptr own, mpfr_srcptr other) {
  mpfr_fmms(end, other, other, own, own, MPFR_RNDN);
  mpfr_fma(end, distance, distance, end, MPFR_RNDN);
  mpfr_div(end, end, own, MPFR_RNDN);
  mpfr_div(end, end, distance, MPFR_RNDN);
  mpfr_div_ui(end, end, 2, MPFR_RNDN);
  mpfr_asinh(end, end, MPFR_RNDN);
}

static double log10_cosh(mpfr_srcptr r) {
  double size = fabs(mpfr_get_d(r, MPFR_RNDN));
  return (size + log1p(exp(-2 * size)) - G_LN2) / G_LN10;
}

void vkf_flight_init(VkfFlight *self, const VkfScene *from, const VkfScene *to) {
  self->from = from;
  self->to = to;
  self->apex = fmin(vkf_decimal_log10(from->zoom), vkf_decimal_log10(to->zoom));
  mpfr_init2(self->first, BITS);
  mpfr_init2(self->last, BITS);
  g_auto(VkfPoint) near;
  g_auto(VkfPoint) gap;
  find_gap(&gap, &near, from, to, bits_of(self));
  MPFR_DECL_INIT(distance, BITS);
  mpfr_hypot(distance, gap.re, gap.im, MPFR_RNDN);
  mpfr_mul_ui(distance, distance, PAN_COST, MPFR_RNDN);
  self->drifts = mpfr_sgn(distance) > 0;
  if (!self->drifts)
    return;
  MPFR_DECL_INIT(first_height, BITS);
  MPFR_DECL_INIT(last_height, BITS);
  set_height(first_height, from);
  set_height(last_height, to);
  find_end(self->first, distance, first_height, last_height);
  mpfr_neg(self->first, self->first, MPFR_RNDN);
  find_end(self->last, distance, last_height, first_height);
  if (mpfr_get_d(self->first, MPFR_RNDN) < 0 && mpfr_get_d(self->last, MPFR_RNDN) > 0)
    self->apex = vkf_decimal_log10(from->zoom) - log10_cosh(self->first);
}

void vkf_flight_clear(VkfFlight *self) {
  if (!self->from)
    return;
  mpfr_clear(self->first);
  mpfr_clear(self->last);
}

double vkf_flight_decades(const VkfFlight *self) {
  return (vkf_decimal_log10(self->from->zoom) - self->apex) +
         (vkf_decimal_log10(self->to->zoom) - self->apex);
}

/* Of the way from `end` to `other`: (tanh r - tanh end) / (tanh other - tanh end), in a form in which nothing
 * cancels. */
static void find_share(mpfr_ptr share, mpfr_srcptr r, mpfr_srcptr end, mpfr_srcptr other) {
  MPFR_DECL_INIT(factor, BITS);
  mpfr_sub(share, r, end, MPFR_RNDN);
  mpfr_sinh(share, share, MPFR_RNDN);
  mpfr_sub(factor, other, end, MPFR_RNDN);
  mpfr_sinh(factor, factor, MPFR_RNDN);
  mpfr_div(share, share, factor, MPFR_RNDN);
  mpfr_cosh(factor, other, MPFR_RNDN);
  mpfr_mul(share, share, factor, MPFR_RNDN);
  mpfr_cosh(factor, r, MPFR_RNDN);
  mpfr_div(share, share, factor, MPFR_RNDN);
}

double vkf_heights_to_center(const VkfScene *view, const VkfScene *other) {
  VkfPlace place = vkf_view_locate_center(view, other);
  return hypot(place.u, place.v);
}

gboolean vkf_scenes_share_center(const VkfScene *a, const VkfScene *b) {
  return g_str_equal(a->re, b->re) && g_str_equal(a->im, b->im);
}

static void settle_on(VkfScene *scene, const VkfScene *end) {
  if (vkf_heights_to_center(scene, end) > UNSEEN_DRIFT * scene->crop_size)
    return;
  g_free(scene->re);
  g_free(scene->im);
  scene->re = g_strdup(end->re);
  scene->im = g_strdup(end->im);
}

void vkf_flight_place(const VkfFlight *self, VkfScene *scene, double step, double steps) {
  double from = vkf_decimal_log10(self->from->zoom), to = vkf_decimal_log10(self->to->zoom);
  if (!self->drifts) {
    if (from != to)
      vkf_view_set_zoom_power(scene, from + (to - from) * step / steps);
    return;
  }
  MPFR_DECL_INIT(r, BITS);
  mpfr_sub(r, self->last, self->first, MPFR_RNDN);
  mpfr_mul_d(r, r, step / steps, MPFR_RNDN);
  mpfr_add(r, r, self->first, MPFR_RNDN);
  vkf_view_set_zoom_power(scene, from + log10_cosh(r) - log10_cosh(self->first));

  /* The nearer end is never many views away, so few digits of the way from there place the center. */
  MPFR_DECL_INIT(share, BITS);
  find_share(share, r, self->first, self->last);
  gboolean is_early = mpfr_get_d(share, MPFR_RNDN) <= 0.5;
  if (!is_early)
    find_share(share, r, self->last, self->first);
  g_auto(VkfPoint) center;
  g_auto(VkfPoint) gap;
  find_gap(&gap, &center, is_early ? self->from : self->to, is_early ? self->to : self->from, bits_of(self));
  mpfr_fma(center.re, share, gap.re, center.re, MPFR_RNDN);
  mpfr_fma(center.im, share, gap.im, center.im, MPFR_RNDN);
  vkf_view_center_on(scene, &center);
  settle_on(scene, is_early ? self->from : self->to);
}
