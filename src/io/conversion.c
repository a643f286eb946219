#include "io/conversion.h"

#include "base/memory.h"
#include "io/profile.h"

/* Colors stay as they would look beside the white of their own paper or screen. */
static cmsHTRANSFORM transform_new(VkfProfile from, guint32 from_format, VkfProfile to, guint32 to_format,
                                   guint32 flags) {
  return from && to
             ? cmsCreateTransform(from, from_format, to, to_format, INTENT_RELATIVE_COLORIMETRIC, flags)
             : NULL;
}

static gboolean has_floats(const VkfConversion *self) {
  return vkf_picture_file_depth(self->file) == 32;
}

static void forget_working_space(VkfConversion *self) {
  g_clear_pointer(&self->profile, g_bytes_unref);
  g_clear_pointer(&self->to_srgb, cmsDeleteTransform);
  g_clear_pointer(&self->from_srgb, cmsDeleteTransform);
}

/* Takes `profile`. If it does not work both ways, the space is sRGB. */
static gboolean work_in(VkfConversion *self, GBytes *profile) {
  forget_working_space(self);
  self->profile = profile;
  g_auto(VkfProfile) space = vkf_profile_open(profile);
  g_auto(VkfProfile) srgb = cmsCreate_sRGBProfile();
  self->to_srgb = transform_new(space, TYPE_RGB_FLT, srgb, TYPE_RGB_FLT, 0);
  self->from_srgb = transform_new(srgb, TYPE_RGB_FLT, space, TYPE_RGB_FLT, 0);
  if (!self->to_srgb || !self->from_srgb)
    forget_working_space(self);
  return self->profile != NULL;
}

/* Means are taken by the curve of sRGB. Powers from about 1.7 to 2.7 pass for it. */
static gboolean has_usual_curve(const VkfConversion *self) {
  float gray[] = {0.5F, 0.5F, 0.5F};
  cmsDoTransform(self->to_srgb, gray, gray, 1);
  return gray[1] > 0.42F && gray[1] < 0.6F;
}

static gboolean fits(VkfProfile profile, VkfColorModel model) {
  cmsColorSpaceSignature space = cmsGetColorSpace(profile);
  return model == VKF_MODEL_CMYK
             ? space == cmsSigCmykData
             : space == cmsSigRgbData || (space == cmsSigGrayData && model == VKF_MODEL_GRAY);
}

/* Little CMS's quick tables are off by many levels, but for 8 bits of RGB, or of gray with a point a level.
 */
static guint32 precision_for(cmsColorSpaceSignature space, int depth) {
  return depth == 8 && space == cmsSigRgbData    ? 0
         : depth == 8 && space == cmsSigGrayData ? cmsFLAGS_GRIDPOINTS(255)
                                                 : cmsFLAGS_NOOPTIMIZE;
}

static guint32 stored_format(const VkfConversion *self, VkfProfile own) {
  guint32 bytes = (guint32)vkf_picture_file_depth(self->file) / 8;
  guint32 format = cmsFormatterForColorspaceOfProfile(own, bytes, has_floats(self));
  return format | EXTRA_SH((guint32)vkf_picture_file_samples(self->file) - T_CHANNELS(format));
}

static gboolean convert_from(VkfConversion *self, VkfProfile own) {
  gboolean floats = has_floats(self);
  work_in(self, vkf_profile_new_with_primaries(own, FALSE));
  g_autoptr(GBytes) bytes =
      self->profile ? vkf_profile_new_with_primaries(own, floats) : vkf_profile_new_srgb(floats);
  g_auto(VkfProfile) space = vkf_profile_open(bytes);
  self->from_file = transform_new(own, stored_format(self, own), space, floats ? TYPE_RGBA_FLT : TYPE_RGBA_16,
                                  precision_for(cmsGetColorSpace(own), vkf_picture_file_depth(self->file)));
  if (!self->from_file)
    forget_working_space(self);
  return self->from_file != NULL;
}

/* A table straight to sRGB is off by many levels where it is clipped, and without one a pixel takes ten times
 * as long. So the table leads to Lab. */
static gboolean convert_inks_from(VkfConversion *self, VkfProfile own) {
  g_auto(VkfProfile) lab = cmsCreateLab4Profile(NULL);
  self->from_file = transform_new(own, stored_format(self, own), lab, TYPE_Lab_16, cmsFLAGS_HIGHRESPRECALC);
  return self->from_file != NULL;
}

static gboolean follow_profile(VkfConversion *self) {
  const VkfPictureFile *file = self->file;
  g_auto(VkfProfile) own = vkf_profile_open(file->profile);
  if (!own || !fits(own, file->model))
    return FALSE;
  if (file->model == VKF_MODEL_CMYK)
    return convert_inks_from(self, own);
  gboolean may_stay = cmsGetColorSpace(own) == cmsSigRgbData && !has_floats(self) && !file->implies_profile;
  return (may_stay && work_in(self, g_bytes_ref(file->profile)) && has_usual_curve(self)) ||
         convert_from(self, own);
}

