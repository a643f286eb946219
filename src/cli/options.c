#include "cli/options.h"

#include "base/system.h"
#include "cli/frames.h"
#include "io/output.h"
#include "movie/video.h"

#define SIZE_PATTERN VKF_NUMBER "x" VKF_NUMBER
#define REGION_PATTERN SIZE_PATTERN "\\+" VKF_NUMBER "\\+" VKF_NUMBER

static gboolean parse_geometry(VkfOptions *self, const char *size, const char *region, GError **error) {
  VkfRect *part = &self->region;
  if (size && !vkf_scan("^" SIZE_PATTERN "$", size, (int *[]){&self->size.width, &self->size.height, NULL})) {
    g_autofree char *shown = vkf_excerpt(size);
    return vkf_fail(error, VKF_ERROR_INPUT, _("--size %s: expected WIDTHxHEIGHT, each from 1 to %d"), shown,
                    VKF_MAX_SIDE);
  }
  if (region && (!vkf_scan("^" REGION_PATTERN "$", region,
                           (int *[]){&part->width, &part->height, &part->x, &part->y, NULL}) ||
                 part->width == 0)) {
    g_autofree char *shown = vkf_excerpt(region);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("--region %s: expected WIDTHxHEIGHT+X+Y, such as 640x360+0+360"), shown);
  }
  self->picture.size = self->counts.size = part->width ? vkf_rect_size(*part) : self->size;
  if (part->width)
    self->picture.region = g_strdup_printf("%dx%d+%d+%d of %dx%d", part->width, part->height, part->x,
                                           part->y, self->size.width, self->size.height);
  return vkf_region_check(self->size, self->region, error);
}

/* The picture that is to be replaced, or else the last that was opened; or NULL. */
static const VkfLoadedFile *opened_picture(const VkfOptions *self) {
  const GArray *files = self->request.loader.files;
  const VkfLoadedFile *last = NULL;
  for (guint i = 0; i < files->len; i++) {
    const VkfLoadedFile *file = &g_array_index(files, VkfLoadedFile, i);
    last = file->picture.scene_text ? file : last;
    if (last == file && self->picture.path && vkf_is_same_file(self->picture.path, file->path))
      break;
  }
  return last;
}

/* A picture of a region tells the size of the whole, unless another program has scaled it since. */
static void take_geometry(VkfOptions *self, const VkfPictureFile *picture) {
  VkfSize own = picture->source.size, whole = {0};
  VkfRect part = {0};
  gboolean is_part =
      picture->region &&
      vkf_scan("^" REGION_PATTERN " of " SIZE_PATTERN "$", picture->region,
               (int *[]){&part.width, &part.height, &part.x, &part.y, &whole.width, &whole.height, NULL}) &&
      part.width == own.width && part.height == own.height;
  self->size = is_part ? whole : own;
  self->region = is_part ? part : (VkfRect){0};
}

/* Returns its depth, or 0. A video has a screen's size, whatever that of a poster. */
static int follow_opened_picture(VkfOptions *self, gboolean has_size) {
  const VkfLoadedFile *opened = self->video ? NULL : opened_picture(self);
  if (!opened)
    return 0;
  if (!has_size)
    take_geometry(self, &opened->picture);
  self->picture.resolution = opened->picture.resolution;
  if (self->picture.path && vkf_is_same_file(self->picture.path, opened->path))
    self->picture.fields = opened->picture.fields;
  return vkf_picture_file_depth(&opened->picture);
}

static gboolean is_pattern(const char *path, GError **error) {
  g_autofree char *first = path ? vkf_frame_path(path, 0, error) : NULL;
  return first || !path;
}

static gboolean parse_movie(VkfOptions *self, GError **error) {
  VkfMovieOptions *movie = &self->movie;
  if (self->picture.path && vkf_path_is_video(self->picture.path))
    self->video = (char *)g_steal_pointer(&self->picture.path);
  if (!vkf_movie_options_check(movie, self->video != NULL, error))
    return FALSE;
  if (movie->motion.is_fast && self->verify)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("--verify checks stills, not the frames of --fast; give --exact"));
  if (movie->to && self->print_scene)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("--print-scene prints one scene, and a movie with --to has two"));
  return !movie->motion.frames ||
         (is_pattern(self->picture.path, error) && is_pattern(self->counts.path, error));
}

static gboolean apply_words(VkfOptions *self, GError **error) {
  VkfWordSink sink = vkf_request_sink(&self->request);
  const char *file = vkf_common_file(&self->common);
  return (!file || sink.set("load", file, sink.data, error)) &&
         vkf_common_apply(&self->common, sink, error) && vkf_request_finish(&self->request, error);
}

static gboolean read_entries(VkfOptions *self, GError **error) {
  const char *file = vkf_common_file(&self->common);
  return file ? vkf_entry_file_init(&self->listed, file, error)
              : vkf_fail(error, VKF_ERROR_INPUT, _("--list-entries needs a FILE"));
}

static gboolean parse_benchmark(VkfOptions *self, const char *size, GError **error) {
  if ((self->common.words && *self->common.words) || self->picture.path || self->counts.path)
    return vkf_fail(error, VKF_ERROR_INPUT, _("--benchmark draws its own pictures, and writes none"));
  self->size = (VkfSize){0};
  return !size || parse_geometry(self, size, NULL, error);
}

static char *output_path(const VkfOptions *self, const char *path, int frame) {
  return path && self->movie.motion.frames ? vkf_frame_path(path, frame, NULL) : g_strdup(path);
}

