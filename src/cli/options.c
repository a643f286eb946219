#include "cli/options.h"

#include "cli/frames.h"
#include "io/output.h"

/* Reads the pattern's groups as numbers. */
static gboolean scan(const char *pattern, const char *text, int *const *numbers) {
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

#define NUMBER "([0-9]{1,9})"

static gboolean parse_geometry(VkfOptions *self, const char *size, const char *region, GError **error) {
  VkfRect *part = &self->region;
  if (size &&
      !scan("^" NUMBER "x" NUMBER "$", size, (int *[]){&self->size.width, &self->size.height, NULL})) {
    g_autofree char *shown = vkf_excerpt(size);
    return vkf_fail(error, VKF_ERROR_INPUT, _("--size %s: expected WIDTHxHEIGHT, each from 1 to %d"), shown,
                    VKF_MAX_SIDE);
  }
  if (region && (!scan("^" NUMBER "x" NUMBER "\\+" NUMBER "\\+" NUMBER "$", region,
                       (int *[]){&part->width, &part->height, &part->x, &part->y, NULL}) ||
                 part->width == 0)) {
    g_autofree char *shown = vkf_excerpt(region);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("--region %s: expected WIDTHxHEIGHT+X+Y, such as 640x360+0+360"), shown);
  }
  self->picture.size = self->counts.size = region ? (VkfSize){part->width, part->height} : self->size;
  if (region)
    self->picture.region = g_strdup_printf("%dx%d+%d+%d of %dx%d", part->width, part->height, part->x,
                                           part->y, self->size.width, self->size.height);
  return vkf_region_check(self->size, self->region, error);
}

/* By the rules of the setting. */
static gboolean clean_zoom(char **zoom, const char *option, GError **error) {
  if (!*zoom)
    return TRUE;
  g_autoptr(VkfScene) scene = vkf_scene_new();
  if (vkf_scene_set(scene, "zoom", *zoom, error) && !scene->zoom)
    vkf_fail(error, VKF_ERROR_INPUT, _("expected a number"));
  g_prefix_error(error, "%s: ", option);
  g_free(*zoom);
  *zoom = g_steal_pointer(&scene->zoom);
  return *zoom != NULL;
}

static gboolean is_pattern(const char *path, GError **error) {
  g_autofree char *first = path ? vkf_frame_path(path, 0, error) : NULL;
  return first || !path;
}

static gboolean parse_movie(VkfOptions *self, const char *frames, const char *range, GError **error) {
  VkfMoviePath *movie = &self->movie;
  if (!frames)
    return (!range && !movie->from_zoom && !movie->to_zoom) ||
           vkf_fail(error, VKF_ERROR_INPUT, _("--from-zoom, --to-zoom and --frame-range need --frames"));
  if (!scan("^" NUMBER "$", frames, (int *[]){&movie->frames, NULL}) || movie->frames < 2 ||
      movie->frames > VKF_MAX_FRAMES) {
    g_autofree char *shown = vkf_excerpt(frames);
    return vkf_fail(error, VKF_ERROR_INPUT, _("--frames %s: expected a whole number from 2 to %d"), shown,
                    VKF_MAX_FRAMES);
  }
  int *first = &self->first_frame, *last = &self->last_frame;
  *last = movie->frames - 1;
  if (range && !((scan("^" NUMBER "-" NUMBER "$", range, (int *[]){first, last, NULL}) ||
                  scan("^(" NUMBER ")$", range, (int *[]){first, last, NULL})) &&
                 *first <= *last && *first < movie->frames)) {
    g_autofree char *shown = vkf_excerpt(range);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("--frame-range %s: expected FIRST-LAST or one frame, from 0 to %d"), shown,
                    movie->frames - 1);
  }
  /* A scheduler's last block of frames may reach past the end. */
  *last = MIN(*last, movie->frames - 1);
  return clean_zoom(&movie->from_zoom, "--from-zoom", error) &&
         clean_zoom(&movie->to_zoom, "--to-zoom", error) && is_pattern(self->picture.path, error) &&
         is_pattern(self->counts.path, error);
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
  return path && self->movie.frames ? vkf_frame_path(path, frame, NULL) : g_strdup(path);
}

