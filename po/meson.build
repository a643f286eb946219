if find_program('msgfmt', required: false).found()
  import('i18n').gettext(
    meson.project_name(),
    args: [
      '--from-code=UTF-8',
      '--keyword=_',
      '--keyword=N_',
      '--add-location=file',
      '--copyright-holder=The vkfractal authors',
    ],
  )
endif
