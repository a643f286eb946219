#include "layer/subject.h"

#include "layer/source-link.h"
#include "lowpoly/emphasis.h"
#include "lowpoly/lowpoly.h"

VkfSubject vkf_subject_reopen(VkfTarget target) {
  g_auto(VkfLowpolyRecord) record;
  vkf_lowpoly_record_read(&record, target.layer, NULL);
  VkfRect *own = &target.bounds;
  *own = (VkfRect){0, 0, record.bounds.width, record.bounds.height};
  gimp_drawable_get_offsets(target.layer, &own->x, &own->y);
  target.masked = FALSE;
  if (record.source == VKF_NONE) {
    /* Its mask goes on to the new layer, and must not count twice. */
    VkfTarget itself = target;
    itself.replace = TRUE;
    return (VkfSubject){target, itself, TRUE};
  }
  VkfItem layer = gimp_item_is_layer(record.source) ? record.source : VKF_NONE;
  return (VkfSubject){target, {target.image, record.source, layer, .bounds = record.bounds}, TRUE};
}

GArray *vkf_subjects_find(VkfImage image, const GArray *drawables, gboolean replace, gboolean reopen,
                          GError **error) {
  g_autoptr(GArray) targets = vkf_targets_find(image, drawables, replace, error);
  GArray *subjects = targets ? g_array_new(FALSE, FALSE, sizeof(VkfSubject)) : NULL;
  for (guint i = 0; targets && i < targets->len; i++) {
    VkfTarget target = g_array_index(targets, VkfTarget, i);
    VkfSubject subject = reopen && vkf_lowpoly_record_exists(target.layer) ? vkf_subject_reopen(target)
                                                                           : (VkfSubject){target, target};
    g_array_append_val(subjects, subject);
  }
  return subjects;
}

VkfItem vkf_subject_origin(const VkfSubject *self) {
  const VkfTarget *source = &self->source;
  return source->replace ? VKF_NONE : source->layer != VKF_NONE ? source->layer : source->drawable;
}

gboolean vkf_subject_open(const VkfSubject *self, VkfDrawableSource *picture, GError **error) {
  return vkf_drawable_source_init(picture, &self->source, error) &&
         vkf_lowpoly_check_size(picture->source.size, error);
}

static GBytes *find_channel_mask(const char *name, void *data, GError **error) {
  const VkfDrawableSource *picture = data;
  if (!gimp_image_is_valid(picture->image))
    return NULL;
  VkfTarget channel = {picture->image, gimp_image_get_channel_by_name(picture->image, name), VKF_NONE,
                       .bounds = picture->area};
  g_auto(VkfDrawableSource) marks = {0};
  return channel.drawable != VKF_NONE && vkf_drawable_source_init(&marks, &channel, error)
             ? vkf_mask_new(&marks.source, error)
             : NULL;
}

VkfMaskFinder vkf_channel_masks(VkfDrawableSource *picture) {
  return (VkfMaskFinder){find_channel_mask, picture};
}

char **vkf_channel_names(VkfImage image) {
  g_autoptr(GArray) channels = vkf_host_channels(image);
  char **names = g_new0(char *, channels->len + 1);
  for (guint i = 0; i < channels->len; i++)
    names[i] = gimp_item_get_name(g_array_index(channels, VkfItem, i));
  return names;
}
