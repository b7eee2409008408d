format: 1
title: A letter for the princess
sets:
  Player: [Ann, Bob]
  Card: [Guard, Priest, Baron, Maid, Prince, King, Countess, Princess]
  Phase: [Deal, Draw, Play, Redraw, Over]
tables:
  rank[Card]: {rows: {Guard: 1, Priest: 2, Baron: 3, Maid: 4, Prince: 5, King: 6, Countess: 7, Princess: 8}}
  copies[Card]: {rows: {Guard: 5, Priest: 2, Baron: 2, Maid: 2, Prince: 2, King: 1, Countess: 1, Princess: 1}}
state:
  deck: {pile: Card, start: copies}
  hand[Player]: {pile: Card}
  discards[Player]: {pile: Card}
  spare: {pile: Card}
  phase: Phase = Deal
  turn: Player = Ann
  victim: Player = Ann
  safe[Player]: bool = false
  out[Player]: bool = false
  shown[Player]: bool = false
hidden:
  deck: {seen_by: []}
  spare: {seen_by: []}
  hand[p]: {seen_by: p, unless: "shown[p]"}
define:
  other(p): Bob if p == Ann else Ann
  held(p): sum(rank[c] for c in hand[p])
  score(p): sum(rank[c] for c in discards[p])
procedures:
  finish(): |
    if out[Ann] or out[Bob] or len(deck) <= 1:
      phase = Over
    else:
      turn = other(turn)
      phase = Draw
actions:
  deal:
    when: phase == Deal
    roll: {burnt: {draw: 3, from: deck}, a: {from: deck}, b: {from: deck}}
    secret: [a, b]
    do: |
      move(burnt, deck, spare)
      move(a, deck, hand[Ann])
      move(b, deck, hand[Bob])
      phase = Draw
  draw:
    when: phase in [Draw, Redraw]
    roll: {c: {from: deck}}
    secret: [c]
    do: |
      shown[Ann] = false
      shown[Bob] = false
      if phase == Draw:
        move(c, deck, hand[turn])
        safe[turn] = false
        phase = Play
      else:
        move(c, deck, hand[victim])
        finish()
  guard:
    by: turn
    pick: {guess: Card}
    when: phase == Play and Guard in hand[turn] and guess != Guard
    do: |
      move(Guard, hand[turn], discards[turn])
      out[other(turn)] = not safe[other(turn)] and guess in hand[other(turn)]
      finish()
  play:
    by: turn
    pick: {card: "hand[turn]"}
    when: phase == Play and card not in [Guard, Prince] and (card != King or Countess not in hand[turn])
    do: |
      move(card, hand[turn], discards[turn])
      safe[turn] = card == Maid
      out[turn] = card == Princess
      if not safe[other(turn)]:
        shown[other(turn)] = card == Priest
        if card == Baron:
          out[turn] = held(turn) < held(other(turn))
          out[other(turn)] = held(turn) > held(other(turn))
        if card == King:
          mine = max(hand[turn])
          move(hand[other(turn)], hand[other(turn)], hand[turn])
          move(mine, hand[turn], hand[other(turn)])
      finish()
  prince:
    by: turn
    pick: {who: Player}
    when: phase == Play and Prince in hand[turn] and Countess not in hand[turn] and not safe[who]
    do: |
      move(Prince, hand[turn], discards[turn])
      out[who] = Princess in hand[who]
      move(hand[who], hand[who], discards[who])
      victim = who
      phase = Over if out[who] else Redraw
end: phase == Over
outcomes:
  winner: {type: Player, when: "phase == Over and (out[Ann] or out[Bob] or held(Ann) != held(Bob))"}
rules:
  last: {for: {p: Player}, when: "out[other(p)] or not out[p] and held(p) > held(other(p))", set: {winner: p}}
