gimp = dependency('gimpui-2.0', version: '>=2.10', include_type: 'system')
plugin_includes = include_directories('.')

preset_resources = import('gnome').compile_resources('presets', 'presets/presets.gresource.xml', source_dir: 'presets')

# The dialogs' logic, which needs neither GIMP nor GTK.
cairo = dependency('cairo', include_type: 'system')
exploring_library = static_library(
  'vkf-exploring',
  'ui/explorer.c',
  'ui/frame.c',
  'ui/lowpoly-previewer.c',
  'ui/presets.c',
  'ui/previewer.c',
  'ui/surface.c',
  'ui/worker.c',
  preset_resources,
  dependencies: [engine, cairo],
)
exploring = declare_dependency(
  link_whole: exploring_library,
  include_directories: plugin_includes,
  dependencies: [engine, cairo],
)

plugin_folder = get_option('plugin_dir')
if plugin_folder == ''
  plugin_folder = dependency('gimp-2.0').get_variable('gimplibdir') / 'plug-ins'
endif

plugin = executable(
  'vkfractal',
  'drawable-source.c',
  'fractal-layer.c',
  'invocation.c',
  'layer-sink.c',
  'lowpoly-layer.c',
  'main.c',
  'stored.c',
  'ui/canvas.c',
  'ui/dialog.c',
  'ui/form.c',
  'ui/gallery.c',
  'ui/gradient-picker.c',
  'ui/lowpoly-dialog.c',
  'ui/pages.c',
  'ui/shell.c',
  'ui/toolbar.c',
  dependencies: [exploring, gimp],
  install: true,
  install_dir: plugin_folder / 'vkfractal',
)