gboolean vkf_conversion_init(VkfConversion *self, const VkfPictureFile *file, GError **error) {
  *self = (VkfConversion){.file = file};
  gboolean is_lab = file->model == VKF_MODEL_LAB;
  gboolean follows = !is_lab && follow_profile(self);
  self->ignores_profile = file->profile && !is_lab && !follows;
  if (is_lab || (!follows && has_floats(self))) {
    g_auto(VkfProfile) usual = is_lab ? cmsCreateLab4Profile(NULL) : cmsCreate_sRGBProfile();
    if (!usual || !convert_from(self, usual))
      return vkf_fail_for_memory(error, _("the picture"));
  }
  gboolean has_inks = file->model == VKF_MODEL_CMYK;
  self->changes_pixels = self->from_file || has_inks;
  self->pixels = !self->changes_pixels                       ? file->source.pixels
                 : has_floats(self) || (has_inks && follows) ? VKF_PIXELS_LINEAR_FLOAT
                                                             : VKF_PIXELS_RGBA16;
  return TRUE;
}

void vkf_conversion_clear(VkfConversion *self) {
  forget_working_space(self);
  g_clear_pointer(&self->from_file, cmsDeleteTransform);
}

static guint32 word_at(const void *samples, int depth, size_t index) {
  return depth == 8 ? 257U * ((const guint8 *)samples)[index] : ((const guint16 *)samples)[index];
}

/* Lab in ICC's 16 bits, as linear sRGB. */
static VkfLinear from_lab(const guint16 lab[3]) {
  static const VkfLinear shares_of_white[] = {
      {3.0220F, -0.9437F, 0.0694F}, {-1.6172F, 1.9161F, -0.2290F}, {-0.4048F, 0.0276F, 1.1596F}};
  float y = ((float)lab[0] / 655.35F + 16) / 116;
  float roots[] = {y + ((float)lab[1] / 257 - 128) / 500, y, y - ((float)lab[2] / 257 - 128) / 200};
  VkfLinear color = {0};
  for (int i = 0; i < 3; i++)
    color += shares_of_white[i] * (roots[i] > 6.0F / 29 ? roots[i] * roots[i] * roots[i]
                                                        : (roots[i] - 4.0F / 29) * (108.0F / 841));
  for (int i = 0; i < 3; i++)
    color[i] = CLAMP(color[i], 0, 1);
  return color;
}

static void apply_to_inks(const VkfConversion *self, const void *stored, VkfLinear *colors, size_t count) {
  int depth = vkf_picture_file_depth(self->file);
  guint16 *labs = (void *)colors;
  cmsDoTransform(self->from_file, stored, labs, (guint32)count);
  /* Backward, since the colors take the place of the shorter Lab. */
  for (size_t i = count; i-- > 0;) {
    guint16 lab[3];
    memcpy(lab, labs + 3 * i, sizeof lab);
    VkfLinear color = from_lab(lab);
    color[3] = (float)word_at(stored, depth, 5 * i + 4) / 65535;
    memcpy(colors + i, &color, sizeof color);
  }
}

void vkf_conversion_apply(const VkfConversion *self, const void *stored, void *pixels, size_t count) {
  if (self->from_file && self->file->model == VKF_MODEL_CMYK) {
    apply_to_inks(self, stored, pixels, count);
    return;
  }
  if (self->from_file)
    cmsDoTransform(self->from_file, stored, pixels, (guint32)count);
  int depth = vkf_picture_file_depth(self->file);
  size_t samples = vkf_picture_file_samples(self->file);
  for (size_t i = 0; depth == 32 && i < count; i++)
    ((float *)pixels)[4 * i + 3] = ((const float *)stored)[4 * i + 3];
  guint16 *words = pixels;
  for (size_t i = 0, first = 0; depth < 32 && i < count; i++, first += samples, words += 4) {
    words[3] = (guint16)word_at(stored, depth, first + samples - 1);
    /* Without a profile, each ink takes away its own color, and black all. */
    for (size_t ink = 0; !self->from_file && ink < 3; ink++)
      words[ink] = (guint16)((65535 - word_at(stored, depth, first + ink)) *
                             (65535 - word_at(stored, depth, first + 3)) / 65535);
  }
}

static void convert_color(cmsHTRANSFORM transform, float color[3]) {
  cmsDoTransform(transform, color, color, 1);
  for (int i = 0; i < 3; i++)
    color[i] = color[i] > 0 ? MIN(color[i], 1) : 0;
}

void vkf_conversion_to_srgb(const VkfConversion *self, VkfLinear *colors, size_t count) {
  for (VkfLinear *color = colors; self->to_srgb && color < colors + count; color++) {
    float alpha = (*color)[3], numbers[3];
    if (!(alpha > 0))
      continue;
    for (int i = 0; i < 3; i++)
      numbers[i] = (float)vkf_linear_to_srgb(CLAMP((*color)[i] / alpha, 0, 1));
    convert_color(self->to_srgb, numbers);
    for (int i = 0; i < 3; i++)
      (*color)[i] = (float)vkf_srgb_to_linear(numbers[i]) * alpha;
  }
}

VkfColor vkf_conversion_from_srgb(const VkfConversion *self, VkfColor color) {
  if (!self->from_srgb)
    return color;
  float numbers[] = {(float)color.rgba[0], (float)color.rgba[1], (float)color.rgba[2]};
  convert_color(self->from_srgb, numbers);
  return (VkfColor){{numbers[0], numbers[1], numbers[2], color.rgba[3]}};
}
