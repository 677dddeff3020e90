install_man('slurmd-wait-ready.8', 'slurmd-wait-ready-generator.8', 'slurmd-wait-ready.conf.5')
