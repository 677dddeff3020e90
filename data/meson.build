meson.add_install_script('install-settings', meson.current_source_dir() / 'slurmd-wait-ready.conf')
install_data('completion.bash',
  rename: meson.project_name(),
  install_dir: get_option('datadir') / 'bash-completion' / 'completions')
