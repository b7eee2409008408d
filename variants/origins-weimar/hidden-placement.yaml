format: 1
title: Origins of World War II, the Strong Weimar Republic, as a hidden-placement tournament
extends: [errata.yaml, origins/hidden-placement]
