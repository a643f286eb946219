engine_sources += files(
  'code.c',
  'coloring.c',
  'compile.c',
  'groups.c',
  'keys.c',
  'lead.c',
  'levels.c',
  'scene.c',
  'trap-picture.c',
  'view.c',
  'viewing.c',
)
