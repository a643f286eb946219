#include "escape/zoom-map/map.h"

#include "escape/zoom-map/map-layout.h"
#include "escape/zoom-map/resampler.h"

#include <math.h>

struct VkfMap {
  VkfRenderer *renderer;
  VkfMapSpec spec;
  VkfMapLayout layout;
  VkfResampler *resampler;
  gboolean holds_samples;
  VkfRingRange held[VKF_MAX_MAP_LEVELS];
};

static double depth_of(const VkfScene *scene) {
  return -vkf_view_log2_height(scene);
}

static double least_depth(void) {
  return VKF_MIN_ZOOM_POWER * log2(10) - 2;
}

const char *vkf_map_obstacle(const VkfMapSpec *spec) {
  const VkfScene *scene = spec->scene;
  if (vkf_scene_has_picture(scene))
    return _("a picture as the trap depends on the zoom");
  if (scene->inversion || (scene->kaleidoscope > 0 && spec->drifts))
    return _("the inversion or the mirrors move over the plane");
  if (!vkf_map_layout_init(&(VkfMapLayout){0}, scene, spec->size, spec->drifts))
    return _("the crop or the aspect leaves the view's center far away");
  return NULL;
}

/* Distances are in view heights, and the light stands still. */
static gboolean color_depends_on_frame(const VkfMapSpec *spec) {
  const VkfScene *scene = spec->scene;
  return spec->is_repainted || vkf_scene_coloring(scene)->measure == VKF_MEASURE_DISTANCE ||
         scene->inside != VKF_INSIDE_FLAT ||
         (spec->has_relief && (spec->turns || scene->relief_style != VKF_RELIEF_RIDGES));
}

char *vkf_map_describe(const VkfMapSpec *spec) {
  g_autofree char *scene = vkf_recipe_to_string(&spec->scene->recipe);
  GString *text = g_string_new(scene);
  g_string_append_printf(text, "\n%d %d %d", spec->drifts, color_depends_on_frame(spec), spec->has_relief);
  for (guint i = 0; spec->limits && i < spec->limits->len; i++) {
    VkfDepthLimit limit = g_array_index(spec->limits, VkfDepthLimit, i);
    g_string_append_printf(text, " %.0f:%d", 1000 * limit.depth, limit.iterations);
  }
  return g_string_free(text, FALSE);
}

VkfMap *vkf_map_new(VkfRenderer *renderer, const VkfMapSpec *spec, GError **error) {
  VkfResampler *resampler = vkf_resampler_new(renderer, error);
  if (!resampler)
    return NULL;
  VkfMap *self = g_new(VkfMap, 1);
  *self = (VkfMap){.renderer = renderer,
                   .spec = *spec,
                   .resampler = resampler,
                   .holds_samples = color_depends_on_frame(spec)};
  vkf_map_layout_init(&self->layout, spec->scene, spec->size, spec->drifts);
  return self;
}

void vkf_map_free(VkfMap *self) {
  if (self)
    vkf_resampler_free(self->resampler);
  g_free(self);
}

gboolean vkf_map_fits(const VkfMap *self) {
  return self->layout.texels <= vkf_resampler_most_texels(self->resampler);
}

/* The pixel position of the map's center. */
static void find_center(const VkfMapSpec *spec, const VkfScene *frame, double *x, double *y) {
  VkfPlace place = vkf_view_locate_center(frame, spec->scene),
           pitch = vkf_view_pixel_pitch(frame, spec->size);
  vkf_view_origin(frame, spec->size, x, y);
  *x += place.u / pitch.u;
  *y += place.v / pitch.v;
}

gboolean vkf_map_covers(const VkfMapSpec *spec, const VkfScene *frame) {
  const double rounding = 1e-3;
  VkfMapLayout layout;
  double x = 0, y = 0;
  find_center(spec, frame, &x, &y);
  return depth_of(frame) < depth_of(spec->scene) + rounding &&
         vkf_map_layout_init(&layout, spec->scene, spec->size, spec->drifts) &&
         vkf_map_layout_covers(&layout, spec->size, x, y);
}

typedef struct {
  VkfResampler *resampler;
  size_t first_texel;
} RingSink;

static gboolean store_strip(const VkfStrip *strip, void *data, GError **error) {
  const RingSink *sink = data;
  size_t width = (size_t)strip->rect.width;
  return vkf_resampler_store(sink->resampler, sink->first_texel + (size_t)strip->rect.y * width,
                             strip->pixels, (size_t)strip->rect.height * width, error);
}

