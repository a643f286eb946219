#include "gimp2/layer-sink.h"

#include "base/memory.h"
#include "gimp2/stored.h"
#include "image/source.h"

static gboolean find_layer(VkfTarget *target, gint32 drawable, GError **error) {
  if (drawable == -1)
    return TRUE;
  if (!gimp_item_is_valid(drawable) || gimp_item_get_image(drawable) != target->image)
    return vkf_fail(error, VKF_ERROR_INPUT, _("drawable %d is not in this image; it may have been deleted"),
                    drawable);
  gint32 layer = gimp_item_is_layer_mask(drawable) ? gimp_layer_from_mask(drawable) : drawable;
  target->layer = gimp_item_is_layer(layer) ? layer : -1;
  return TRUE;
}

/* A deleted layer stays valid for as long as Undo could bring it back. */
static gboolean is_in_image(gint32 image, gint32 layer) {
  return gimp_item_is_valid(layer) &&
         gimp_image_get_layer_by_tattoo(image, gimp_item_get_tattoo(layer)) == layer;
}

static gboolean check_unlocked(gint32 layer, GError **error) {
  if (gimp_item_get_lock_content(layer))
    return vkf_fail(error, VKF_ERROR_INPUT, _("replace=true: the layer's pixels are locked"));
  for (gint32 group = gimp_item_get_parent(layer); group > 0; group = gimp_item_get_parent(group))
    if (gimp_item_get_lock_content(group)) {
      g_autofree char *name = gimp_item_get_name(group);
      return vkf_fail(error, VKF_ERROR_INPUT,
                      _("replace=true: the pixels of the layer's group '%s' are locked"), name);
    }
  return TRUE;
}

/* GIMP would remove it along with the layer. */
static gboolean check_nothing_floats(gint32 image, gint32 layer, GError **error) {
  gint32 under = gimp_image_floating_sel_attached_to(image);
  return under == -1 || (under != layer && under != gimp_layer_get_mask(layer)) ||
         vkf_fail(
             error, VKF_ERROR_INPUT,
             _("replace=true: the layer has a floating selection; anchor it or make it a new layer first"));
}

static gboolean find_replaced(VkfTarget *target, GError **error) {
  gint32 layer = target->layer;
  if (layer == -1 || gimp_item_is_group(layer) || gimp_item_is_text_layer(layer) ||
      gimp_layer_is_floating_sel(layer))
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("replace=true: the drawable must be an ordinary layer of the image"));
  if (!check_unlocked(layer, error) || !check_nothing_floats(target->image, layer, error))
    return FALSE;
  target->bounds = (VkfRect){0, 0, gimp_drawable_width(layer), gimp_drawable_height(layer)};
  return gimp_drawable_offsets(layer, &target->bounds.x, &target->bounds.y);
}

gboolean vkf_target_find(VkfTarget *target, gint32 image, gint32 drawable, gboolean replace, GError **error) {
  *target = (VkfTarget){.image = image, .layer = -1, .replace = replace};
  if (!gimp_image_is_valid(image))
    return vkf_fail(error, VKF_ERROR_INPUT, _("The image does not exist; it may have been closed."));
  if (!find_layer(target, drawable, error))
    return FALSE;
  if (target->layer != -1 && !is_in_image(image, target->layer))
    target->layer = -1;
  if (replace)
    return find_replaced(target, error);
  int left = 0, top = 0, right = 0, bottom = 0;
  gimp_selection_bounds(image, &target->masked, &left, &top, &right, &bottom);
  target->bounds = (VkfRect){left, top, right - left, bottom - top};
  return TRUE;
}

static gboolean fail_in_gimp(GError **error) {
  return vkf_fail(error, VKF_ERROR_FAILED, _("GIMP could not add the layer: %s"), gimp_get_pdb_error());
}

