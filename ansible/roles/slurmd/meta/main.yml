---
galaxy_info:
  author: The slurmd-wait-ready authors
  description: Install slurmd-wait-ready, and start slurmd until it is registered
  license: MIT
  min_ansible_version: "2.14"
  platforms:
    - name: Debian
    - name: EL
    - name: Fedora
