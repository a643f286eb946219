#include "gpu/spirv.h"

#include <glib/gstdio.h>
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

/* A file is named by this many digits of its key, which bounds the cache at 256 files. */
enum { NAME_DIGITS = 2, SEAL_BYTES = 64 };

static void *start_glslang(G_GNUC_UNUSED void *data) {
  glslang_initialize_process();
  return NULL;
}

GBytes *vkf_spirv_compile(const char *glsl, GError **error) {
  static GOnce started = G_ONCE_INIT;
  g_once(&started, start_glslang, NULL);
  glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                           .stage = GLSLANG_STAGE_COMPUTE,
                           .client = GLSLANG_CLIENT_VULKAN,
                           .client_version = GLSLANG_TARGET_VULKAN_1_0,
                           .target_language = GLSLANG_TARGET_SPV,
                           .target_language_version = GLSLANG_TARGET_SPV_1_0,
                           .code = glsl,
                           .default_version = 450,
                           .default_profile = GLSLANG_NO_PROFILE,
                           .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
                           .resource = glslang_default_resource()};
  glslang_shader_t *shader = glslang_shader_create(&input);
  glslang_program_t *program = glslang_program_create();
  glslang_program_add_shader(program, shader);
  GBytes *spirv = NULL;
  if (glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input) &&
      glslang_program_link(program, (int)input.messages)) {
    glslang_program_SPIRV_generate_with_options(
        program, input.stage, &(glslang_spv_options_t){.strip_debug_info = true, .disable_optimizer = true});
    spirv = g_bytes_new(glslang_program_SPIRV_get_ptr(program),
                        glslang_program_SPIRV_get_size(program) * sizeof(guint32));
  } else {
    vkf_fail(error, VKF_ERROR_FAILED, _("glslang refused a shader: %s%s"),
             glslang_shader_get_info_log(shader), glslang_program_get_info_log(program));
  }
  glslang_program_delete(program);
  glslang_shader_delete(shader);
  return spirv;
}

char *vkf_spirv_key(const char *glsl) {
  return g_compute_checksum_for_string(G_CHECKSUM_SHA256, glsl, -1);
}

/* A file is the SPIR-V after a seal, which tells both that it is whole and what it was compiled from. */
static char *seal(const char *key, const void *spirv, size_t size) {
  return g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), spirv, size);
}

static GBytes *load(const char *path, const char *key) {
  g_autofree char *contents = NULL;
  size_t size = 0;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &contents, &size, NULL) ||
      size <= SEAL_BYTES)
    return NULL;
  g_autofree char *expected = seal(key, contents + SEAL_BYTES, size - SEAL_BYTES);
  return memcmp(contents, expected, SEAL_BYTES) == 0 ? g_bytes_new(contents + SEAL_BYTES, size - SEAL_BYTES)
                                                     : NULL;
}

GBytes *vkf_spirv_cached(const char *glsl, GError **error) {
  g_autofree char *key = vkf_spirv_key(glsl);
  g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "vkfractal", NULL);
  g_autofree char *name = g_strdup_printf("%.*s.shader", NAME_DIGITS, key);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  GBytes *spirv = load(path, key);
  if (spirv || !(spirv = vkf_spirv_compile(glsl, error)))
    return spirv;
  size_t size = 0;
  const char *words = g_bytes_get_data(spirv, &size);
  g_autoptr(GString) contents = g_string_new(NULL);
  g_autofree char *sealed = seal(key, words, size);
  g_string_append_len(g_string_append(contents, sealed), words, (gssize)size);
  /* Without a cache it only takes longer next time. */
  if (g_mkdir_with_parents(folder, 0700) == 0)
    g_file_set_contents_full(path, contents->str, (gssize)contents->len,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
  return spirv;
}
