#include "io/video.h"

#include "base/memory.h"
#include "io/output.h"

/* ffmpeg's own conversion would take the matrix of standard television, and say nothing of it. */
#define AS_HD_VIDEO                                                                                          \
  "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp,format=yuv420p "         \
  "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "

typedef struct {
  const char *extension;
  const char *arguments;
  int side_step, longest_side;
  double usual_fps, most_fps;
} Format;

static const Format formats[] = {
    {".mp4", AS_HD_VIDEO "-c:v libx264 -crf 16 -movflags +faststart -f mp4", 2, 16384, 30, VKF_MAX_FPS},
    {".webm", AS_HD_VIDEO "-c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 3 -row-mt 1 -f webm", 2, 16384, 30,
     VKF_MAX_FPS},
    /* With one palette for all frames, ffmpeg would hold them all. Viewers slow down a GIF of over 50 a
       second. */
    {".gif",
     "-vf "
     "split[a][b];[a]palettegen=stats_mode=single:reserve_transparent=0[p];[b][p]paletteuse=new=1:dither="
     "bayer:bayer_scale=4 "
     "-f gif",
     1, 16384, 25, 50},
};

struct VkfVideo {
  VkfOutput *output;
  GSubprocess *ffmpeg;
};

static const Format *format_of(const char *path) {
  const char *extension = strrchr(path, '.');
  for (size_t i = 0; extension && i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
      return &formats[i];
  return NULL;
}

gboolean vkf_path_is_video(const char *path) {
  return format_of(path) != NULL;
}

static gboolean check_spec(const VkfVideoSpec *spec, const Format *format, GError **error) {
  VkfSize size = spec->size;
  if (!format)
    return vkf_fail(error, VKF_ERROR_INPUT, _("the name of a video must end in one of %s"),
                    VKF_VIDEO_EXTENSIONS);
  if (size.width % format->side_step || size.height % format->side_step)
    return vkf_fail(error, VKF_ERROR_INPUT, _("a %s video needs an even width and height, not %dx%d"),
                    format->extension, size.width, size.height);
  if (MAX(size.width, size.height) > format->longest_side)
    return vkf_fail(error, VKF_ERROR_INPUT, _("a %s video may have at most %d pixels a side"),
                    format->extension, format->longest_side);
  return spec->fps <= format->most_fps ||
         vkf_fail(error, VKF_ERROR_INPUT, _("a %s video may have at most %.0f frames a second"),
                  format->extension, format->most_fps);
}

static gboolean start_ffmpeg(VkfVideo *self, const VkfVideoSpec *spec, const Format *format, GError **error) {
  g_autofree char *fps = vkf_double_format(spec->fps > 0 ? spec->fps : format->usual_fps);
  g_autofree char *words = g_strdup_printf(
      "ffmpeg -v error -y -f rawvideo -pixel_format rgb24 -video_size %dx%d -framerate %s -i pipe:0 %s OUT",
      spec->size.width, spec->size.height, fps, format->arguments);
  g_auto(GStrv) arguments = g_strsplit(words, " ", -1);
  char **last = &arguments[g_strv_length(arguments) - 1];
  g_free(*last);
  /* Or ffmpeg would take some names for options or protocols. */
  *last = g_strconcat("file:", self->output->temporary, NULL);
  g_autoptr(GError) failure = NULL;
  self->ffmpeg = g_subprocess_newv((const char *const *)arguments,
                                   G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE |
                                       G_SUBPROCESS_FLAGS_STDERR_PIPE,
                                   &failure);
  return self->ffmpeg || vkf_fail(error, VKF_ERROR_FAILED,
                                  _("a video needs the program ffmpeg; install it. %s"), failure->message);
}

VkfVideo *vkf_video_new(const VkfVideoSpec *spec, GError **error) {
  const Format *format = format_of(spec->path);
  if (!check_spec(spec, format, error))
    return NULL;
  g_autoptr(VkfVideo) self = g_new0(VkfVideo, 1);
  self->output = vkf_output_new(spec->path, error);
  return self->output && start_ffmpeg(self, spec, format, error) ? g_steal_pointer(&self) : NULL;
}

/* Ends the frames. ffmpeg 5 exits as if all were well after some failures, so anything that it says is one.
 */
static gboolean wait_for_ffmpeg(VkfVideo *self, gboolean took_all, GCancellable *cancel, GError **error) {
  g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
  g_autoptr(GBytes) said = NULL;
  if (!g_subprocess_communicate(self->ffmpeg, nothing, cancel, NULL, &said, error))
    return FALSE;
  size_t length = 0;
  const char *text = g_bytes_get_data(said, &length);
  if (took_all && length == 0 && g_subprocess_get_successful(self->ffmpeg))
    return TRUE;
  g_autofree char *reason =
      length ? g_utf8_make_valid(text, (gssize)MIN(length, 400)) : g_strdup(_("it was stopped"));
  g_autofree char *name = g_filename_display_name(self->output->path);
  return vkf_fail(error, VKF_ERROR_FAILED, _("ffmpeg could not write %s: %s"), name, g_strstrip(reason));
}

static gboolean add_strip(const VkfStrip *strip, void *data, GError **error) {
  VkfVideo *self = data;
  size_t count = (size_t)strip->rect.width * (size_t)strip->rect.height;
  g_autofree guint8 *colors = VKF_ALLOCATE(guint8, 3 * count, _("the picture"), error);
  if (!colors)
    return FALSE;
  vkf_pixels_over_black(colors, strip->pixels, count);
  return g_output_stream_write_all(g_subprocess_get_stdin_pipe(self->ffmpeg), colors, 3 * count, NULL, NULL,
                                   NULL) ||
         wait_for_ffmpeg(self, FALSE, NULL, error);
}

static gboolean begin_frame(VkfMovieFrame *frame, void *data, G_GNUC_UNUSED GError **error) {
  frame->job.pixels = VKF_PIXELS_RGBA8;
  frame->job.sink = add_strip;
  frame->job.sink_data = data;
  return TRUE;
}

VkfFrameSink vkf_video_sink(VkfVideo *self) {
  return (VkfFrameSink){begin_frame, .data = self};
}

gboolean vkf_video_finish(VkfVideo *self, const VkfWatch *watch, GError **error) {
  return wait_for_ffmpeg(self, TRUE, vkf_watch_quiet(watch).cancel, error) &&
         vkf_output_finish(self->output, error);
}

void vkf_video_free(VkfVideo *self) {
  if (!self)
    return;
  /* First, or it might create the file anew. */
  if (self->ffmpeg) {
    g_subprocess_force_exit(self->ffmpeg);
    g_subprocess_wait(self->ffmpeg, NULL, NULL);
    g_object_unref(self->ffmpeg);
  }
  vkf_output_free(self->output);
  g_free(self);
}
