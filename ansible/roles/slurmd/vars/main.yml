---
slurmd_wait_ready_settings_file: /etc/slurmd-wait-ready.conf.d/50-ansible.conf
slurmd_wait_ready_unit_name: "{{ slurmd_wait_ready_unit | regex_replace('[.]service$', '') }}.service"
