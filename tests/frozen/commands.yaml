check . --strict --sarif out.sarif --save examples:
  status: 0
  values:
    claims.*.value: [6, 11/36, 4, 2]
    claims.*.verdict: [holds, answered, answered, holds]
    findings.*.code: [dead-rule]
    board:
    - {spaces: 2, borders: 1}
  files: [examples/richest.record.yaml, out.sarif]
  keys:
    json: [title, file, readings, claims, findings, unchecked, board]
    json.claims.*: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method, engines,
      despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.claims.*.witness: [scene, readings, setup, moves, facts, shortest]
    json.claims.*.witness.moves.*: [action, pick, roll, changes, triggers]
    json.claims.*.other_readings.*: [readings, verdict, value]
    json.claims.*.policy: [decisions, complete]
    json.claims.*.policy.decisions.*: [facts, action, pick, by, worth, branches]
    json.claims.*.policy.decisions.*.branches.*: [chance, changes, then]
    json.findings.*: [code, severity, message, advice, rules, subjects, file, line, column, cell, scene, witness, known, reason]
    json.board: [spaces, borders]
check . --claim fort --reading ties=lose --solver z3 --full --allow .:
  status: 0
  values:
    claims.*.value: [0]
  files: []
  keys:
    json: [title, file, readings, claims, findings, unchecked, board]
    json.claims.*: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method, engines,
      despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.claims.*.other_readings.*: [readings, verdict, value]
    json.claims.*.policy: [decisions, complete]
    json.claims.*.policy.decisions.*: [facts, action, pick, by, worth, branches]
    json.claims.*.policy.decisions.*.branches.*: [chance, changes, then]
    json.board: [spaces, borders]
check faulty.yaml:
  status: 1
  values: {}
  files: []
  keys:
    json: [title, file, readings, claims, findings, unchecked, board]
    json.claims.*: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method, engines,
      despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.claims.*.witness: [scene, readings, setup, moves, facts, shortest]
    json.claims.*.witness.moves.*: [action, pick, roll, changes, triggers]
    json.claims.*.policy: [decisions, complete]
    json.findings.*: [code, severity, message, advice, rules, subjects, file, line, column, cell, scene, witness, known, reason]
    json.findings.*.witness: [scene, readings, setup, moves, facts, shortest]
    json.findings.*.witness.moves.*: [action, pick, roll, changes, triggers]
    json.board: [spaces, borders]
check . --timeout 1e-9:
  status: 3
  values: {}
  files: []
  keys:
    json: [title, file, readings, claims, findings, unchecked, board]
    json.claims.*: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method, engines,
      despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.claims.*.policy: [decisions, complete]
    json.unchecked.*: [what, codes, scene, reason, depth]
    json.board: [spaces, borders]
check rolls.csv --die d6:
  status: 1
  values:
    findings.*.code: [gap]
  files: []
  keys:
    json: [title, file, readings, claims, findings, unchecked]
    json.findings.*: [code, severity, message, advice, rules, subjects, file, line, column, cell, scene, witness, known, reason]
check nothing.yaml:
  status: 2
  values: {}
  files: []
  keys:
    json: [mistakes]
    json.mistakes.*: [message, mend, file, line, column, cell]
ask . --max score --timeout 1e-9:
  status: 3
  values:
    verdict: [unknown]
  files: []
  keys:
    json: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method, engines, despite,
      low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
ask . --count true --over packed --in night --expect 4:
  status: 1
  values:
    value: [2]
    verdict: [fails]
  files: []
  keys:
    json: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method, engines, despite,
      low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
ask . --values score --at end --given "raiders == 1":
  status: 0
  values:
    value:
    - [0, 1, 5]
  files: []
  keys:
    json: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method, engines, despite,
      low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.other_readings.*: [readings, verdict, value]
why . "packed[Ram]" --in night:
  status: 0
  values:
    possible: [false]
  files: []
  keys:
    json: [possible, verdict, witness, rules, minimal, drops, all_drops, note, claim]
    json.drops.*: [rules, witness]
    json.drops.*.witness: [scene, readings, setup, moves, facts, shortest]
    json.claim: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method, engines,
      despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
why . "held[Fort]" --save examples:
  status: 0
  values:
    possible: [true]
  files: [examples/why.record.yaml]
  keys:
    json: [possible, verdict, witness, rules, minimal, drops, all_drops, note, claim]
    json.witness: [scene, readings, setup, moves, facts, shortest]
    json.witness.moves.*: [action, pick, roll, changes, triggers]
    json.claim: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method, engines,
      despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.claim.witness: [scene, readings, setup, moves, facts, shortest]
    json.claim.witness.moves.*: [action, pick, roll, changes, triggers]
    json.claim.other_readings.*: [readings, verdict, value]
