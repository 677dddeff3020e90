---
- name: Refuse to wait with a package that is to be removed
  ansible.builtin.fail:
    msg: slurmd_wait_ready_service=started needs the package, which slurmd_wait_ready_state=absent removes.
  when: slurmd_wait_ready_service == 'started' and slurmd_wait_ready_state == 'absent'

# First, so that no change of settings lets a pending start through.
- name: Stop the daemon
  ansible.builtin.include_tasks: stop.yml
  when: slurmd_wait_ready_service == 'stopped'

- name: Install or remove the package through the host's repositories
  ansible.builtin.package:
    name: slurmd-wait-ready
    state: "{{ slurmd_wait_ready_state }}"
    update_cache: "{{ slurmd_wait_ready_state == 'latest' }}"
  when: slurmd_wait_ready_state == 'absent' or slurmd_wait_ready_package_file is falsy

- name: Install the package from a file
  ansible.builtin.include_tasks: package-file.yml
  when: slurmd_wait_ready_state != 'absent' and slurmd_wait_ready_package_file is truthy

- name: Apply the settings
  ansible.builtin.import_tasks: settings.yml

- name: Start the daemon
  ansible.builtin.include_tasks: start.yml
  when: slurmd_wait_ready_service == 'started'