static gint32 create_layer(const VkfTarget *target, const char *name) {
  static const GimpImageType types[] = {
      [GIMP_RGB] = GIMP_RGBA_IMAGE, [GIMP_GRAY] = GIMP_GRAYA_IMAGE, [GIMP_INDEXED] = GIMP_INDEXEDA_IMAGE};
  gint32 layer = gimp_layer_new(target->image, name, target->bounds.width, target->bounds.height,
                                types[gimp_image_base_type(target->image)], 100,
                                gimp_image_get_default_new_layer_mode(target->image));
  return layer != -1 && gimp_layer_set_offsets(layer, target->bounds.x, target->bounds.y) ? layer : -1;
}

int vkf_image_pixels(gint32 image) {
  return gimp_image_get_precision(image) == GIMP_PRECISION_U8_GAMMA ? VKF_PIXELS_RGBA8
                                                                    : VKF_PIXELS_LINEAR_FLOAT;
}

const Babl *vkf_pixels_format(int pixels) {
  return babl_format(pixels == VKF_PIXELS_RGBA8 ? "R'G'B'A u8" : "RGBA float");
}

void vkf_layer_sink_expect_srgb(VkfLayerSink *self) {
  g_autoptr(GObject) profile = G_OBJECT(gimp_image_get_color_profile(self->target.image));
  if (!profile)
    return;
  g_autoptr(GObject) ours =
      G_OBJECT(self->pixels == VKF_PIXELS_RGBA8 ? gimp_color_profile_new_rgb_srgb()
                                                : gimp_color_profile_new_rgb_srgb_linear());
  const Babl *format =
      gimp_drawable_is_indexed(self->layer) ? self->strip_format : gimp_drawable_get_format(self->layer);
  self->transform = gimp_color_transform_new(
      GIMP_COLOR_PROFILE(ours), self->strip_format, GIMP_COLOR_PROFILE(profile), format,
      GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC, GIMP_COLOR_TRANSFORM_FLAGS_BLACK_POINT_COMPENSATION);
  if (self->transform)
    self->layer_format = format;
}

void vkf_layer_sink_expect_data(VkfLayerSink *self) {
  gboolean bytes = self->precision == GIMP_PRECISION_U8_GAMMA || self->precision == GIMP_PRECISION_U8_LINEAR;
  /* Told that the strips have the layer's own curve, babl changes only the type of their numbers. */
  const char *model = babl_get_model_flags(gimp_drawable_get_format(self->layer)) & BABL_MODEL_FLAG_LINEAR
                          ? "RGBA"
                          : "R'G'B'A";
  g_autofree char *format = g_strconcat(model, bytes ? " u8" : " float", NULL);
  self->pixels = bytes ? VKF_PIXELS_RGBA8 : VKF_PIXELS_SRGB_FLOAT;
  self->strip_format = self->layer_format = babl_format(format);
}

gboolean vkf_layer_sink_init(VkfLayerSink *self, const VkfTarget *target, const char *name, GError **error) {
  gegl_init(NULL, NULL);
  *self = (VkfLayerSink){.target = *target,
                         .layer = create_layer(target, name),
                         .pixels = vkf_image_pixels(target->image),
                         .base_type = gimp_image_base_type(target->image),
                         .precision = gimp_image_get_precision(target->image)};
  self->strip_format = self->layer_format = vkf_pixels_format(self->pixels);
  /* The mask is taken now, since the selection may change during the render. */
  if (self->layer == -1 ||
      (target->masked &&
       !gimp_layer_add_mask(self->layer, gimp_layer_create_mask(self->layer, GIMP_ADD_MASK_SELECTION))))
    return fail_in_gimp(error);
  return TRUE;
}

/* babl picks a conversion by timing those that seem accurate. With a colormap of one color any index seems
 * so, and now and then the winner gives those of another palette. */
static guint8 *to_indexes(const VkfLayerSink *self, const void *pixels, size_t count) {
  int colors = 0;
  g_free(gimp_image_get_colormap(self->target.image, &colors));
  guint8 *indexes = g_malloc_n(count, 2);
  babl_process(babl_fish(self->layer_format, gimp_drawable_get_format(self->layer)), pixels, indexes,
               (long)count);
  for (size_t i = 0; i < count; i++)
    indexes[2 * i] = indexes[2 * i] < colors ? indexes[2 * i] : 0;
  return indexes;
}

