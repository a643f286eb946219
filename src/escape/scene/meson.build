engine_sources += files(
  'code.c',
  'coloring.c',
  'compile.c',
  'keys.c',
  'lead.c',
  'levels.c',
  'scene.c',
  'trap-picture.c',
  'view.c',
)
