? ''
: [--help, --install-completion, --show-completion, --version, -h]
init: [--from, --help, --json, -h]
list: [--help, --json, -h]
check: [--allow, --claim, --die, --full, --help, --json, --reading, --sarif, --save, --solver, --strict, --timeout, --watch,
  -h]
ask: [--allow, --always, --at, --count, --die, --expect, --given, --help, --in, --json, --max, --mean, --min, --never, --odds,
  --over, --player, --possible, --reading, --save, --solver, --timeout, --values, -h]
why: [--allow, --help, --in, --json, --reading, --save, --solver, --timeout, -h]
combos: [--allow, --given, --help, --html, --in, --json, --limit, --reading, --solver, --timeout, -h, -o]
best: [--allow, --given, --help, --html, --in, --json, --player, --position, --reading, --save, --score, --target, --timeout,
  --top, -h, -o]
play: [--allow, --help, --in, --json, --max-moves, --position, --random, --reading, --replay, --resume, --save, --seed, --set,
  --tally, --timeout, -h]
diff: [--allow, --die, --full, --help, --html, --json, --reading, --solver, --timeout, -h, -o]
mend: [--allow, --help, --in, --json, --keep, --output, --reading, --release, --solver, --timeout, --until, --vary, -h, -o]
sweep: [--allow, --claim, --help, --json, --output, --over, --point-timeout, --position, --reading, --restart, --scheduler,
  --solver, --timeout, --workers, -h, -o]
report: [--allow, --die, --help, --json, --output, --reading, --solver, --timeout, -h, -o]
schema: [--help, -h]
