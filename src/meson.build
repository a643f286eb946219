engine_dependencies = [
  dependency('gio-2.0', version: '>=2.70', include_type: 'system'),
  dependency('mpfr', version: '>=4'),
  cc.find_library('mpc', has_headers: 'mpc.h'),
  dependency('vulkan', version: '>=1.3.216'),
  dependency('libpng', include_type: 'system'),
  dependency('tomlplusplus', include_type: 'system'),
  cc.find_library('m'),
  dependency('threads'),
]
engine_includes = include_directories('.', '../shaders')

# Its pkg-config files name neither all of these nor their order.
glslang_libraries = []
foreach name : ['glslang', 'glslang-default-resource-limits', 'SPIRV', 'MachineIndependent', 'GenericCodeGen', 'OSDependent', 'OGLCompiler', 'SPIRV-Tools-opt', 'SPIRV-Tools']
  glslang_libraries += meson.get_compiler('cpp').find_library(name, required: name == 'glslang')
endforeach

# From a formula's text to SPIR-V. The build itself runs it on the named formulas.
compiler_library = static_library(
  'vkf-compiler',
  'base/error.c',
  'formula/check.c',
  'formula/classify.c',
  'formula/derive.c',
  'formula/formula.c',
  'formula/functions.c',
  'formula/glsl.c',
  'formula/graph.c',
  'formula/layout.c',
  'formula/program.c',
  'formula/syntax.c',
  'formula/tokens.c',
  'gpu/spirv.c',
  'render/typed-source.c',
  shader_sources,
  include_directories: engine_includes,
  dependencies: [engine_dependencies, glslang_libraries],
)
precompiled = custom_target(
  output: 'precompiled.c',
  command: [
    executable(
      'precompile',
      'render/precompile.c',
      link_with: compiler_library,
      link_language: 'cpp',
      include_directories: engine_includes,
      dependencies: engine_dependencies,
    ),
    '@OUTPUT@',
  ],
)

# Elsewhere POSIX is not even declared.
posix = '-D_XOPEN_SOURCE=700'
system_library = static_library(
  'vkf-system',
  'base/system.c',
  c_args: posix,
  include_directories: engine_includes,
  dependencies: engine_dependencies,
)

engine_library = static_library(
  'vkf-engine',
  'base/array.c',
  'base/color.c',
  'base/number.c',
  'base/settings.c',
  'base/watch.c',
  'base/words.c',
  'image/geometry.c',
  'image/gradient.c',
  'image/linear.c',
  'image/source.c',
  'image/stamp.c',
  'image/strips.c',
  'formula/machine.c',
  'formula/rough.c',
  'scene/coloring.c',
  'scene/lead.c',
  'scene/levels.c',
  'scene/scene.c',
  'scene/view.c',
  'gpu/buffer.c',
  'gpu/commands.c',
  'gpu/devices.c',
  'gpu/gpu.c',
  'gpu/kernel.c',
  'deep/anchors.c',
  'deep/bounds.c',
  'deep/chart.c',
  'deep/critical.c',
  'deep/exact.c',
  'deep/expansion.c',
  'deep/hop.c',
  'deep/measure.c',
  'deep/minibrot.c',
  'deep/orbit.c',
  'deep/reference.c',
  'deep/rows.c',
  'deep/start.c',
  'deep/stepper.c',
  'deep/table.c',
  'deep/tree.c',
  'deep/unskew.c',
  'deep/walker.c',
  'render/atlas.c',
  'render/mipmap.c',
  'render/numbers.c',
  'render/painter.c',
  'render/painters.c',
  'render/palette.c',
  'render/plan.c',
  'render/planner.c',
  'render/probe.c',
  'render/renderer.c',
  'render/sampler.c',
  'render/scout.c',
  'render/shaders.c',
  'render/spot-check.c',
  'render/verify.c',
  'movie/movie.c',
  'lowpoly/delaunay.c',
  'lowpoly/facets.c',
  'lowpoly/interest.c',
  'lowpoly/lowpoly.c',
  'lowpoly/mesh.c',
  'lowpoly/paint.c',
  'lowpoly/points.c',
  'lowpoly/sketch.c',
  'lowpoly/spread.c',
  'lowpoly/style.c',
  'io/load.c',
  'io/png-reader.c',
  'io/points-file.c',
  'io/scene-file.c',
  'io/scene-parts.c',
  'io/import/explorer.c',
  'io/import/fraktaler.c',
  'io/import/ggr.c',
  'io/import/hybrid.c',
  'io/import/import.c',
  'io/import/kf.c',
  'io/import/map.c',
  'io/import/toml.cpp',
  'request/fractal.c',
  'request/lowpoly.c',
  shader_headers,
  precompiled,
  link_with: [compiler_library, system_library],
  include_directories: engine_includes,
  dependencies: engine_dependencies,
)
engine = declare_dependency(
  link_with: engine_library,
  include_directories: engine_includes,
  dependencies: engine_dependencies,
)

# The dialogs' logic, which needs neither GIMP nor GTK. The commands do without it, and without cairo.
cairo = dependency('cairo', include_type: 'system', required: false, disabler: true)
explore_library = static_library(
  'vkf-explore',
  'explore/code.c',
  'explore/devices.c',
  'explore/explorer.c',
  'explore/frame.c',
  'explore/lowpoly-previewer.c',
  'explore/phrases.c',
  'explore/presets.c',
  'explore/previewer.c',
  'explore/surface.c',
  'explore/worker.c',
  dependencies: [engine, cairo],
)

cli_dependencies = [
  engine,
  dependency('libtiff-4', version: '>=4.5', include_type: 'system'),
  dependency('lcms2', include_type: 'system'),
]
cli_library = static_library(
  'vkf-cli',
  'cli/common.c',
  'cli/terminal.c',
  'io/image-writer.c',
  'io/mesh-writer.c',
  'io/output.c',
  'io/profile.c',
  dependencies: cli_dependencies,
)
cli = executable(
  'vkfractal',
  'cli/frames.c',
  'cli/options.c',
  'cli/vkfractal.c',
  link_with: cli_library,
  dependencies: cli_dependencies,
  install: true,
)
lowpoly_cli = executable(
  'vkfractal-lowpoly',
  'cli/vkfractal-lowpoly.c',
  link_with: cli_library,
  dependencies: cli_dependencies,
  install: true,
)
