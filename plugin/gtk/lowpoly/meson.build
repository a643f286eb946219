plugin_sources += files(
  'canvas.c',
  'dialog.c',
  'panel.c',
  'procedures.c',
  'toolbar.c',
)
