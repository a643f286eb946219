#include "layer/sink.h"

#include "base/memory.h"
#include "formats.h"
#include "image/source.h"
#include "layer/digest.h"
#include "layer/look.h"
#include "layer/record.h"

static gboolean fail_in_gimp(GError **error) {
  return vkf_fail(error, VKF_ERROR_FAILED, _("GIMP could not add the layer: %s"), vkf_host_error());
}

static VkfItem create_layer(const VkfTarget *target, const char *name) {
  static const GimpImageType types[] = {
      [GIMP_RGB] = GIMP_RGBA_IMAGE, [GIMP_GRAY] = GIMP_GRAYA_IMAGE, [GIMP_INDEXED] = GIMP_INDEXEDA_IMAGE};
  VkfItem layer = gimp_layer_new(target->image, name, target->bounds.width, target->bounds.height,
                                 types[gimp_image_get_base_type(target->image)], 100,
                                 gimp_image_get_default_new_layer_mode(target->image));
  if (layer == VKF_NONE)
    return VKF_NONE;
  gimp_layer_set_offsets(layer, target->bounds.x, target->bounds.y);
  /* The mask is taken now, since the selection may change during the render. */
  if (target->masked)
    gimp_layer_add_mask(layer, gimp_layer_create_mask(layer, GIMP_ADD_MASK_SELECTION));
  return layer;
}

static gboolean is_anchored(const VkfTarget *target) {
  return target->layer != VKF_NONE && vkf_image_has_layer(target->image, target->layer);
}

static gboolean insert_above(const VkfTarget *target, VkfItem layer) {
  gboolean anchored = is_anchored(target);
  return gimp_image_insert_layer(target->image, layer,
                                 anchored ? (VkfItem)gimp_item_get_parent(target->layer) : VKF_NONE,
                                 anchored ? gimp_image_get_item_position(target->image, target->layer) : 0);
}

VkfItem vkf_blank_layer_add(const VkfTarget *target) {
  VkfItem layer = create_layer(target, "blank");
  return layer != VKF_NONE && insert_above(target, layer) ? layer : VKF_NONE;
}

static void expect(VkfLayerSink *self, VkfFormat format) {
  self->pixels = format.pixels;
  self->strip_format = self->layer_format = format.babl;
}

static void expect_srgb(VkfLayerSink *self) {
  g_autoptr(GObject) profile = G_OBJECT(gimp_image_get_color_profile(self->target.image));
  if (!profile)
    return;
  g_autoptr(GObject) ours =
      G_OBJECT(self->pixels == VKF_PIXELS_RGBA8 ? gimp_color_profile_new_rgb_srgb()
                                                : gimp_color_profile_new_rgb_srgb_linear());
  const Babl *stored = gimp_drawable_get_format(self->layer);
  const Babl *format = gimp_drawable_is_indexed(self->layer) ? self->layer_format : stored;
  expect(self, vkf_format_for_srgb(stored));
  self->transform = gimp_color_transform_new(
      GIMP_COLOR_PROFILE(ours), self->strip_format, GIMP_COLOR_PROFILE(profile), format,
      GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC, GIMP_COLOR_TRANSFORM_FLAGS_BLACK_POINT_COMPENSATION);
  if (self->transform)
    self->layer_format = format;
}

/* babl picks a conversion by timing those that seem accurate. With a colormap of one color any index seems
 * so, and now and then the winner gives those of another palette. */
static guint8 *to_indexes(const VkfLayerSink *self, const void *pixels, size_t count) {
  int colors = vkf_host_colormap_size(self->target.image);
  guint8 *indexes = g_malloc_n(count, 2);
  babl_process(babl_fish(self->layer_format, gimp_drawable_get_format(self->layer)), pixels, indexes,
               (long)count);
  for (size_t i = 0; i < count; i++)
    indexes[2 * i] = indexes[2 * i] < colors ? indexes[2 * i] : 0;
  return indexes;
}

/* GIMP kills a plug-in that sends tiles to a deleted layer, and converts only the layers in an image. */
static gboolean check_image(const VkfLayerSink *self, GError **error) {
  VkfImage image = self->target.image;
  if (!gimp_image_is_valid(image))
    return vkf_fail(error, VKF_ERROR_FAILED, _("The image was closed during the render."));
  return (gimp_image_get_base_type(image) == self->base_type &&
          gimp_image_get_precision(image) == self->precision) ||
         vkf_fail(error, VKF_ERROR_FAILED, _("The image's mode or precision changed during the render."));
}

