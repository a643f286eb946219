plugin = executable(
  'vkfractal',
  ['host.c', 'main.c', 'toolkit.c', plugin_sources],
  include_directories: front_end_includes,
  dependencies: [exploring, gimp],
  win_subsystem: 'windows',
  install: true,
  install_dir: plugin_folder / 'vkfractal',
)
