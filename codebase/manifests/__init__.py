"""What manifests and toolchain files declare: scripts, programs, dependencies and versions."""
