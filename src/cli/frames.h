/* The files of a movie. */
#pragma once

#include "io/image-writer.h"

/* `pattern` with its one %d, or %05d and the like, replaced by the number; %% is a percent sign. On standard
 * output the frames follow each other. */
char *vkf_frame_path(const char *pattern, int frame, GError **error);

/* The note is a digest of `making`, which is all that decides its pixels, and of how they are
 * stored. */
void vkf_frame_add_note(VkfImageSpec *spec, const char *making);

/* Whether the file is there, has the spec's note, and is not cut short. */
gboolean vkf_frame_is_finished(const VkfImageSpec *spec);
