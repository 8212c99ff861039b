"""Python packages for a sandbox: installed afresh or copied, with their shared libraries."""
