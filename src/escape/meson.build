foreach part : ['scene', 'deep', 'render', 'import']
  subdir(part)
endforeach

engine_sources += files(
  'movie/blend.c',
  'movie/flight.c',
  'movie/survey.c',
  'zoom-map/map-layout.c',
  'zoom-map/map.c',
  'zoom-map/resampler.c',
)
explore_sources += files(
  'explore/code.c',
  'explore/phrases.c',
  'explore/smoothing.c',
)
explore_resources += import('gnome').compile_resources('presets', 'presets/presets.gresource.xml', source_dir: 'presets')
