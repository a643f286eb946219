/* A video file, which the program ffmpeg encodes from frames that are piped to it. It replaces its target
 * only when complete. */
#pragma once

#include "movie/reel.h"

#define VKF_VIDEO_EXTENSIONS ".mp4, .webm, .gif"
#define VKF_MIN_FPS 0.1
#define VKF_MAX_FPS 240

typedef struct VkfVideo VkfVideo;

typedef struct {
  const char *path;
  VkfSize size;
  double fps;           /* 0: the format's usual */
  int quality;          /* from 1 to 100, as of a JPEG; 0: the usual */
  GCancellable *cancel; /* borrowed for the video's life; it stops ffmpeg at once */
} VkfVideoSpec;

/* What the installed ffmpeg can write. */
typedef struct {
  GStrv extensions;
  char *lacks; /* lines that say why there are no more; may be empty */
} VkfVideoSupport;

VkfVideoSupport vkf_video_support(void);
void vkf_video_support_clear(VkfVideoSupport *self);

/* By its extension. */
gboolean vkf_path_is_video(const char *path);

/* Fails at once for a size or a rate that the format cannot have, a bad path, or a missing ffmpeg or encoder.
 */
VkfVideo *vkf_video_new(const VkfVideoSpec *spec, GError **error);

/* Frames are shown over black. */
VkfFrameSink vkf_video_sink(VkfVideo *self);

gboolean vkf_video_finish(VkfVideo *self, GError **error);

/* Stops ffmpeg, and removes the temporary file of an unfinished video. */
void vkf_video_free(VkfVideo *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfVideo, vkf_video_free)