static gboolean check_outputs(const VkfOptions *self, int frame, GError **error) {
  g_autofree char *picture =
      self->video ? g_strdup(self->video) : output_path(self, self->picture.path, frame);
  g_autofree char *counts = output_path(self, self->counts.path, frame);
  const GArray *inputs = self->request.loader.files;
  for (guint i = 0; i < inputs->len; i++) {
    const VkfLoadedFile *input = &g_array_index(inputs, VkfLoadedFile, i);
    /* A picture may be drawn again in its own place, since it then holds the scene again. A frame holds
     * another. */
    gboolean keeps_scene = input->picture.scene_text && !self->movie.motion.frames &&
                           self->picture.format == (input->picture.is_tiff ? VKF_IMAGE_TIFF : VKF_IMAGE_PNG);
    if (keeps_scene && input->picture.has_layers && picture && vkf_is_same_file(picture, input->path)) {
      vkf_fail(error, VKF_ERROR_INPUT, _("its layers or pages would be lost; write to another file"));
      return vkf_blame_file(error, picture);
    }
    if (!(keeps_scene || vkf_output_spares_input(picture, input->path, error)) ||
        !vkf_output_spares_input(counts, input->path, error))
      return FALSE;
  }
  return vkf_outputs_differ(picture, counts, error);
}

gboolean vkf_options_parse(VkfOptions *self, int argc, char **argv, GError **error) {
  *self = (VkfOptions){.request = vkf_request_new(NULL),
                       .size = {1920, 1080},
                       .counts = {.format = VKF_IMAGE_COUNTS, .pixels = VKF_PIXELS_COUNTS}};
  g_autofree char *size = NULL;
  g_autofree char *region = NULL;
  g_autofree GOptionEntry *movie_entries = vkf_movie_options_entries(&self->movie);
  int depth = 0;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &self->picture.path,
       N_("Write the picture: .png, .jpg, .ppm or .tif; or the video: .mp4, .webm or .gif"), "OUT"},
      {"size", 0, 0, G_OPTION_ARG_FILENAME, &size,
       N_("The image's size (as a picture in FILE, or 1920x1080)"), "WxH"},
      {"region", 0, 0, G_OPTION_ARG_FILENAME, &region, N_("Render only this part of the image"), "WxH+X+Y"},
      {"depth", 0, 0, G_OPTION_ARG_INT, &depth,
       N_("Bits a channel: 8, 16, or 32 for float (as a picture in FILE, or 8; TIFF 32)"), "BITS"},
      {"counts", 0, 0, G_OPTION_ARG_FILENAME, &self->counts.path, N_("Write the escape counts for NumPy"),
       "OUT.npy"},
      {"print-scene", 0, 0, G_OPTION_ARG_NONE, &self->print_scene, N_("Print the full scene file"), NULL},
      {"list-entries", 0, 0, G_OPTION_ARG_NONE, &self->list_entries,
       N_("Print the names of the entries in FILE, a .par, .frm or .ugr"), NULL},
      {"find-minibrot", 0, 0, G_OPTION_ARG_NONE, &self->find_minibrot,
       N_("First zoom to the nearest minibrot"), NULL},
      {"unskew", 0, 0, G_OPTION_ARG_NONE, &self->unskew,
       N_("First set the stretch so that the view's shapes are round"), NULL},
      {"verify", 0, 0, G_OPTION_ARG_NONE, &self->verify, N_("Check sampled pixels against exact iteration"),
       NULL},
      {"benchmark", 0, 0, G_OPTION_ARG_NONE, &self->benchmark,
       N_("Check and time each device, in about a minute; or at one --size, or one --device"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  VkfUsage usage = {
      "[FILE] [key=value...]",
      _("Renders a fractal. For example:\n"
        "  vkfractal re=-0.7453 im=0.1127 zoom=300 -o valley.png"),
      _("Settings, with their defaults. Later ones win; load=FILE reads a scene file, "
        "entry=NAME picks one of a file's entries, and blend=oklab or srgb sets how gradients blend."),
      entries,
      &vkf_scene_settings,
      movie_entries};
  if (!vkf_common_parse(&self->common, &usage, argc, argv, error))
    return FALSE;
  if (self->benchmark)
    return parse_benchmark(self, size, error);
  if (self->list_entries)
    return read_entries(self, error);
  if (!parse_movie(self, error) || !apply_words(self, error))
    return FALSE;
  int opened_depth = follow_opened_picture(self, size != NULL);
  if (!parse_geometry(self, size, region, error) ||
      !vkf_movie_options_load(&self->movie, &self->request, error))
    return FALSE;
  vkf_common_describe(&self->common, &self->picture);
  self->picture.is_data = vkf_scene_coloring(self->request.scene)->is_data;
  if (self->picture.path &&
      !vkf_image_spec_choose(&self->picture, depth, opened_depth, ".png, .jpg, .ppm, .tif", error))
    return FALSE;
  if (self->video && depth && depth != 8)
    return vkf_fail(error, VKF_ERROR_INPUT, _("--depth %d: a video has 8 bits a channel"), depth);
  for (int frame = self->movie.first_frame; frame <= self->movie.last_frame; frame++)
    if (!check_outputs(self, frame, error))
      return FALSE;
  if (self->picture.path || self->video || self->counts.path || self->print_scene || self->verify ||
      vkf_common_is_question(&self->common))
    return TRUE;
  return vkf_fail(error, VKF_ERROR_INPUT, _("nothing to do: give -o OUT.png, or see --help"));
}

void vkf_options_clear(VkfOptions *self) {
  vkf_common_clear(&self->common);
  vkf_request_clear(&self->request);
  vkf_entry_file_clear(&self->listed);
  vkf_movie_options_clear(&self->movie);
  g_free(self->video);
  g_free((char *)self->picture.path);
  g_free((char *)self->picture.region);
  g_free((char *)self->counts.path);
}
