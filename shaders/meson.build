# -Os inlines ahead of time, which takes a quarter off the start-up of a deep render.
glslang_command = [find_program('glslangValidator'), '--quiet', '-Os', '--target-env', 'vulkan1.0']
glslang_command += ['-I' + meson.current_source_dir(), '--depfile', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@']

# Each kind adds its own: by name, the source and the compiler's options.
shaders = {}
foreach kind : kinds
  subdir(kind)
endforeach

shader_headers = []
shader_modules = []
foreach name, source : shaders
  compile = glslang_command + source[1]
  shader_headers += custom_target(
    input: source[0],
    output: name + '.spv.h',
    depfile: name + '.spv.h.d',
    command: compile + ['--vn', 'vkf_spirv_' + name],
  )
  # The same as a file, for spirv-val.
  shader_modules += custom_target(
    input: source[0],
    output: name + '.spv',
    depfile: name + '.spv.d',
    command: compile,
  )
endforeach

# The general kernels are compiled at run time, from these texts.
shader_sources = import('gnome').compile_resources('shader-sources', 'escape/general.gresource.xml', c_name: 'vkf_shader_sources')
