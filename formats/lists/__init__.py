"""Lists that no rulebook describes: decks, counter manifests, set-ups and schedules."""
