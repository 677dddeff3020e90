---
- name: Keep the role's settings file
  vars:
    slurmd_wait_ready_has_settings: "{{ slurmd_wait_ready_state != 'absent' and slurmd_wait_ready_settings is truthy }}"
    slurmd_wait_ready_has_password: "{{ slurmd_wait_ready_settings.URL | default('') | string is search('://[^/]*@') }}"
  block:
    - name: Make the settings directory
      ansible.builtin.file:
        path: "{{ slurmd_wait_ready_settings_file | dirname }}"
        state: directory
        owner: root
        group: root
        mode: "0755"
      when: slurmd_wait_ready_has_settings

    - name: Write the settings
      ansible.builtin.template:
        src: settings.conf.j2
        dest: "{{ slurmd_wait_ready_settings_file }}"
        owner: root
        group: root
        mode: "{{ '0600' if slurmd_wait_ready_has_password else '0644' }}"
        validate: slurmd-wait-ready validate %s
      diff: "{{ ansible_diff_mode and not slurmd_wait_ready_has_password }}"
      register: slurmd_wait_ready_written
      when: slurmd_wait_ready_has_settings

    - name: Remove the settings
      ansible.builtin.file:
        path: "{{ slurmd_wait_ready_settings_file }}"
        state: absent
      register: slurmd_wait_ready_removed
      when: not slurmd_wait_ready_has_settings

# The generator reads Mode= and TimeoutSec=. A handler would run after the start, and to flush it would run the
# play's other handlers early. The systemd module fails in an image, where no systemd runs.
- name: Run the generator again # noqa: no-handler command-instead-of-module
  ansible.builtin.command:
    cmd: systemctl daemon-reload
    removes: /run/systemd/system
  when: slurmd_wait_ready_written is changed or slurmd_wait_ready_removed is changed
