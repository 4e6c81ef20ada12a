"""What `memvet init` adds to the settings files of editors."""
