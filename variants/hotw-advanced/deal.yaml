# Distributing empire cards: who draws, what may be done with the card, and the rounds between epochs.
format: 1

sets:
  Occasion: [no_deal, opening, after_a_turn, between_epochs]
  Stage: [in_deck, in_hand, announced, rising, played, out_of_play]

readings:
  in_a_row:
    options: [discard_comes_between, discard_is_ignored]
    text: Whether a player who got the card before a discarded one would get the next "in a row".
  pass_to_oneself:
    options: [barred, allowed]
    text: Whether the weakest player may pass a card when he has also played last.
  must_pass_between_epochs:
    options: [no, yes]
    text: Whether the ban on the weakest player's distributing twice in a row reaches into the round between epochs.
  history_card:
    options: [replaced, not_replaced]
    text: Whether another card is drawn for one that comes after its last year.

state:
  hand[Player]: 0..5 = 0
  strength_played[Player]: 0..999 = 0
  occasion: Occasion = no_deal
  to_distribute[Player]: 0..3 = 0 # in this round
  distributor: Holder = 0
  passed_on: bool = false
  last_mover: Holder = 0
  last_receiver: Holder = 0
  last_chooser: Holder = 0 # who, as the weakest, chose to distribute the previous card
  just_discarded: bool = false

  stage[e in Empire]: {type: Stage, start: in_deck if is_in_play(e) else out_of_play}
  ruler[Empire]: Holder = 0
  drawn: Realm = none

define:
  is_in_play(e): first_epoch <= epoch[e] <= last_epoch
  is_history(e): latest[e] < year
  card_is_up: drawn != none

  armies_of(p): sum(garrison[s] for s in Ground if holder[s] == p)
  is_behind(p, q): >
    strength_played[p] < strength_played[q] or strength_played[p] == strength_played[q]
    and (armies_of(p) < armies_of(q) or armies_of(p) == armies_of(q) and vp[p] < vp[q])
  is_waiting(p): >
    p <= players and (occasion == after_a_turn or to_distribute[p] == max(to_distribute[q] for q in Player))
  next_to_open: min(p for p in Player if to_distribute[p] > any(to_distribute[q] > 1 for q in Player))
  may_draw(p): >
    p == next_to_open if occasion == opening
    else is_waiting(p) and not any(is_behind(q, p) and is_waiting(q) for q in Player if q <= players and q != p)
  needs_distributor: occasion != no_deal and distributor == 0 and not deck_is_empty
  is_tied: sum(may_draw(p) for p in Player) > 1
  cards_between_epochs(age): 0 if age > IV or players > 10 else 2 if players <= 4 else 1

  ban_reaches_the_round: must_pass_between_epochs == yes
  may_pass_to_oneself: pass_to_oneself == allowed
  must_pass: >
    distributor == last_chooser and distributor != last_mover and not passed_on
    and (occasion == after_a_turn or occasion == between_epochs and ban_reaches_the_round)
  may_pass: occasion == after_a_turn and not passed_on and (distributor != last_mover or may_pass_to_oneself)
  may_decide: card_is_up and not must_pass
  may_receive(p): p <= players and hand[p] < 5 and p != last_receiver
  may_discard: not just_discarded and not (occasion == opening and to_distribute[distributor] > 1)

  # For the claims
  is_deadlocked: >
    card_is_up and not may_pass and not (may_decide and (may_discard or any(may_receive(p) for p in Player)))
  is_as_play_leaves_it: >
    distributor <= players
    and implies(just_discarded and in_a_row == discard_comes_between, last_receiver == 0)
    and implies(passed_on, occasion == after_a_turn and distributor == last_mover)
    and implies(occasion == after_a_turn, 0 < last_mover <= players and hand[last_mover] < 5)
    and implies(occasion == opening, sum(hand[p] for p in Player) < 3 * players)

procedures:
  call_round(why, cards): |
    for p in Player:
        to_distribute[p] = cards if p <= players else 0
    occasion = why if cards > 0 else no_deal
  leave_hand(p): |
    hand[p] -= 1
  call_deal(p): |
    last_mover = p
    occasion = after_a_turn
  move_card(p): |
    stage[drawn] = in_hand if p != 0 else out_of_play
    ruler[drawn] = p
    drawn = none
  close_deal: |
    if occasion != after_a_turn:
        to_distribute[distributor] -= 1
    if not any(to_distribute[p] > 0 for p in Player):
        occasion = no_deal
    distributor = 0
    passed_on = false
  # To a player, or with 0 to the discards.
  distribute(p): |
    move_card(p)
    if p != 0:
        hand[p] += 1
    if p != 0 or in_a_row == discard_comes_between:
        last_receiver = p
    just_discarded = p == 0
    last_chooser = distributor if occasion == after_a_turn and not passed_on else 0
    close_deal

actions:
  tie-break:
    text: A die settles a tie that strength, armies and victory points leave.
    cite: Distributing Empire Cards
    when: needs_distributor and is_tied
    roll:
      player: {from: Player, weight: may_draw(player)}
    do: distributor = player
  draw-empire:
    text: The top card is drawn. One that comes after its last year is history, which counts as no discard.
    cite: Distributing Empire Cards
    told: draw an empire
    by: distributor
    when: distributor != 0 and not card_is_up and not deck_is_empty
    roll:
      card: {from: Empire, weight: is_on_top(card)}
    do: |
      if not is_history(card):
          drawn = card
      else:
          stage[card] = out_of_play
          if history_card == not_replaced:
              close_deal
  keep:
    text: The distributor keeps the card. Nobody gets two in a row, or holds more than five.
    cite: Distributing Empire Cards
    told: keep {drawn}
    by: distributor
    when: may_decide and may_receive(distributor)
    do: distribute(distributor)
  give:
    text: The distributor gives the card to another player, under the same two bans.
    cite: Distributing Empire Cards
    told: give {drawn} to {to}
    by: distributor
    pick: {to: Player}
    when: may_decide and to != distributor and may_receive(to)
    do: distribute(to)
  discard:
    text: The distributor discards the card, unless the previous one was discarded or it is one of the opening two.
    cite: Distributing Empire Cards
    told: discard {drawn}
    by: distributor
    when: may_decide and may_discard
    do: distribute(0)
  pass-on:
    text: >
      The weakest player passes the card to whoever played last. He must, if he chose to distribute the previous one.
    cite: Distributing Empire Cards
    told: pass {drawn} on
    by: distributor
    when: card_is_up and may_pass
    do: |
      distributor = last_mover
      passed_on = true

triggers:
  weakest-draws:
    text: The player with the least strength distributes; in a tie, the one with fewer armies, and then fewer points.
    cite: Distributing Empire Cards
    when: needs_distributor and not is_tied
    do: distributor = min(p for p in Player if may_draw(p))
  deck-runs-out:
    text: The text does not say what follows the last card. Here the deal is left out.
    when: occasion != no_deal and not card_is_up and deck_is_empty
    do: |
      call_round(no_deal, 0)
      distributor = 0