/* GIMP kills a plug-in that sends tiles to a deleted layer, and converts only the layers in an image. */
static gboolean check_image(const VkfLayerSink *self, GError **error) {
  gint32 image = self->target.image;
  if (!gimp_image_is_valid(image))
    return vkf_fail(error, VKF_ERROR_FAILED, _("The image was closed during the render."));
  return (gimp_image_base_type(image) == self->base_type &&
          gimp_image_get_precision(image) == self->precision) ||
         vkf_fail(error, VKF_ERROR_FAILED, _("The image's mode or precision changed during the render."));
}

gboolean vkf_layer_sink_add(const VkfStrip *strip, void *sink, GError **error) {
  VkfLayerSink *self = sink;
  if (!check_image(self, error))
    return FALSE;
  size_t count = (size_t)strip->rect.width * (size_t)strip->rect.height;
  g_autofree void *converted = NULL;
  if (self->transform) {
    converted = vkf_allocate(count, (size_t)babl_format_get_bytes_per_pixel(self->layer_format),
                             _("the picture"), error);
    if (!converted)
      return FALSE;
    gimp_color_transform_process_pixels(self->transform, self->strip_format, strip->pixels,
                                        self->layer_format, converted, count);
  }
  const void *pixels = converted ? converted : strip->pixels;
  g_autofree guint8 *indexes = gimp_drawable_is_indexed(self->layer) ? to_indexes(self, pixels, count) : NULL;
  /* A buffer for each strip: one that lived longer would keep the whole layer in this process. */
  GeglBuffer *buffer = gimp_drawable_get_buffer(self->layer);
  gegl_buffer_set(buffer,
                  GEGL_RECTANGLE(self->left + strip->rect.x, self->top + strip->rect.y, strip->rect.width,
                                 strip->rect.height),
                  0, indexes ? gegl_buffer_get_format(buffer) : self->layer_format,
                  indexes ? indexes : pixels, GEGL_AUTO_ROWSTRIDE);
  g_object_unref(buffer);
  return TRUE;
}

static void keep_alpha(guint8 *pixels, const guint8 *old, size_t count, const Babl *format) {
  size_t pixel_bytes = (size_t)babl_format_get_bytes_per_pixel(format);
  size_t alpha_bytes = pixel_bytes / (size_t)babl_format_get_n_components(format);
  for (size_t end = pixel_bytes; end <= count * pixel_bytes; end += pixel_bytes)
    memcpy(pixels + end - alpha_bytes, old + end - alpha_bytes, alpha_bytes);
}

