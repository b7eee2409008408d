format: 1
title: Origins of World War II, Lew Pulsipher's six-player variant, as a hidden-placement tournament
extends: [errata.yaml, origins/hidden-placement]
