"""What several questions share: results, replay, accepted findings and overlays."""