/* NULL if they are in that format already. */
static void *convert(const void *pixels, size_t count, const Babl *from, const Babl *to) {
  void *converted = from != to ? g_malloc_n(count, (size_t)babl_format_get_bytes_per_pixel(to)) : NULL;
  if (converted)
    babl_process(babl_fish(from, to), pixels, converted, (long)count);
  return converted;
}

/* As the layer would give them back, which saves asking it. */
static gboolean add_to_mosaic(VkfLayerSink *self, VkfStrip strip, const Babl *stored, GError **error) {
  VkfFormat own = vkf_format_for_own_colors(stored);
  g_autofree void *converted =
      convert(strip.pixels, (size_t)strip.rect.width * (size_t)strip.rect.height, stored, own.babl);
  strip.pixels = converted ? converted : strip.pixels;
  return vkf_mosaic_add(&self->mosaic, &strip, own.pixels, error);
}

static gboolean add_strip(const VkfStrip *strip, void *sink, GError **error) {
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
  /* A buffer for each strip: one that lived longer would keep the whole layer in this process. */
  GeglBuffer *buffer = gimp_drawable_get_buffer(self->layer);
  const Babl *format = gegl_buffer_get_format(buffer);
  g_autofree void *stored = babl_format_is_palette(format)
                                ? to_indexes(self, pixels, count)
                                : convert(pixels, count, self->layer_format, format);
  pixels = stored ? stored : pixels;
  gegl_buffer_set(buffer,
                  GEGL_RECTANGLE(self->left + strip->rect.x, self->top + strip->rect.y, strip->rect.width,
                                 strip->rect.height),
                  0, format, pixels, GEGL_AUTO_ROWSTRIDE);
  g_object_unref(buffer);
  g_checksum_update(self->checksum, pixels, (gssize)count * babl_format_get_bytes_per_pixel(format));
  self->pixel_count += count;
  return !self->mosaic.cells || add_to_mosaic(self, (VkfStrip){strip->rect, pixels}, format, error);
}

VkfLayerSink *vkf_layer_for_job(VkfJob *job, const VkfTarget *target, const char *name, GArray *sinks,
                                GError **error) {
  gegl_init(NULL, NULL);
  VkfLayerSink blank = {.target = *target,
                        .layer = create_layer(target, name),
                        .base_type = gimp_image_get_base_type(target->image),
                        .precision = gimp_image_get_precision(target->image),
                        .checksum = vkf_digest_start(),
                        .rendered = g_ptr_array_new_with_free_func(g_free),
                        .kept = VKF_NONE};
  g_array_append_val(sinks, blank);
  VkfLayerSink *self = &g_array_index(sinks, VkfLayerSink, sinks->len - 1);
  if (self->layer == VKF_NONE) {
    fail_in_gimp(error);
    return NULL;
  }
  const Babl *stored = gimp_drawable_get_format(self->layer);
  gboolean is_data = vkf_recipe_is_data(job->recipe);
  expect(self, is_data ? vkf_format_for_data(stored) : vkf_format_for_own_colors(stored));
  /* A picture that is made from a source has the image's own colors already. */
  if (!is_data && !job->source)
    expect_srgb(self);
  if (job->size.width == target->bounds.width && job->size.height == target->bounds.height)
    self->mosaic = vkf_imprint_start(job->size);
  job->pixels = self->pixels;
  job->sink = add_strip;
  job->sink_data = self;
  return self;
}

/* Of the finished layer, which is read only if the strips did not cover it. */
static char *digest_of(const VkfLayerSink *self) {
  VkfSize size = vkf_rect_size(self->target.bounds);
  return self->pixel_count == (size_t)size.width * (size_t)size.height
             ? vkf_digest_finish(self->checksum, size)
             : vkf_layer_digest(self->layer);
}

gboolean vkf_layer_sink_wants_proof(const VkfLayerSink *self) {
  if (!self->target.replace || !is_anchored(&self->target) || !vkf_layer_kind(self->target.layer) ||
      vkf_layer_is_sealed(self->target.layer))
    return FALSE;
  g_autofree char *own = digest_of(self);
  g_autofree char *old = vkf_layer_digest(self->target.layer);
  return g_strcmp0(own, old) != 0;
}

void vkf_layer_sink_add_proof(VkfLayerSink *self, const VkfLayerSink *again) {
  g_ptr_array_add(self->rendered, digest_of(again));
}

static void keep_alpha(guint8 *pixels, const guint8 *old, size_t count, const Babl *format) {
  size_t pixel_bytes = (size_t)babl_format_get_bytes_per_pixel(format);
  size_t alpha_bytes = pixel_bytes / (size_t)babl_format_get_n_components(format);
  for (size_t end = pixel_bytes; end <= count * pixel_bytes; end += pixel_bytes)
    memcpy(pixels + end - alpha_bytes, old + end - alpha_bytes, alpha_bytes);
}

