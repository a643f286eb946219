/* The files of a movie. */
#pragma once

#include "io/image-writer.h"

/* `pattern` with its one %d, or %05d and the like, replaced by the number; %% is a percent sign. */
char *vkf_frame_path(const char *pattern, int frame, GError **error);

/* Whether the file is there and not cut short. A PNG must also have this size, region and scene. */
gboolean vkf_frame_is_finished(const VkfImageSpec *spec, const char *scene_text);
