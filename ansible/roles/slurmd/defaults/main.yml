---
# meta/argument_specs.yml describes these.
slurmd_wait_ready_state: present
slurmd_wait_ready_package_file: ""
slurmd_wait_ready_settings: {}
slurmd_wait_ready_service: unchanged
slurmd_wait_ready_timeout: 60
slurmd_wait_ready_unit: slurmd
