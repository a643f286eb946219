#include "gpu/spirv.h"

#include "gpu/cache.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

static void *start_glslang(G_GNUC_UNUSED void *data) {
  glslang_initialize_process();
  return NULL;
}

static GBytes *compile(const char *glsl, GError **error) {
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

GBytes *vkf_spirv_cached(const char *glsl, GError **error) {
  g_autofree char *key = vkf_spirv_key(glsl);
  GBytes *spirv = vkf_cache_load("shader", key);
  if (!spirv && (spirv = compile(glsl, error)))
    vkf_cache_store("shader", key, spirv);
  return spirv;
}
