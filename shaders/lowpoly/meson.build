shaders += {'sort': [files('sort.comp'), []], 'merge': [files('merge.comp'), []]}
