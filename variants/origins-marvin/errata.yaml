format: 1
title: Origins of World War II, the "Marvin" scenario with errata

# The scenario's own tables are sound, so only the shared rules are mended.
extends: [rulebook.yaml, origins/errata]
