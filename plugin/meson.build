gimp = dependency('gimpui-2.0', version: '>=2.10', include_type: 'system')

preset_resources = import('gnome').compile_resources('presets', 'presets/presets.gresource.xml', source_dir: 'presets')

exploring = declare_dependency(
  link_with: explore_library,
  link_whole: static_library('vkf-presets', preset_resources, dependencies: engine_dependencies),
  dependencies: [engine, cairo],
)

plugin_folder = get_option('plugin_dir')
if plugin_folder == ''
  plugin_folder = dependency('gimp-2.0').get_variable('gimplibdir') / 'plug-ins'
endif

plugin = executable(
  'vkfractal',
  'call.c',
  'gimp2/drawable-source.c',
  'gimp2/fractal-layer.c',
  'gimp2/invocation.c',
  'gimp2/layer-sink.c',
  'gimp2/lowpoly-layer.c',
  'gimp2/main.c',
  'gimp2/stored.c',
  'gtk/canvas.c',
  'gtk/code-box.c',
  'gtk/dialog.c',
  'gtk/form.c',
  'gtk/gallery.c',
  'gtk/gradient-picker.c',
  'gtk/lowpoly-dialog.c',
  'gtk/pages.c',
  'gtk/phrase-menus.c',
  'gtk/shell.c',
  'gtk/toolbar.c',
  dependencies: [exploring, gimp],
  install: true,
  install_dir: plugin_folder / 'vkfractal',
)