/* Both layers have one size and one format. */
static gboolean copy_pixels(const VkfLayerSink *self, VkfItem to, GError **error) {
  VkfSize size = vkf_rect_size(self->target.bounds);
  int rows = vkf_source_rows(size);
  size_t count = (size_t)rows * (size_t)size.width, strip_bytes = count * (size_t)gimp_drawable_get_bpp(to);
  gboolean alpha_is_locked = gimp_layer_get_lock_alpha(to);
  g_autofree guint8 *pixels = vkf_allocate(2, strip_bytes, _("the picture"), error);
  if (!pixels)
    return FALSE;
  guint8 *old = pixels + strip_bytes;
  for (int y = 0; y < size.height; y += rows) {
    if (!check_image(self, error))
      return FALSE;
    VkfRect strip = {.y = y, .width = size.width, .height = MIN(rows, size.height - y)};
    vkf_drawable_read(self->layer, strip, NULL, pixels);
    if (alpha_is_locked) {
      vkf_drawable_read(to, strip, NULL, old);
      keep_alpha(pixels, old, count, gimp_drawable_get_format(to));
    }
    vkf_drawable_write(to, strip, NULL, pixels);
  }
  return TRUE;
}

/* A copy has the mask, mode, locks, parasites and all else but the tattoos, by which scripts find items. */
static VkfItem twin_of(VkfItem layer) {
  VkfItem twin = gimp_layer_copy(layer), mask = gimp_layer_get_mask(layer);
  if (twin == VKF_NONE)
    return VKF_NONE;
  gimp_layer_add_alpha(twin);
  gimp_item_set_tattoo(twin, gimp_item_get_tattoo(layer));
  if (mask != VKF_NONE)
    gimp_item_set_tattoo((VkfItem)gimp_layer_get_mask(twin), gimp_item_get_tattoo(mask));
  return twin;
}

/* The user may have worked on the image during the render. */
static gboolean can_still_replace(const VkfTarget *target, GError **error) {
  VkfTarget now;
  return vkf_target_find_replaced(&now, target->image, target->layer, error) &&
         ((now.bounds.width == target->bounds.width && now.bounds.height == target->bounds.height) ||
          vkf_fail(error, VKF_ERROR_FAILED, _("the layer's size has changed")));
}

/* Moves the pixels into a twin of the replaced layer as that is now, which then is the sink's layer. */
static gboolean take_identity(VkfLayerSink *self, GError **error) {
  if (!can_still_replace(&self->target, error))
    return FALSE;
  VkfItem twin = twin_of(self->target.layer);
  if (twin == VKF_NONE)
    return fail_in_gimp(error);
  gboolean ready = copy_pixels(self, twin, error) && can_still_replace(&self->target, error);
  if (ready && gimp_layer_get_lock_alpha(twin))
    vkf_mosaic_clear(&self->mosaic);
  gimp_item_delete(ready ? self->layer : twin);
  self->layer = ready ? twin : self->layer;
  return ready;
}

static gboolean insert_kept(VkfLayerSink *self, GString *names) {
  const VkfTarget *target = &self->target;
  if (!gimp_image_insert_layer(target->image, self->kept, (VkfItem)gimp_item_get_parent(target->layer),
                               gimp_image_get_item_position(target->image, target->layer) + 1))
    return FALSE;
  g_autofree char *name = gimp_item_get_name(self->kept);
  if (!self->warned)
    g_string_append_printf(names, "\n%s", name);
  self->kept = VKF_NONE;
  return TRUE;
}

static gboolean insert(VkfLayerSink *self, GString *kept_names) {
  const VkfTarget *target = &self->target;
  /* Afterward, a twin has the same tattoo. */
  gboolean anchored = is_anchored(target);
  if ((anchored && self->kept != VKF_NONE && !insert_kept(self, kept_names)) ||
      !insert_above(target, self->layer))
    return FALSE;
  if (target->replace && anchored) {
    g_autofree char *name = gimp_item_get_name(target->layer);
    gimp_image_remove_layer(target->image, target->layer);
    gimp_item_set_name(self->layer, self->new_name ? self->new_name : name);
  } else if (self->view && anchored && vkf_layer_kind(target->layer) == self->recipe->kind) {
    vkf_layer_set_view(target->layer, self->view);
  }
  if (self->recipe->kind->needs_source)
    vkf_source_link_write(&self->link, self->recipe, self->layer);
  if (target->masked)
    gimp_layer_set_edit_mask(self->layer, FALSE);
  return TRUE;
}

