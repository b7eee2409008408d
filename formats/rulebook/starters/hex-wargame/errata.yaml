extends: rulebook.yaml
actions:
  surrender:
    text: 5.5 A unit that cannot retreat is lost.
    told: give up {u}
    by: active
    pick: {u: Unit}
    when: phase == Retreat and fleeing[u] and len(retreats(u)) == 0
    do: |
      steps[u] = 0
      fleeing[u] = false
      phase = Combat