/* Each ring is a picture of a view of its own, which decides its number format. */
static gboolean render_ring(VkfMap *self, const VkfMapLevel *level, int number, const VkfWatch *watch,
                            GError **error) {
  const VkfScene *deepest = self->spec.scene;
  double depth = number * level->octaves;
  g_autoptr(VkfScene) view = vkf_scene_copy(deepest);
  if (depth + level->view_offset < depth_of(deepest))
    vkf_view_set_zoom_power(view, (depth + level->view_offset + 2) * log10(2));
  view->aspect = NAN;
  view->crop_x = view->crop_y = 0;
  view->crop_size = 1;
  /* Most pixels have several texels already. */
  view->antialias = self->holds_samples ? 1 : (deepest->antialias + 1) / 2;
  VkfRing ring = {.size = level->ring,
                  .radius = exp2(depth_of(view) - depth),
                  .octaves = level->octaves,
                  .iterations = vkf_limit_at(self->spec.limits, depth + level->octaves, deepest->iterations)};
  RingSink sink = {self->resampler, level->first_texel + (size_t)vkf_map_level_slot(level, number) *
                                                             (size_t)level->ring.width};
  int colors = vkf_scene_coloring(view)->is_data ? VKF_PIXELS_SRGB_FLOAT : VKF_PIXELS_LINEAR_FLOAT;
  VkfRenderJob job = {.scene = view,
                      .size = {self->layout.view_side, self->layout.view_side},
                      .pixels = self->holds_samples ? VKF_PIXELS_SAMPLES : colors,
                      .flags = self->spec.has_relief ? VKF_RENDER_SLOPES : 0,
                      .sink = store_strip,
                      .sink_data = &sink,
                      .reference_zoom = deepest->zoom,
                      .ring = &ring};
  return vkf_renderer_run(self->renderer, &job, watch, error);
}

static gboolean hold_rings(VkfMap *self, int index, VkfRingRange wanted, const VkfWatch *watch,
                           GError **error) {
  VkfRingRange had = self->held[index];
  self->held[index].count = 0;
  for (int ring = wanted.first; ring < wanted.first + wanted.count; ring++)
    if ((ring < had.first || ring >= had.first + had.count) &&
        !render_ring(self, &self->layout.levels[index], ring, watch, error))
      return FALSE;
  self->held[index] = wanted;
  return TRUE;
}

static VkfLevelWindow window_of(const VkfMapLevel *level, VkfRingRange rings, double frame_depth,
                                double pixel_depth) {
  double rows_an_octave = level->ring.height / level->octaves, first_depth = rings.first * level->octaves;
  return (VkfLevelWindow){.first_texel = (int)level->first_texel,
                          .columns = level->ring.width,
                          .capacity = level->capacity * level->ring.height,
                          .first_slot = vkf_map_level_slot(level, rings.first),
                          .rows = (float)(rings.count * level->ring.height),
                          .rows_an_octave = (float)rows_an_octave,
                          .row_of_one_pixel = (float)((pixel_depth - first_depth) * rows_an_octave),
                          .rings_a_row = 1 / (float)level->ring.height,
                          .first_shift = (float)(first_depth + level->view_offset - frame_depth),
                          .shift_a_ring = (float)level->octaves};
}

static VkfResamplePush push_of(const VkfMap *self, const VkfScene *frame) {
  const VkfMapLayout *layout = &self->layout;
  double x = 0, y = 0, turn = (frame->rotation - self->spec.scene->rotation) * G_PI / 180;
  find_center(&self->spec, frame, &x, &y);
  return (VkfResamplePush){
      .center = {(float)x, (float)y},
      .pitch = {(float)(layout->pitch.u / layout->pixel), (float)(layout->pitch.v / layout->pixel)},
      .turn = {(float)cos(turn), (float)sin(turn)},
      .log2_pixel = (float)log2(layout->pixel),
      .first_fade = (float)log2(layout->first_fade),
      .levels = (float)layout->count,
      .least_shift = (float)(least_depth() - depth_of(frame)),
      .most_shift = (float)(depth_of(self->spec.scene) - depth_of(frame))};
}

gboolean vkf_map_run(VkfMap *self, const VkfRenderJob *job, const VkfWatch *watch, GError **error) {
  VkfResampling resampling = {job, self->holds_samples, push_of(self, job->scene)};
  double frame_depth = depth_of(job->scene), pixel_depth = frame_depth - log2(self->layout.pixel);
  if (!vkf_resampler_reserve(self->resampler, self->layout.texels, error))
    return FALSE;
  for (int i = 0; i < self->layout.count; i++) {
    VkfRingRange rings = vkf_map_level_rings(&self->layout.levels[i], pixel_depth);
    if (!hold_rings(self, i, rings, watch, error))
      return FALSE;
    resampling.windows[i] = window_of(&self->layout.levels[i], rings, frame_depth, pixel_depth);
  }
  return vkf_resampler_run(self->resampler, &resampling, watch, error);
}
