glslang = find_program('glslangValidator')

shader_headers = []
shader_modules = []
# -Os inlines ahead of time, which takes a quarter off the start-up of a deep render.
foreach name, source : {
  'direct32': ['direct.comp', []],
  'direct64': ['direct.comp', ['-DFP64']],
  'other32': ['direct.comp', ['-DOTHER_STEPS']],
  'other64': ['direct.comp', ['-DOTHER_STEPS', '-DFP64']],
  'deep': ['deep.comp', []],
  'deep_storage': ['deep.comp', ['-DTEST_FIRST']],
  'shade': ['shade.comp', []],
  'sort': ['sort.comp', []],
  'merge': ['merge.comp', []],
}
  compile = [glslang, '--quiet', '-Os', '--target-env', 'vulkan1.0', source[1], '--depfile', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@']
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