combos . packed --html out.html:
  status: 0
  values:
    count: [6]
    legal:
    - - []
      - [Rope]
      - [Ram]
      - [Torch]
      - [Rope, Ram]
      - [Rope, Torch]
    impossible:
    - - options: [Ram, Torch]
        rules: ['1.2']
  files: [out.html]
  keys:
    json: [choices, scene, verdict, note, witness, options, count, legal, impossible, dead, forced, playtests, unfinished]
    json.impossible.*: [options, rules]
combos . packed --in night --limit 5:
  status: 0
  values:
    dead:
    - - option: Ram
        rules: ['1.2', '3.1']
    forced:
    - [Torch]
  files: []
  keys:
    json: [choices, scene, verdict, note, witness, options, count, legal, impossible, dead, forced, playtests, unfinished]
    json.dead.*: [option, rules]
best . --position here.csv --top 2 --save out.yaml -o out.html:
  status: 0
  values:
    highest.value: [6]
    certain.value: [0]
    mean.value: [59/36]
    target.value: [8/9]
  files: [out.html, out.yaml]
  keys:
    json: [scene, score, needed, highest, certain, mean, target, notes]
    json.highest: [verdict, value, bound, gap, method, reason, lines, choices, policy, unended]
    json.highest.lines.*: [score, chance, start, choices, moves]
    json.highest.lines.*.moves.*: [action, pick, roll, changes, triggers, points, chance]
    json.highest.policy: [decisions, complete]
    json.certain: [verdict, value, bound, gap, method, reason, lines, choices, policy, unended]
    json.certain.policy: [decisions, complete]
    json.mean: [verdict, value, bound, gap, method, reason, lines, choices, policy, unended]
    json.mean.policy: [decisions, complete]
    json.mean.policy.decisions.*: [facts, action, pick, by, worth, branches]
    json.mean.policy.decisions.*.branches.*: [chance, changes, then]
    json.target: [verdict, value, bound, gap, method, reason, lines, choices, policy, unended]
    json.target.policy: [decisions, complete]
    json.target.policy.decisions.*: [facts, action, pick, by, worth, branches]
    json.target.policy.decisions.*.branches.*: [chance, changes, then]
play --replay won.record.yaml:
  status: 0
  values:
    ending: [ended]
    state:
    - {'held[Hut]': true, 'held[Fort]': true, left: 0}
    outcomes:
    - {mood: Proud}
  files: []
  keys:
    json: [ending, setup, moves, state, outcomes, illegal, fault]
    json.moves.*: [action, pick, roll, changes, triggers]
play --replay illegal.record.yaml:
  status: 1
  values:
    ending: [illegal]
  files: []
  keys:
    json: [ending, setup, moves, state, outcomes, illegal, fault]
    json.moves.*: [action, pick, roll, changes, triggers]
    json.illegal: [message, rule, file, line, column, cell, condition, facts]
play faulty.yaml --replay won.record.yaml:
  status: 1
  values:
    ending: [halted]
  files: []
  keys:
    json: [ending, setup, moves, state, outcomes, illegal, fault]
    json.moves.*: [action, pick, roll, changes, triggers]
    json.fault: [message, rule, file, line, column, cell]
play . --random 40 --seed 2 --set raiders=2 --tally score --max-moves 9 --save out.yaml:
  status: 0
  values:
    played: [40]
  files: [out.yaml]
  keys:
    json: [asked, played, seed, confidence, endings, moves, tallies, faults]
    json.endings: [ended, stuck, halted, unfinished]
    json.endings.ended: [count, share, low, high]
    json.endings.stuck: [count, share, low, high]
    json.endings.halted: [count, share, low, high]
    json.endings.unfinished: [count, share, low, high]
    json.moves: [value, low, high]
    json.tallies.*: [name, values, undefined, mean]
    json.tallies.*.values.*: [value, count, share, low, high]
    json.tallies.*.undefined: [count, share, low, high]
    json.tallies.*.mean: [value, low, high]
play faulty.yaml --random 3:
  status: 1
  values:
    played: [3]
  files: []
  keys:
    json: [asked, played, seed, confidence, endings, moves, tallies, faults]
    json.endings: [ended, stuck, halted, unfinished]
    json.endings.ended: [count, share, low, high]
    json.endings.stuck: [count, share, low, high]
    json.endings.halted: [count, share, low, high]
    json.endings.unfinished: [count, share, low, high]
    json.tallies.*: [name, values, undefined, mean]
    json.tallies.*.undefined: [count, share, low, high]
    json.tallies.*.values.*: [value, count, share, low, high]
    json.faults.*: [message, rule, file, line, column, cell, count]
