/* The one way in for files: scenes, pictures that hold one, other programs' locations, and palettes.
 * Every failure is VKF_ERROR_INPUT, and names the file. */
#pragma once

#include "escape/scene/stops.h"
#include "io/picture-file.h"

#include <stdio.h>

#define VKF_BYTE_ORDER_MARK "\ufeff"
#define VKF_MAX_FILE_BYTES (4 << 20)

typedef struct {
  char *path;
  VkfPictureFile picture; /* if it is one that holds its scene; its pixels can no longer be read */
} VkfLoadedFile;

typedef struct {
  VkfGradientFinder finder; /* the host's gradients; may be NULL */
  GPtrArray *warnings;      /* gets a string for each feature that is left out; may be NULL */
  GArray *files;     /* gets a VkfLoadedFile for each file that is read, and owns its parts; may be NULL */
  const char *entry; /* to take from a file that has entries; NULL for the first */
} VkfLoader;

/* A palette gives `base` with new colors; any other file, a scene of its own. `base` may be NULL. */
VkfScene *vkf_scene_load(const char *path, const VkfScene *base, const VkfLoader *loader, GError **error);

/* The same for a file's contents. `path` tells the format, and where the files lie that it names. */
VkfScene *vkf_scene_load_text(const char *path, const char *text, const VkfScene *base,
                              const VkfLoader *loader, GError **error);

/* By the file's name alone. */
gboolean vkf_file_is_palette(const char *path);
gboolean vkf_file_has_entries(const char *path);

/* Also true of a name without an extension, as Fractal Explorer's presets have. */
gboolean vkf_file_may_open(const char *path);

/* Whether this is the text of a file that tells its own format, rather than key=value words. */
gboolean vkf_text_is_file(const char *text);

/* A file's entries, read once so that any number of them can be tried. */
typedef struct {
  char *path;
  GPtrArray *entries;  /* of VkfEntry */
  GPtrArray *formulas; /* likewise: those in Fractint's language, which its entries may name */
} VkfEntryFile;

/* Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_entry_file_init(VkfEntryFile *self, const char *path, GError **error);
void vkf_entry_file_clear(VkfEntryFile *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfEntryFile, vkf_entry_file_clear)

/* NULL past the last. */
const char *vkf_entry_file_name(const VkfEntryFile *self, guint index);

/* As vkf_scene_load, but that a failure names only the entry. */
VkfScene *vkf_entry_file_load(const VkfEntryFile *self, const VkfScene *base, const VkfLoader *loader,
                              GError **error);

/* A failure is VKF_ERROR_INPUT, and does not name the file. */
FILE *vkf_input_open(const char *path, GError **error);

/* Puts the file's name before the message, and returns FALSE. */
gboolean vkf_blame_file(GError **error, const char *path);
