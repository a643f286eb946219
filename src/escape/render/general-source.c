#include "escape/render/general-source.h"

#include "formula/glsl.h"
#include "shader-sources.h"

#include <gio/gio.h>

/* With its includes in their places, and `formula` in that of "formula". */
// NOLINTNEXTLINE(misc-no-recursion): as deep as our own includes.
static void append_file(GString *text, const char *name, const char *formula) {
  static const char directive[] = "\n#include \"";
  g_autofree char *path = g_strconcat("/org/vkfractal/shaders/", name, NULL);
  g_autoptr(GBytes) bytes = g_resource_lookup_data(vkf_shader_sources_get_resource(), path, 0, NULL);
  const char *rest = bytes ? g_bytes_get_data(bytes, NULL) : formula;
  for (const char *found = NULL; (found = strstr(rest, directive));) {
    g_string_append_len(text, rest, found + 1 - rest);
    const char *start = found + strlen(directive), *end = start + strcspn(start, "\"");
    g_autofree char *included = g_strndup(start, (size_t)(end - start));
    append_file(text, included, formula);
    rest = end + 1;
  }
  g_string_append(text, rest);
}

char *vkf_general_source(const VkfProgram *program, VkfNumbers numbers, gboolean finds_cycles) {
  gboolean deep = numbers == VKF_NUMBERS_PERTURBED;
  g_autofree char *definitions = vkf_glsl_definitions(program);
  g_autofree char *functions = vkf_glsl_functions(program, deep);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "#version 450\n%s%s%s", numbers == VKF_NUMBERS_FP64 ? "#define FP64\n" : "",
                  finds_cycles ? "#define FINDS_CYCLES\n" : "", definitions);
  append_file(text, deep ? "escape/general/deep.comp" : "escape/general/direct.comp", functions);
  return g_string_free(text, FALSE);
}
