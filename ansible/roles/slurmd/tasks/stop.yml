---
# The systemd module takes a failed unit for a stopped one, which would leave the watcher to start it later.
# list-units shows just what is not at rest: active, failed, or with a job in the queue.
- name: Find what runs or is about to # noqa: command-instead-of-module
  ansible.builtin.command:
    argv:
      - systemctl
      - list-units
      - --plain
      - --full
      - --no-legend
      - "{{ slurmd_wait_ready_unit_name }}"
      - slurmd-wait-ready-watch@{{ slurmd_wait_ready_unit_name }}
  register: slurmd_wait_ready_units
  changed_when: false
  check_mode: false

# `removes` makes check mode report the change, where it would skip the task.
- name: Stop the daemon and its watcher # noqa: command-instead-of-module
  vars:
    slurmd_wait_ready_listed: "{{ slurmd_wait_ready_units.stdout_lines | map('split') | map('first') | list }}"
  ansible.builtin.command:
    argv: "{{ ['systemctl', 'stop', slurmd_wait_ready_unit_name] + slurmd_wait_ready_listed }}"
    removes: /run/systemd/system
  when: slurmd_wait_ready_units.stdout is truthy

- name: Clear the failed state # noqa: command-instead-of-module
  ansible.builtin.command:
    argv: [systemctl, reset-failed, "{{ item }}"]
  loop: "{{ slurmd_wait_ready_units.stdout_lines | select('search', ' failed +failed ') | map('split') | map('first') | list }}"
  changed_when: true
