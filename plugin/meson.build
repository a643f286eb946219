preset_resources = import('gnome').compile_resources('presets', 'presets/presets.gresource.xml', source_dir: 'presets')

exploring = declare_dependency(
  link_with: explore_library,
  link_whole: static_library('vkf-presets', preset_resources, dependencies: engine_dependencies),
  dependencies: [engine, cairo],
)

front_end_includes = include_directories('.')
front_end_sources = files('call.c', 'formats.c', 'groups.c')
plugin_sources = front_end_sources + files(
  'backdrop.c',
  'drawable-source.c',
  'followers.c',
  'fractal-layer.c',
  'image-gradient.c',
  'fractal-record.c',
  'fractal-render.c',
  'invocation.c',
  'kept-layer.c',
  'layer-digest.c',
  'layer-look.c',
  'layer-sink.c',
  'lowpoly-layer.c',
  'lowpoly-record.c',
  'lowpoly-subject.c',
  'movie-layers.c',
  'procedures.c',
  'redraw.c',
  'stored.c',
  'target.c',
  'gtk/animate.c',
  'gtk/canvas.c',
  'gtk/code-box.c',
  'gtk/dialog.c',
  'gtk/form.c',
  'gtk/gallery.c',
  'gtk/gradient-bar.c',
  'gtk/gradient-editor.c',
  'gtk/gradient-list.c',
  'gtk/gradient-picker.c',
  'gtk/gradient-saver.c',
  'gtk/lowpoly-canvas.c',
  'gtk/lowpoly-dialog.c',
  'gtk/lowpoly-panel.c',
  'gtk/lowpoly-toolbar.c',
  'gtk/opening.c',
  'gtk/pages.c',
  'gtk/phrase-menus.c',
  'gtk/placing.c',
  'gtk/screen.c',
  'gtk/shell.c',
  'gtk/toolbar.c',
  'gtk/trap-picker.c',
)

# By the version in the names of GIMP's libraries.
plugins = {}
foreach host, version : {'gimp2': '2.0', 'gimp3': '3.0'}
  gimp = dependency('gimpui-' + version, version: '>=2.10', include_type: 'system', required: get_option(host))
  summary(host, gimp.found(), section: 'Front ends', bool_yn: true)
  if gimp.found()
    plugin_folder = get_option('plugin_dir')
    if plugin_folder == ''
      plugin_folder = dependency('gimp-' + version).get_variable('gimplibdir') / 'plug-ins'
    endif
    subdir(host)
    plugins += {version: plugin}
  endif
endforeach

gegl = dependency('gegl-0.4', version: '>=0.4.30', include_type: 'system', required: get_option('gegl'))
summary('gegl', gegl.found(), section: 'Front ends', bool_yn: true)
if gegl.found()
  subdir('gegl')
endif
