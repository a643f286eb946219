#include "cli/geometry.h"

#include "io/input.h"

#include <math.h>

#define SIZE_PATTERN VKF_NUMBER "x" VKF_NUMBER
#define REGION_PATTERN SIZE_PATTERN "\\+" VKF_NUMBER "\\+" VKF_NUMBER

gboolean vkf_scan(const char *pattern, const char *text, int *const *numbers) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(regex, text, 0, &match))
    return FALSE;
  for (int i = 0; numbers[i]; i++) {
    g_autofree char *digits = g_match_info_fetch(match, i + 1);
    *numbers[i] = (int)g_ascii_strtoll(digits, NULL, 10);
  }
  return TRUE;
}

static gboolean read_side(const char *text, int *side) {
  guint64 number = 0;
  gboolean ok = !*text || g_ascii_string_to_unsigned(text, 10, 1, VKF_MAX_SIDE, &number, NULL);
  *side = (int)number;
  return ok;
}

/* A side that is left out keeps the shape of the source. */
static gboolean scale_source(const char *text, VkfSize own, VkfSize *size, GError **error) {
  g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);
  if (g_strv_length(sides) != 2 || !read_side(sides[0], &size->width) ||
      !read_side(sides[1], &size->height) || size->width + size->height == 0) {
    g_autofree char *shown = vkf_excerpt(text);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("--size %s: expected WIDTHxHEIGHT, WIDTHx or xHEIGHT, each from 1 to %d"), shown,
                    VKF_MAX_SIDE);
  }
  double shape = (double)own.width / own.height;
  if (size->width && size->height && fabs(size->width / shape - size->height) > 1 + 0.01 * size->height)
    g_message(_("the picture is %dx%d, so it is stretched; --size %dx keeps its shape"), own.width,
              own.height, size->width);
  size->width = size->width ? size->width : (int)CLAMP(round(size->height * shape), 1, G_MAXINT);
  size->height = size->height ? size->height : (int)CLAMP(round(size->width / shape), 1, G_MAXINT);
  return vkf_size_check(*size, error);
}

gboolean vkf_geometry_parse(VkfCommand *self, GError **error) {
  VkfSize *whole = &self->job.size;
  VkfRect *part = &self->job.region;
  if (self->typed.size && self->job.source &&
      !scale_source(self->typed.size, self->job.source->size, whole, error))
    return FALSE;
  if (self->typed.size && !self->role->kind->needs_source &&
      !vkf_scan("^" SIZE_PATTERN "$", self->typed.size, (int *[]){&whole->width, &whole->height, NULL})) {
    g_autofree char *shown = vkf_excerpt(self->typed.size);
    return vkf_fail(error, VKF_ERROR_INPUT, _("--size %s: expected WIDTHxHEIGHT, each from 1 to %d"), shown,
                    VKF_MAX_SIDE);
  }
  if (self->typed.region && (!vkf_scan("^" REGION_PATTERN "$", self->typed.region,
                                       (int *[]){&part->width, &part->height, &part->x, &part->y, NULL}) ||
                             part->width == 0)) {
    g_autofree char *shown = vkf_excerpt(self->typed.region);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("--region %s: expected WIDTHxHEIGHT+X+Y, such as 640x360+0+360"), shown);
  }
  self->picture.size = part->width ? vkf_rect_size(*part) : *whole;
  if (part->width)
    self->picture.region = g_strdup_printf("%dx%d+%d+%d of %dx%d", part->width, part->height, part->x,
                                           part->y, whole->width, whole->height);
  return self->job.source || vkf_region_check(*whole, *part, error);
}

/* The picture that is to be replaced, or else the last that was opened; or NULL. */
static const VkfLoadedFile *opened_picture(const VkfCommand *self) {
  const GArray *files = self->request.loader.files;
  const VkfLoadedFile *last = NULL;
  for (guint i = 0; i < files->len; i++) {
    const VkfLoadedFile *file = &g_array_index(files, VkfLoadedFile, i);
    last = file->picture.scene_text ? file : last;
    if (last == file && self->picture.path && vkf_output_meets_input(self->picture.path, file->path))
      break;
  }
  return last;
}

/* A picture of a region tells the size of the whole, unless another program has scaled it since. */
static void take_geometry(VkfCommand *self, const VkfPictureFile *picture) {
  VkfSize own = picture->source.size, whole = {0};
  VkfRect part = {0};
  gboolean is_part =
      picture->region &&
      vkf_scan("^" REGION_PATTERN " of " SIZE_PATTERN "$", picture->region,
               (int *[]){&part.width, &part.height, &part.x, &part.y, &whole.width, &whole.height, NULL}) &&
      vkf_same_size(vkf_rect_size(part), own);
  self->job.size = is_part ? whole : own;
  self->job.region = is_part ? part : (VkfRect){0};
}

int vkf_geometry_follow_input(VkfCommand *self) {
  if (self->job.source) {
    self->job.size = self->job.source->size;
    self->picture.resolution = self->input.resolution;
    return vkf_picture_file_depth(&self->input.stored);
  }
  /* A video has a screen's size, whatever that of a poster. */
  const VkfLoadedFile *opened = self->video ? NULL : opened_picture(self);
  if (!opened)
    return 0;
  if (!self->typed.size)
    take_geometry(self, &opened->picture);
  self->picture.resolution = opened->picture.resolution;
  if (self->picture.path && vkf_output_meets_input(self->picture.path, opened->path))
    self->picture.fields = opened->picture.fields;
  return vkf_picture_file_depth(&opened->picture);
}
