plugin_sources += files(
  'animate.c',
  'canvas.c',
  'code-box.c',
  'dialog.c',
  'phrase-menus.c',
  'procedures.c',
  'toolbar.c',
  'trap-picker.c',
)