diff . easier.yaml --html out.html:
  status: 1
  values:
    verdict: [different]
  files: [out.html]
  keys:
    json: [before, after, verdict, entries, sets, cells, borders, moved, came, went, unsettled_claims, unsettled_findings,
      comparisons]
    json.before: [title, file, readings, unchecked]
    json.after: [title, file, readings, unchecked]
    json.entries.*: [section, name, change, before, after, scene, file, line, column, cell]
    json.entries.*.before: [text, require, code, rules, reason]
    json.entries.*.after: [require]
    json.cells.*: [table, key, change, before, after, scene, file, line, column, cell]
    json.moved.*: [id, before, after]
    json.moved.*.before: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method,
      engines, despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.moved.*.before.policy: [decisions, complete]
    json.moved.*.before.policy.decisions.*: [facts, action, pick, by, worth, branches]
    json.moved.*.before.policy.decisions.*.branches.*: [chance, changes, then]
    json.moved.*.after: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method,
      engines, despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.moved.*.after.policy: [decisions, complete]
    json.moved.*.after.policy.decisions.*: [facts, action, pick, by, worth, branches]
    json.moved.*.after.policy.decisions.*.branches.*: [chance, changes, then]
    json.moved.*.before.witness: [scene, readings, setup, moves, facts, shortest]
    json.moved.*.after.witness: [scene, readings, setup, moves, facts, shortest]
    json.comparisons.*: [scene, verdict, method, note, differences]
    json.comparisons.*.differences.*: [kind, subject, message, move, before, after]
    json.comparisons.*.differences.*.before: [legal, value, reason, rules, witness]
    json.comparisons.*.differences.*.after: [legal, value, reason, rules, witness]
    json.comparisons.*.differences.*.after.witness: [scene, readings, setup, moves, facts, shortest]
diff . .:
  status: 0
  values:
    verdict: [same]
  files: []
  keys:
    json: [before, after, verdict, entries, sets, cells, borders, moved, came, went, unsettled_claims, unsettled_findings,
      comparisons]
    json.before: [title, file, readings, unchecked]
    json.after: [title, file, readings, unchecked]
    json.comparisons.*: [scene, verdict, method, note, differences]
mend . --vary "weight[Ram]" --until "not packed[Ram]" --release heaviest -o out.yaml:
  status: 0
  values:
    verdict: [minimal]
    size: [2]
    output: [out.yaml]
  files: [out.yaml]
  keys:
    json: [title, file, verdict, edits, size, least_cells, varied, claims, clash, unsettled_claims, engines, note, output]
    json.edits.*: [table, key, before, after, file, line, column, cell]
    json.varied.*: [table, cells, values]
    json.claims.*: [id, role, goal, before, after]
    json.claims.*.before: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method,
      engines, despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.claims.*.before.witness: [scene, readings, setup, moves, facts, shortest]
    json.claims.*.after: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method,
      engines, despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.claims.*.before.witness.moves.*: [action, pick, roll, changes, triggers]
    json.claims.*.after.witness: [scene, readings, setup, moves, facts, shortest]
    json.claims.*.after.witness.moves.*: [action, pick, roll, changes, triggers]
sweep . --over ties --claim fort --workers 1 -o out.csv:
  status: 0
  values:
    columns:
    - [ties, fort, fort decimal, fort verdict, note]
    rows:
    - - [win, 11/36, '0.305555555555556', answered, '']
      - [lose, '0', '0', answered, '']
    finished: [true]
  files: [out.csv]
  keys:
    json: [output, points, resumed, finished, verdicts, columns, rows]
report . -o out.html:
  status: 0
  values:
    claims.*.value: [6, 11/36, 4, 2]
  files: [out.html]
  keys:
    json: [title, file, readings, claims, findings, unchecked, board]
    json.claims.*: [id, kind, verdict, value, expected, text, scene, file, line, column, cell, witness, note, method, engines,
      despite, low, high, depth, depends_on, other_readings, readings_finished, choices, unended, policy]
    json.claims.*.witness: [scene, readings, setup, moves, facts, shortest]
    json.claims.*.witness.moves.*: [action, pick, roll, changes, triggers]
    json.claims.*.other_readings.*: [readings, verdict, value]
    json.claims.*.policy: [decisions, complete]
    json.claims.*.policy.decisions.*: [facts, action, pick, by, worth, branches]
    json.claims.*.policy.decisions.*.branches.*: [chance, changes, then]
    json.findings.*: [code, severity, message, advice, rules, subjects, file, line, column, cell, scene, witness, known, reason]
    json.board: [spaces, borders]
init new:
  status: 0
  values:
    files:
    - [new/rulebook.yaml]
  files: []
  keys:
    json: [files]
list:
  status: 0
  values: {}
  files: []
  keys:
    json: [variants]
    json.variants.*: [name, title]
