bids: [ended, 5]
deck-builder: [ended, 12]
hex-wargame: [unfinished, 16]
tile-laying: [ended, 8]
