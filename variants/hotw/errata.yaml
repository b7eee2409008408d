format: 1
title: History of the World, on a reconstructed board, with errata
extends: rulebook.yaml
# The checks find no fault in the base game as it is encoded, so there is nothing to mend.
