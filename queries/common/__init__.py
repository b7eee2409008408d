"""What several questions share: results, replay, positions, accepted findings and overlays."""
