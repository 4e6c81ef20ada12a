"""What the repository holds and held: snapshots, history, definitions, manifests."""