static void seal(const VkfLayerSink *self, const char *rendered) {
  gboolean alpha_is_locked = self->target.replace && gimp_layer_get_lock_alpha(self->layer);
  g_autofree char *digest = alpha_is_locked ? vkf_layer_digest(self->layer) : g_strdup(rendered);
  vkf_layer_seal(self->layer, digest, g_strcmp0(digest, rendered) != 0);
}

static gboolean finish(VkfLayerSink *self, GError **error) {
  char *digest = digest_of(self);
  g_ptr_array_add(self->rendered, digest);
  g_autoptr(GError) refusal = NULL;
  self->target.replace = self->target.replace && take_identity(self, &refusal);
  if (!check_image(self, error))
    return FALSE;
  if (refusal)
    g_message(_("The result is a new layer instead: %s"), refusal->message);
  if (!vkf_record_write(self->layer, self->recipe, &self->mosaic, error))
    return FALSE;
  if (self->keys || self->view)
    vkf_layer_set_view(self->layer, self->view);
  if (self->keys)
    vkf_look_apply(vkf_look_with(vkf_look_of_target(&self->target), self->keys), self->layer);
  seal(self, digest);
  gimp_drawable_update(self->layer, 0, 0, self->target.bounds.width, self->target.bounds.height);
  return TRUE;
}

static gboolean keep_work(VkfLayerSink *self, GError **error) {
  const VkfTarget *target = &self->target;
  if (!target->replace || vkf_layer_is_as_rendered(target->layer, self->rendered))
    return TRUE;
  if (!check_image(self, error))
    return FALSE;
  self->kept = vkf_kept_layer_new(target->layer);
  return self->kept != VKF_NONE || fail_in_gimp(error);
}

VkfItem vkf_layer_sinks_commit(GArray *array, guint selected, GError **error) {
  VkfLayerSink *sinks = (void *)array->data;
  for (guint i = 0; i < array->len; i++)
    if (!finish(&sinks[i], error))
      return VKF_NONE;
  /* Last of all, since the user can paint during all that goes before. */
  for (guint i = 0; i < array->len; i++)
    if (!keep_work(&sinks[i], error))
      return VKF_NONE;
  g_autoptr(GString) kept_names = g_string_new(NULL);
  VkfImage image = sinks[0].target.image;
  VkfItem first = sinks[0].layer;
  g_autoptr(GArray) active = vkf_host_selected_layers(image);
  g_array_set_size(active, selected ? 0 : active->len);
  guint inserted = 0;
  gimp_image_undo_group_start(image);
  for (; inserted < array->len && (insert(&sinks[inserted], kept_names) || fail_in_gimp(error)); inserted++) {
    VkfLayerSink *sink = &sinks[inserted];
    for (guint i = 0; sink->target.replace && i < active->len; i++)
      if (g_array_index(active, VkfItem, i) == sink->target.layer)
        g_array_index(active, VkfItem, i) = sink->layer;
    for (guint i = inserted + 1; sink->target.replace && i < array->len; i++)
      if (sinks[i].link.source == sink->target.layer)
        sinks[i].link.source = sink->layer;
    g_array_append_vals(active, &sink->layer, inserted < selected);
    sink->layer = VKF_NONE;
  }
  if (active->len > 0)
    vkf_host_select_layers(image, (void *)active->data, active->len);
  gimp_image_undo_group_end(image);
  if (kept_names->len)
    g_message(_("These layers may hold work of yours, so they stay, hidden, beneath the new ones:%s"),
              kept_names->str);
  return inserted == array->len ? first : VKF_NONE;
}

static void delete_unused(VkfItem layer) {
  if (layer != VKF_NONE && gimp_item_is_valid(layer))
    gimp_item_delete(layer);
}

static void clear_sink(VkfLayerSink *self) {
  delete_unused(self->layer);
  delete_unused(self->kept);
  g_clear_pointer(&self->checksum, g_checksum_free);
  g_clear_pointer(&self->rendered, g_ptr_array_unref);
  vkf_mosaic_clear(&self->mosaic);
  g_clear_object(&self->transform);
  g_clear_pointer(&self->recipe, vkf_recipe_free);
}

GArray *vkf_layer_sinks_new(void) {
  GArray *sinks = g_array_new(FALSE, FALSE, sizeof(VkfLayerSink));
  g_array_set_clear_func(sinks, (GDestroyNotify)clear_sink);
  return sinks;
}
