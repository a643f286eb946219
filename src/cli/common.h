/* The options that every command has, and its words. */
#pragma once

#include "base/settings.h"
#include "base/words.h"
#include "gpu/gpu.h"
#include "io/image-writer.h"

typedef struct {
  char *device; /* NULL: the default */
  char **words;
  double dpi;  /* 0: not given */
  int quality; /* likewise */
  gboolean list_devices, no_fp64, stats, version;
} VkfCommonOptions;

#define VKF_OPTION(name, type, data, help, argument)                                                         \
  {                                                                                                          \
    .long_name = (name), .arg = G_OPTION_ARG_##type, .arg_data = (data), .description = (help),              \
    .arg_description = (argument)                                                                            \
  }

typedef struct {
  const char *words, *summary, *about_settings; /* translated */
  const GOptionEntry *entries;                  /* the program's own */
  const VkfSettingTable *settings;
} VkfUsage;

/* Clear `self` afterward, whether or not this succeeds. --help prints and exits. */
gboolean vkf_common_parse(VkfCommonOptions *self, const VkfUsage *usage, int argc, char **argv,
                          GError **error);
void vkf_common_clear(VkfCommonOptions *self);

/* Reads the pattern's groups, each a VKF_NUMBER. */
#define VKF_NUMBER "([0-9]{1,9})"
gboolean vkf_scan(const char *pattern, const char *text, int *const *numbers);

/* Rather than settings. */
gboolean vkf_word_is_file(const char *word);

/* The first word, unless it looks like a setting; or NULL. */
const char *vkf_common_file(const VkfCommonOptions *self);

gboolean vkf_common_has_key(const VkfCommonOptions *self, const char *key);

/* Applies the other words, and settles `device`. */
gboolean vkf_common_apply(VkfCommonOptions *self, VkfWordSink sink, GError **error);

/* Puts --dpi and --quality, where given, into `spec`. */
void vkf_common_describe(const VkfCommonOptions *self, VkfImageSpec *spec);

/* Whether --version or --list-devices was given, which is then all that the program does. */
gboolean vkf_common_is_question(const VkfCommonOptions *self);
gboolean vkf_common_answer(const VkfCommonOptions *self, GError **error);
