#include "base/clock.h"
#include "cli/common.h"
#include "cli/terminal.h"
#include "io/image-writer.h"
#include "io/picture-reader.h"
#include "kind/load.h"
#include "lowpoly/lowpoly.h"
#include "lowpoly/mesh-writer.h"
#include "lowpoly/request.h"

#include <math.h>

typedef struct {
  VkfCommonOptions common;
  VkfLowpolyRequest request;
  char *points_path, *picture_path, *triangles_path, *size;
  int depth;

  VkfPicture input;
  VkfImageSpec spec;
  VkfImageWriter *picture;
  VkfOutput *svg, *triangles;
} Run;

static void run_clear(Run *self) {
  vkf_output_free(self->triangles);
  vkf_output_free(self->svg);
  vkf_image_writer_free(self->picture);
  vkf_picture_clear(&self->input);
  g_free(self->size);
  g_free(self->points_path);
  g_free(self->picture_path);
  g_free(self->triangles_path);
  vkf_lowpoly_request_clear(&self->request);
  vkf_common_clear(&self->common);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static gboolean parse(Run *self, int argc, char **argv, GError **error) {
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &self->picture_path,
       N_("Write the picture: .png, .jpg, .svg, .ppm or .tif"), "OUT"},
      {"triangles", 0, 0, G_OPTION_ARG_FILENAME, &self->triangles_path,
       N_("Write the triangles as text: x0 y0 x1 y1 x2 y2"), "OUT.txt"},
      {"points", 0, 0, G_OPTION_ARG_FILENAME, &self->points_path, N_("Read the points: one 'x y' a line"),
       "POINTS.txt"},
      {"size", 0, 0, G_OPTION_ARG_FILENAME, &self->size,
       N_("Draw the triangles at this size; Wx or xH keeps the shape (as IN)"), "WxH"},
      {"depth", 0, 0, G_OPTION_ARG_INT, &self->depth, N_("Bits a channel: 8, 16, or 32 for float (as IN)"),
       "BITS"},
      G_OPTION_ENTRY_NULL,
  };
  VkfUsage usage = {"[IN] [key=value...]",
                    _("Turns a picture into triangles, or triangulates points. For example:\n"
                      "  vkfractal-lowpoly photo.jpg points=3000 -o facets.svg\n"
                      "  vkfractal-lowpoly --points points.txt --triangles triangles.txt"),
                    _("Settings, with their defaults. Later ones win."), entries, &vkf_style_settings};
  VkfWordSink sink = vkf_lowpoly_request_sink(&self->request);
  return vkf_common_parse(&self->common, &usage, argc, argv, error) &&
         vkf_common_apply(&self->common, sink, error);
}

static gboolean open_inputs(Run *self, GError **error) {
  const char *path = vkf_common_file(&self->common);
  VkfStyle *style = self->request.style;
  /* Not through the setting, which must be UTF-8 and knows the word none. */
  if (self->points_path) {
    g_free(style->points_file);
    style->points_file = g_strdup(self->points_path);
  }
  if (self->points_path && g_ascii_string_to_unsigned(self->points_path, 10, 0, G_MAXUINT64, NULL, NULL) &&
      !g_file_test(self->points_path, G_FILE_TEST_EXISTS))
    return vkf_fail(error, VKF_ERROR_INPUT, _("--points takes a file; for a count, write points=%s"),
                    self->points_path);
  if (!self->picture_path && !self->triangles_path)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("nothing to do: give -o OUT.png or --triangles OUT.txt, or see --help"));
  if (!path && (self->picture_path || !style->points_file))
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("give a picture as the first word; only --points with --triangles needs none"));
  if (path && !vkf_picture_init(&self->input, path, error))
    return FALSE;
  if (path && !vkf_lowpoly_check_size(self->input.source.size, error))
    return vkf_blame_file(error, path);
  if ((style->mask || style->strokes) && !vkf_style_takes_emphasis(style))
    g_message("%s", _("a mask and strokes do not move uniform points, or those of a file"));
  return vkf_lowpoly_request_load(&self->request, error);
}

static gboolean read_side(const char *text, int *side) {
  guint64 number = 0;
  gboolean ok = !*text || g_ascii_string_to_unsigned(text, 10, 1, VKF_MAX_SIDE, &number, NULL);
  *side = (int)number;
  return ok;
}