/* Both layers have one size and one format. */
static gboolean copy_pixels(const VkfLayerSink *self, gint32 to, GError **error) {
  VkfSize size = {self->target.bounds.width, self->target.bounds.height};
  int rows = vkf_source_rows(size);
  size_t count = (size_t)rows * (size_t)size.width, strip_bytes = count * (size_t)gimp_drawable_bpp(to);
  gboolean alpha_is_locked = gimp_layer_get_lock_alpha(to);
  g_autofree guint8 *pixels = vkf_allocate(2, strip_bytes, _("the picture"), error);
  if (!pixels)
    return FALSE;
  guint8 *old = pixels + strip_bytes;
  for (int y = 0; y < size.height; y += rows) {
    if (!check_image(self, error))
      return FALSE;
    GeglRectangle strip = {0, y, size.width, MIN(rows, size.height - y)};
    g_autoptr(GObject) source = G_OBJECT(gimp_drawable_get_buffer(self->layer));
    g_autoptr(GObject) sink = G_OBJECT(gimp_drawable_get_buffer(to));
    gegl_buffer_get(GEGL_BUFFER(source), &strip, 1, NULL, pixels, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
    if (alpha_is_locked) {
      gegl_buffer_get(GEGL_BUFFER(sink), &strip, 1, NULL, old, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
      keep_alpha(pixels, old, count, gegl_buffer_get_format(GEGL_BUFFER(sink)));
    }
    gegl_buffer_set(GEGL_BUFFER(sink), &strip, 0, NULL, pixels, GEGL_AUTO_ROWSTRIDE);
  }
  return TRUE;
}

/* A copy has the mask, mode, locks, parasites and all else but the tattoos, by which scripts find items. */
static gint32 twin_of(gint32 layer) {
  gint32 twin = gimp_layer_copy(layer), mask = gimp_layer_get_mask(layer);
  if (twin == -1)
    return -1;
  gimp_layer_add_alpha(twin);
  gimp_item_set_tattoo(twin, gimp_item_get_tattoo(layer));
  if (mask != -1)
    gimp_item_set_tattoo(gimp_layer_get_mask(twin), gimp_item_get_tattoo(mask));
  return twin;
}

/* The user may have worked on the image during the render. */
static gboolean can_still_replace(const VkfTarget *target, GError **error) {
  VkfTarget now;
  return vkf_target_find(&now, target->image, target->layer, TRUE, error) &&
         ((now.bounds.width == target->bounds.width && now.bounds.height == target->bounds.height) ||
          vkf_fail(error, VKF_ERROR_FAILED, _("replace=true: the layer's size has changed")));
}

/* Moves the pixels into a twin of the replaced layer as that is now, which then is the sink's layer. */
static gboolean take_identity(VkfLayerSink *self, GError **error) {
  if (!can_still_replace(&self->target, error))
    return FALSE;
  gint32 twin = twin_of(self->target.layer);
  if (twin == -1)
    return fail_in_gimp(error);
  gboolean ready = copy_pixels(self, twin, error) && can_still_replace(&self->target, error);
  gimp_item_delete(ready ? self->layer : twin);
  self->layer = ready ? twin : self->layer;
  return ready;
}

static gboolean insert(const VkfLayerSink *self) {
  const VkfTarget *target = &self->target;
  gboolean anchored = target->layer != -1 && is_in_image(target->image, target->layer);
  if (!gimp_image_insert_layer(target->image, self->layer,
                               anchored ? MAX(gimp_item_get_parent(target->layer), 0) : 0,
                               anchored ? gimp_image_get_item_position(target->image, target->layer) : 0))
    return FALSE;
  if (target->replace && anchored) {
    g_autofree char *name = gimp_item_get_name(target->layer);
    gimp_image_remove_layer(target->image, target->layer);
    gimp_item_set_name(self->layer, name);
    gimp_image_set_active_layer(target->image, self->layer);
  }
  if (target->masked)
    gimp_layer_set_edit_mask(self->layer, FALSE);
  return TRUE;
}

gint32 vkf_layer_sink_commit(VkfLayerSink *self, const VkfScene *scene, GError **error) {
  g_autoptr(GError) refusal = NULL;
  self->target.replace = self->target.replace && take_identity(self, &refusal);
  if (!check_image(self, error))
    return -1;
  if (scene)
    vkf_layer_store_scene(self->layer, scene);
  else
    vkf_layer_forget_scene(self->layer);
  gimp_drawable_update(self->layer, 0, 0, self->target.bounds.width, self->target.bounds.height);
  gimp_image_undo_group_start(self->target.image);
  gboolean inserted = insert(self) || fail_in_gimp(error);
  gimp_image_undo_group_end(self->target.image);
  if (!inserted)
    return -1;
  if (refusal)
    g_message(_("The result is a new layer instead. %s"), refusal->message);
  gint32 layer = self->layer;
  self->layer = -1;
  return layer;
}

void vkf_layer_sink_clear(VkfLayerSink *self) {
  if (self->layer != -1 && gimp_item_is_valid(self->layer))
    gimp_item_delete(self->layer);
  g_clear_object(&self->transform);
}
