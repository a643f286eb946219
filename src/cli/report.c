#include "cli/report.h"

#include <stdio.h>

/* GIMP 3 notes its whole version there. */
static char *version_of(const char *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder, name, "gimprc", NULL), *text = NULL;
  g_autoptr(GRegex) version =
      g_regex_new("^\\(config-version \"([0-9.]+)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_file_get_contents(path, &text, NULL, NULL) && g_regex_match(version, text, 0, &match)
             ? g_match_info_fetch(match, 1)
             : g_strdup(name);
}

/* By their settings, since an AppImage, or GIMP for Windows, is in no known place. */
static void add_gimps(GString *versions, const char *config, const char *remark) {
  g_autofree char *path = g_build_filename(config, "GIMP", NULL);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *version = g_ascii_isdigit(*name) ? version_of(path, name) : NULL;
    if (version)
      g_string_append_printf(versions, "%s%s%s", versions->len ? ", " : "", version, remark);
  }
}

static void print_gimps(void) {
  g_autoptr(GString) versions = g_string_new(NULL);
#ifdef G_OS_WIN32
  add_gimps(versions, g_getenv("APPDATA"), "");
#else
  g_autofree char *flatpak = g_build_filename(g_get_home_dir(), ".var/app/org.gimp.GIMP/config", NULL);
  add_gimps(versions, g_get_user_config_dir(), "");
  add_gimps(versions, flatpak, " (Flatpak)");
#endif
  printf("GIMP: %s\n", versions->len ? versions->str : "none that this user has started");
}

void vkf_report_machine(const GArray *devices) {
  g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
  printf("vkfractal %s\nSystem: %s, %u processors\n", VKF_VERSION, system ? system : "unknown",
         g_get_num_processors());
  print_gimps();
  for (guint i = 0; i < devices->len; i++) {
    const VkfDeviceInfo *device = &g_array_index(devices, VkfDeviceInfo, i);
    printf("Device %u: %s (%s, %s, %.1f GB)\nDriver %u: %s\n", i, device->name, device->kind,
           device->fp64 ? "fp64" : "no fp64", (double)device->memory_size / (1 << 30), i, device->driver);
  }
}
