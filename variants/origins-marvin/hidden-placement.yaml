format: 1
title: Origins of World War II, John Desmond's "Marvin" scenario, as a hidden-placement tournament
extends: [errata.yaml, origins/hidden-placement]
