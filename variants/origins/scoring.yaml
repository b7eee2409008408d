# Counters, objectives and victory.
format: 1

sets:
  Nation: [USA, France, Britain, Russia, Germany]
  # An area with a nation's name is that nation's home.
  Area: [Alsace-Lorraine, Austria, Baltic States, Britain, Czechoslovakia, France, Germany,
         Italy, Poland, Rhineland, Romania, Russia, USA]
  Turn: 1..6
  Counter: [Nothing, Understanding, Control]
  Goal: [Nothing, U, C, C/U, NC, NU]
  Points: 0..9

tables:
  decisive_needs[Area]:
    {file: decisive-victory.csv, type: Counter, default: Nothing, aliases: {Rumania: Romania, England: Britain}}
  # For two to four players, list the nations that nobody plays: `rows: {USA: true}`.
  temporary_ally[Nation]: {rows: {}, default: false}

readings:
  control_goes:
    options: [by_the_chart, anywhere]
    text: Whether Control is limited to a nation's C and C/U objectives. The text says so of temporary allies alone.
  control_needs:
    options: [5, 6]
    text: The PFs that Control takes. Reports of the base game say "5" and "more than 5".
  shared_control:
    options: [in_full, halved]
    text: What each of two controllers scores. A half point is dropped.
  decisive_victory:
    options: [exemption, outright_win]
    text: Whether the Decisive German Victory only lifts the 17-point rule, or wins whatever the scores.

state:
  counter[Nation, Area]: Counter = Nothing

define:
  controllers(a): sum(counter[n, a] == Control for n in Nation)
  understood(a): any(counter[n, a] == Understanding for n in Nation)
  price(kind): 5 if kind == Understanding else control_needs if kind == Control else 0

  may_hold(n, a, kind): >
    a != n and (kind != Control or goal[a, n] in [C, "C/U"] or control_goes == anywhere and not temporary_ally[n])

  # Control of another nation's home is also a permanent understanding with it.
  understands(n, a): counter[n, a] == Understanding or counter[n, a] == Control and a in Nation

  achieved(n, a): >
    goal[a, n] in [U, "C/U"] and understands(n, a)
    or goal[a, n] in [C, "C/U"] and counter[n, a] == Control
    or goal[a, n] == NC and controllers(a) == 0
    or goal[a, n] == NU and not understood(a)
  shares(n, a): counter[n, a] == Control and controllers(a) == 2
  worth(n, a): points[a, n] // 2 if shared_control == halved and shares(n, a) else points[a, n]

  # Points from outside the chart, for a scenario to replace.
  extra_points(n): 0
  most_extra_points(n): 0

  score(n): sum(worth(n, a) for a in Area if achieved(n, a)) + extra_points(n)
  total_score: sum(score(n) for n in Nation)
  margin: score(Germany) - max(score(n) for n in Nation if n != Germany)

  # Areas score independently, so a nation's maximum is all that it can earn in each.
  attainable(n, a): goal[a, n] in [NC, NU] or goal[a, n] != Nothing and a != n
  maximum(n): sum(points[a, n] for a in Area if attainable(n, a)) + most_extra_points(n)
  at_maximum(n): score(n) == maximum(n)

  decisive: >
    all(counter[Germany, a] == Control and controllers(a) == 1 for a in Area if decisive_needs[a] == Control)
    and all(understands(Germany, a) for a in Area if decisive_needs[a] == Understanding)

  leads(n): all(score(n) > score(m) for m in Nation if m != n)

outcomes:
  war: {type: bool, default: false}
  # A tie for first place is the base game's business.
  winner: {type: Nation, when: game_over and any(leads(n) for n in Nation)}

rules:
  highest-score:
    text: The nation with the most points after turn 6 wins.
    cite: Base game
    for: {n: Nation}
    when: game_over and not war and leads(n)
    set: {winner: n}
  seventeen-points:
    text: A German lead of 17 points or more starts the war.
    cite: Part 4, Alternative Victory Condition
    when: game_over and margin >= 17
    set: {war: true}
  runner-up:
    text: If the war starts, Germany loses and the next highest score wins.
    cite: Part 4, Alternative Victory Condition
    for: {n: Nation}
    when: war and n != Germany and all(score(n) > score(m) for m in Nation if m not in [n, Germany])
    set: {winner: n}
  decisive-victory:
    text: >
      Germany wins in spite of its lead if it is the only controller of the Baltic States, Poland and Romania,
      and holds an understanding in both Britain and France.
    cite: Part 4, Decisive German Victory
    when: game_over and decisive and (margin >= 17 or decisive_victory == outright_win)
    set: {war: false, winner: Germany}
    overrides: [seventeen-points, highest-score]

scenes:
  # The printed tables alone.
  charts:
    remove: [state, actions, outcomes, rules, end]

  # Any position at the end of turn 6, whatever it cost.
  final:
    remove: [actions, state, end]
    only: {outcomes: [war, winner], rules: [highest-score, seventeen-points, runner-up, decisive-victory]}
    choices:
      counter[Nation, Area]: Counter
    define:
      game_over: true
    rules:
      where-counters-go:
        text: Nobody marks their own home, and Control follows the chart.
        cite: Base game
        for: {n: Nation, a: Area}
        require: counter[n, a] == Nothing or may_hold(n, a, counter[n, a])
      no-coexistence:
        text: An area holds Control counters or Understanding counters, never both.
        cite: Part 4, Rules Clarifications
        for: {a: Area}
        require: controllers(a) == 0 or not understood(a)
      two-controllers:
        text: At most two nations share Control of an area.
        cite: Part 4, Rules Clarifications
        for: {a: Area}
        require: controllers(a) <= 2

  # The final positions that each nation can pay for, with no PF lost in conflict.
  budget:
    extends: final
    rules:
      within-budget:
        text: A nation's counters cost no more than its PFs for all six turns.
        cite: Base game
        for: {n: Nation}
        require: sum(price(counter[n, a]) for a in Area) <= total_pfs(n)

  # Final positions with two to four players, who run the other nations as temporary allies.
  allies:
    extends: final
    choices:
      temporary_ally[Nation]: bool
    rules:
      few-players:
        text: Temporary allies belong to games of two, three or four players.
        cite: Part 4, Rules Clarifications
        require: 2 <= sum(not temporary_ally[n] for n in Nation) <= 4

claims:
  germany-pf-total: {in: charts, max: total_pfs(Germany)}
  every-maximum-is-25: {in: charts, for: {n: Nation}, always: maximum(n) == 25}
  home-cells-are-empty: {in: charts, for: {n: Nation}, always: "goal[n, n] == Nothing"}

  usa-maximum: {in: final, max: score(USA), expect: 25}
  france-maximum: {in: final, max: score(France), expect: 25}
  britain-maximum: {in: final, max: score(Britain), expect: 25}
  russia-maximum: {in: final, max: score(Russia), expect: 25}
  germany-maximum: {in: final, max: score(Germany), expect: 25}
  most-at-maximum: {in: final, max: sum(at_maximum(n) for n in Nation)}
  germany-margin: {in: final, max: margin}
  largest-total: {in: final, max: total_score}
  decisive-victory-possible: {in: final, possible: decisive}
  allies-control-by-the-chart:
    in: allies
    always: all(goal[a, n] in [C, "C/U"] for n in Nation for a in Area if temporary_ally[n] and counter[n, a] == Control)
  allies-understand-anywhere:
    in: allies
    possible: temporary_ally[USA] and all(counter[USA, a] == Understanding for a in Area if a != USA)
