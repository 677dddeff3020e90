---
- name: Refuse a file that is no package
  ansible.builtin.fail:
    msg: slurmd_wait_ready_package_file must end in .deb or .rpm, and is {{ slurmd_wait_ready_package_file }}
  when: slurmd_wait_ready_package_file is not search('[.](deb|rpm)$')

# The copy is made in check mode too: only with it can the package manager say what it would do.
- name: Make a temporary directory
  ansible.builtin.tempfile:
    state: directory
    prefix: slurmd-wait-ready.
  register: slurmd_wait_ready_directory
  changed_when: false
  check_mode: false

- name: Install from a temporary copy
  vars:
    slurmd_wait_ready_copy: "{{ slurmd_wait_ready_directory.path }}/{{ slurmd_wait_ready_package_file | basename }}"
  block:
    - name: Copy the package
      ansible.builtin.copy:
        src: "{{ slurmd_wait_ready_package_file }}"
        dest: "{{ slurmd_wait_ready_copy }}"
        mode: "0644"
      changed_when: false
      check_mode: false
      diff: false

    - name: Install the .deb
      ansible.builtin.apt:
        deb: "{{ slurmd_wait_ready_copy }}"
        allow_downgrade: true
      when: slurmd_wait_ready_copy.endswith('.deb')

    - name: Install the .rpm
      ansible.builtin.dnf:
        name: "{{ slurmd_wait_ready_copy }}"
        allow_downgrade: true
        disable_gpg_check: true # as with the .deb, the play vouches for its own file
      when: slurmd_wait_ready_copy.endswith('.rpm')
  always:
    - name: Remove the temporary directory
      ansible.builtin.file:
        path: "{{ slurmd_wait_ready_directory.path }}"
        state: absent
      changed_when: false
      check_mode: false
      diff: false
