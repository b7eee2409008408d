# The text as it is written, one theatre to a file, and the faults that `check` finds in it.
format: 1
title: World at War
extends: [calendar.yaml, map.yaml, west.yaml, east.yaml, asia.yaml, america.yaml, victory.yaml,
          scenes.yaml, economy.yaml, claims.yaml]

known:
  spain-said-twice:
    code: duplicate
    rules: [spain-first-clause, spain-second-clause]
    reason: Both halves of Spain's rule are about a Western attack. One was surely meant for a German one.
  spain-ignores-germany:
    code: gap
    subjects: [spain_joins]
    reason: So a German attack on Spain has no result.
  exactly-three-quarters:
    code: gap
    subjects: [surprise]
    reason: One level of surprise is for under 75% and the other for over it.
  no-garrison:
    code: undefined
    rules: [garrison-ratio]
    reason: With no German on the border there is no ratio.
  no-soviets-for-a-major-surprise:
    code: undefined
    rules: [major-surprise]
    reason: With no Soviet power west of the Urals there is no share of it.
  no-soviets-for-a-minor-surprise:
    code: undefined
    rules: [minor-surprise]
    reason: The second test divides by the same total.
  breach-before-paris:
    code: gap
    subjects: [breach_means_war]
    reason: The garrison is owed from January 1940, but until Paris falls the Soviets sleep and there is no card to lose.
  offensive-without-stalemate:
    code: conflict
    rules: [offensive-follows-stalemate, offensive-follows-germany]
    reason: A German-Soviet war forces an offensive that is defined only after the Stalemate.
  two-partisan-lists:
    code: conflict
    rules: [partisan-unit, partisan-event]
    reason: Only the second list has the Philippines, and it widens Yugoslavia to the Balkan Minors.
  several-winners:
    code: conflict
    rules: [victory]
    reason: Up to three victory conditions can hold together, and none comes first.
  no-winner:
    code: gap
    subjects: [winner]
    reason: December 1945 can pass without a winner, and the text gives no result.
  no-month-for-the-minors:
    code: missing
    subjects: [minors_join_in_month]
    reason: The text gives only the year.
  no-figure-for-snow:
    code: missing
    subjects: [snow_penalty]
    reason: The text gives only a range.