static gboolean choose_size(const char *text, VkfSize own, VkfSize *size, GError **error) {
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

static gboolean open_picture(Run *self, GError **error) {
  const VkfPicture *input = &self->input;
  self->spec =
      (VkfImageSpec){self->picture_path, .size = input->source.size, .resolution = input->resolution};
  vkf_common_describe(&self->common, &self->spec);
  if (self->size && !choose_size(self->size, input->source.size, &self->spec.size, error))
    return FALSE;
  g_autofree char *name = g_ascii_strdown(self->picture_path, -1);
  if (g_str_has_suffix(name, ".svg")) {
    self->svg = vkf_output_new(self->picture_path, error);
    return self->svg != NULL;
  }
  self->spec.profile = g_str_has_suffix(name, ".ppm") ? NULL : input->conversion.profile;
  if (vkf_image_spec_choose(&self->spec, self->depth, vkf_picture_file_depth(&input->stored),
                            ".png, .jpg, .svg, .ppm, .tif", error))
    self->picture = vkf_image_writer_new(&self->spec, error);
  return self->picture != NULL;
}

static gboolean open_outputs(Run *self, GError **error) {
  const char *inputs[] = {vkf_common_file(&self->common), self->request.style->points_file,
                          self->request.style->mask};
  for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
    if (!vkf_output_spares_input(self->picture_path, inputs[i], error) ||
        !vkf_output_spares_input(self->triangles_path, inputs[i], error))
      return FALSE;
  if (!vkf_outputs_differ(self->picture_path, self->triangles_path, error) ||
      (self->picture_path && !open_picture(self, error)))
    return FALSE;
  self->triangles = self->triangles_path ? vkf_output_new(self->triangles_path, error) : NULL;
  return self->triangles || !self->triangles_path;
}

/* The triangles have the picture's colors, and the outlines sRGB's. */
static void match_colors(const Run *self, const VkfLowpoly *made) {
  VkfStyle *style = self->request.style;
  if (self->spec.profile)
    style->outline_color = vkf_conversion_from_srgb(&self->input.conversion, style->outline_color);
  else if (self->picture_path)
    vkf_facets_to_srgb(made->facets, &self->input.source);
}

static gboolean write_outputs(const Run *self, const VkfLowpoly *made, const VkfWatch *watch,
                              GError **error) {
  const VkfStyle *style = self->request.style;
  VkfPaintJob job = {made->facets,         style,        self->spec.size, self->spec.pixels,
                     vkf_image_writer_add, self->picture};
  return (!self->triangles || vkf_write_triangles(self->triangles, made->mesh, watch, error)) &&
         (!self->svg ||
          (vkf_write_svg(self->svg, made->facets, style, self->spec.size, self->common.dpi, watch, error) &&
           vkf_output_finish(self->svg, error))) &&
         (!self->picture ||
          (vkf_image_writer_begin(self->picture, NULL, error) && vkf_facets_paint(&job, watch, error) &&
           vkf_image_writer_finish(self->picture, error))) &&
         (!self->triangles || vkf_output_finish(self->triangles, error));
}

static gboolean convert(Run *self, VkfTerminal *terminal, GError **error) {
  double start = vkf_now(), clock = start;
  if (!open_inputs(self, error) || !open_outputs(self, error))
    return FALSE;
  double input_seconds = vkf_lap(&clock);
  g_autoptr(GPtrArray) gpus =
      vkf_gpus_open(&(VkfDeviceChoice){self->common.device, self->common.no_fp64}, error);
  if (!gpus)
    return FALSE;
  double setup_seconds = vkf_lap(&clock);
  VkfLowpolyJob job = {self->request.style, self->request.files,
                       vkf_common_file(&self->common) ? &self->input.source : NULL, gpus};
  g_auto(VkfLowpoly) made;
  if (!vkf_lowpoly_init(&made, &job, &terminal->watch, error))
    return FALSE;
  clock = vkf_now();
  match_colors(self, &made);
  if (!write_outputs(self, &made, &terminal->watch, error))
    return FALSE;
  if (!self->common.stats)
    return TRUE;

  /* Not translated: scripts read it. */
  VkfGpuUsage usage = vkf_gpu_usage(made.stats.gpu);
  vkf_terminal_clear_line(terminal);
  g_printerr("device: %s\npoints: %u\ntriangles: %u\ndevice memory: %.1f MB\n",
             vkf_gpu_info(made.stats.gpu)->name, made.mesh->vertex_count, made.mesh->triangle_count,
             (double)usage.peak_bytes / (1 << 20));
  g_printerr("input: %.3f s\nset-up: %.3f s\nplacement: %.3f s\nsort: %.3f s\nmerge: %.3f s\n", input_seconds,
             setup_seconds + usage.compile_seconds, made.point_seconds, made.stats.sort, made.stats.merge);
  g_printerr("read-back: %.3f s\ncolors: %.3f s\noutput: %.3f s\ntotal: %.3f s\n", made.stats.readback,
             made.color_seconds, vkf_now() - clock, vkf_now() - start);
  return TRUE;
}

int main(int argc, char **argv) {
  VkfTerminal terminal;
  vkf_terminal_init(&terminal);
  g_auto(Run) run = {.request = vkf_lowpoly_request_new()};
  g_autoptr(GError) error = NULL;
  if (parse(&run, argc, argv, &error)) {
    if (vkf_common_is_question(&run.common))
      vkf_common_answer(&run.common, &error);
    else
      convert(&run, &terminal, &error);
  }
  return vkf_terminal_finish(&terminal, error);
}
