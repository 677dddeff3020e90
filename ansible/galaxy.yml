---
namespace: slurmd_wait_ready
name: node
version: 0.1.0
readme: README.md
description: Install slurmd-wait-ready, start slurmd, and learn why a node is not ready
authors:
  - The slurmd-wait-ready authors
license:
  - MIT
repository: "" # the schema requires the key
tags:
  - linux
  - slurm
  - hpc
build_ignore:
  - .ansible-lint
  - "*.tar.gz"
