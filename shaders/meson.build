glslang = find_program('glslangValidator')

shader_headers = []
shader_modules = []
# -Os inlines ahead of time, which takes a quarter off the start-up of a deep render.
foreach name, source : {
  'direct32': ['fractal/direct.comp', []],
  'direct64': ['fractal/direct.comp', ['-DFP64']],
  'other32': ['fractal/direct.comp', ['-DOTHER_STEPS']],
  'other64': ['fractal/direct.comp', ['-DOTHER_STEPS', '-DFP64']],
  'deep': ['fractal/deep.comp', []],
  'deep_storage': ['fractal/deep.comp', ['-DTEST_FIRST']],
  'shade': ['fractal/shade.comp', []],
  'sort': ['lowpoly/sort.comp', []],
  'merge': ['lowpoly/merge.comp', []],
}
  compile = [glslang, '--quiet', '-Os', '--target-env', 'vulkan1.0', '-I' + meson.current_source_dir(), source[1]]
  compile += ['--depfile', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@']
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
