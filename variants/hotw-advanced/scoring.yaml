# Victory points, epoch points and the winner.
format: 1

readings:
  third_with_no_points:
    options: [scores_both, penalty_only]
    text: Whether a player with no victory points, who loses an epoch point, also gains those for his place.

state:
  vp[Player]: 0..99999 = 0
  epoch_total[Player]: -8..999 = 0

define:
  lands_held(p, a): sum(holder[s] == p for s in Land if area[s] == a)
  standing(p, a): >
    0 if lands_held(p, a) == 0
    else 3 if all(holder[s] == p for s in Land if area[s] == a)
    else 2 if lands_held(p, a) >= 3 and all(lands_held(p, a) > lands_held(q, a) for q in Player if q != p)
    else 1
  prize(s): >
    (2 if town[s] == capital else 1 if town[s] == city else 0)
    + (2 if monument[s] == face_up else 1 if monument[s] == turned else 0)
  holdings(p): >
    sum(worth[a, now] * standing(p, a) for a in Area) + sum(prize(s) for s in Land if holder[s] == p)
    + sum(holder[s] == p for s in Water)

  is_over: phase == over
  final_score(p): vp[p] / strength_played[p]

  players_ahead(p): sum(vp[q] > vp[p] for q in Player if q <= players)
  shares_a_place(p): players_ahead(p) < 3 and any(vp[q] == vp[p] for q in Player if q <= players and q != p)
  laps(p): sum(vp[p] - vp[q] > 100 for q in Player if q <= players)
  award(p, points): >
    laps(p) + (points if vp[p] > 0 else points - 1 if third_with_no_points == scores_both else -1)
  final_epoch_points(p): epoch_total[p] + max(strength_played[q] for q in Player) - strength_played[p]
  points_are_due: epoch_points and year_can_end and epoch_is_ending

outcomes:
  wins[p in Player]: {type: bool, when: is_over and not epoch_points and p <= players}
  place_points[p in Player]: {type: 0..3, when: points_are_due and p <= players}
  epoch_winner: {type: Player, when: is_over and epoch_points}

rules:
  divide-by-strength:
    text: Each player's victory points are divided by the strength of the empires that he played. The highest wins.
    cite: Scoring Changes
    for: {p: Player}
    when: is_over and not epoch_points and p <= players
    set: {"wins[p]": all(final_score(p) >= final_score(q) for q in Player if q <= players)}
  epoch-places:
    text: The three highest scores of an epoch earn 3, 2 and 1 epoch points.
    cite: Epoch points
    for: {p: Player}
    when: points_are_due and p <= players and not shares_a_place(p)
    set: {"place_points[p]": "max(0, 3 - players_ahead(p))"}
  most-epoch-points:
    text: Each point of strength behind the strongest player earns an epoch point at the end. The most epoch points win.
    cite: Epoch points
    for: {p: Player}
    when: >
      is_over and epoch_points and p <= players
      and all(final_epoch_points(p) > final_epoch_points(q) for q in Player if q <= players and q != p)
    set: {epoch_winner: p}

procedures:
  # A point for each rival who is over 100 behind, and one off for no score. Then the scores start again from 0.
  close_epoch: |
    if epoch_points:
        for p in Player:
            if p <= players:
                epoch_total[p] += award(p, place_points[p])
        for p in Player:
            vp[p] = 0