static gboolean check_outputs(const VkfOptions *self, int frame, GError **error) {
  g_autofree char *picture = output_path(self, self->picture.path, frame);
  g_autofree char *counts = output_path(self, self->counts.path, frame);
  /* A PNG may be drawn again in its own place, since it then holds the scene again. A frame holds another. */
  gboolean keeps_scene = self->picture.format == VKF_IMAGE_PNG && !self->movie.frames;
  const GArray *inputs = self->request.loader.files;
  for (guint i = 0; i < inputs->len; i++) {
    const VkfLoadedFile *input = &g_array_index(inputs, VkfLoadedFile, i);
    if (!((keeps_scene && input->is_picture) || vkf_output_spares_input(picture, input->path, error)) ||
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
  g_autofree char *frames = NULL;
  g_autofree char *range = NULL;
  int depth = 0;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &self->picture.path,
       N_("Write the picture: .png, .jpg, .ppm or .tif"), "OUT"},
      {"size", 0, 0, G_OPTION_ARG_FILENAME, &size, N_("The image's size (1920x1080)"), "WxH"},
      {"region", 0, 0, G_OPTION_ARG_FILENAME, &region, N_("Render only this part of the image"), "WxH+X+Y"},
      {"depth", 0, 0, G_OPTION_ARG_INT, &depth, N_("Bits a channel: 8, 16, or 32 for float (8; TIFF 32)"),
       "BITS"},
      {"counts", 0, 0, G_OPTION_ARG_FILENAME, &self->counts.path, N_("Write the escape counts for NumPy"),
       "OUT.npy"},
      {"print-scene", 0, 0, G_OPTION_ARG_NONE, &self->print_scene, N_("Print the full scene file"), NULL},
      {"list-entries", 0, 0, G_OPTION_ARG_NONE, &self->list_entries,
       N_("Print the names of the entries in FILE, such as a .ugr"), NULL},
      {"find-minibrot", 0, 0, G_OPTION_ARG_NONE, &self->find_minibrot,
       N_("First zoom to the nearest minibrot"), NULL},
      {"unskew", 0, 0, G_OPTION_ARG_NONE, &self->unskew,
       N_("First set the stretch so that the view's shapes are round"), NULL},
      {"frames", 0, 0, G_OPTION_ARG_FILENAME, &frames,
       N_("Render a zoom movie; OUT then needs a %d, as in frame-%05d.png"), "N"},
      {"from-zoom", 0, 0, G_OPTION_ARG_FILENAME, &self->movie.from_zoom,
       N_("The first frame's zoom (the home view's; with --to-zoom, the scene's)"), "Z"},
      {"to-zoom", 0, 0, G_OPTION_ARG_FILENAME, &self->movie.to_zoom,
       N_("The last frame's zoom (the scene's)"), "Z"},
      {"frame-range", 0, 0, G_OPTION_ARG_FILENAME, &range, N_("Render only these frames, counted from 0"),
       "FIRST[-LAST]"},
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
      entries, &vkf_scene_settings};
  if (!vkf_common_parse(&self->common, &usage, argc, argv, error))
    return FALSE;
  if (self->benchmark)
    return parse_benchmark(self, size, error);
  if (self->list_entries)
    return read_entries(self, error);
  if (!parse_geometry(self, size, region, error) || !parse_movie(self, frames, range, error) ||
      !apply_words(self, error))
    return FALSE;
  vkf_common_describe(&self->common, &self->picture);
  self->picture.is_data = vkf_scene_coloring(self->request.scene)->is_data;
  if (self->picture.path && !vkf_image_spec_choose(&self->picture, depth, ".png, .jpg, .ppm, .tif", error))
    return FALSE;
  for (int frame = self->first_frame; frame <= self->last_frame; frame++)
    if (!check_outputs(self, frame, error))
      return FALSE;
  if (self->picture.path || self->counts.path || self->print_scene || self->verify ||
      vkf_common_is_question(&self->common))
    return TRUE;
  return vkf_fail(error, VKF_ERROR_INPUT, _("nothing to do: give -o OUT.png, or see --help"));
}

void vkf_options_clear(VkfOptions *self) {
  vkf_common_clear(&self->common);
  vkf_request_clear(&self->request);
  vkf_entry_file_clear(&self->listed);
  g_free(self->movie.from_zoom);
  g_free(self->movie.to_zoom);
  g_free((char *)self->picture.path);
  g_free((char *)self->picture.region);
  g_free((char *)self->counts.path);
}
