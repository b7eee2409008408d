// What a Table's panel says during play: whose move it is, the plan, the moves so far, and the settings.
function drawTurn(table, parent) {
  const {match, machine, rolling} = table,
    {now} = match,
    movers = table.movers,
    names = movers.map(mover => machine.side(mover));
  table.status.textContent = now.fault
    ? "Play halts at a fault in the rules"
    : now.hasEnded
      ? "Play has ended"
      : !match.legal().length
        ? "Nobody can move, though play has not ended"
        : names.length
          ? `${names.join(" or ")} to move`
          : `Move ${match.steps.length + 1}`;
  if (now.fault)
    element(
      "p",
      parent,
      "trouble",
      `${now.fault[0].toUpperCase()}${now.fault.slice(1)}. Save the game: its replay says more.`,
    );
  const standing = element("div", parent, "chips standing");
  for (const [name, value, isOpen] of now.fault ? [] : machine.standing(now.cells))
    if (now.hasEnded || (/^score\b/.test(name) && (isOpen || table.eyes === EVERYTHING)))
      element("b", element("span", standing, "chip", `${name} `), "", value);
  if (match.steps.length) drawStep(table, element("p", parent, "last"), now);
  if (rolling) {
    const {move, faces, asked, drawn} = rolling,
      line = element("p", parent, "so-far");
    element("b", line, "", table.told(move, machine.told(now.cells, move)));
    button(line, "", "Back", () => table.change(() => {}));
    const give = face => table.play(move, Object.assign([...faces], {[asked.number]: face}));
    askRoll(parent, asked, drawn, give, more => table.change(() => (table.rolling = {...rolling, drawn: more})));
    return button(parent, "", "Roll the rest for me", () => table.play(move, faces, true));
  }
  if (match.start.plan && !table.draft?.earlier) drawAdvice(table, parent);
  if (parent.querySelector(".advice button")) element("h4", parent, "", "Or any move");
  if (table.viewer === null && table.eyes === 0 && movers.length) {
    element("p", parent, "faint", "Secrets are covered. Hand the screen over.");
    optionList(
      parent,
      "Take a seat",
      movers.map((mover, at) => [`I am ${names[at]}: show my view`, () => table.change(() => (table.seated = mover))]),
      "long",
    );
  }
  const told = move =>
    `${table.eyes === EVERYTHING && movers.length > 1 && machine.side(move.mover) !== null ? `${machine.side(move.mover)}: ` : ""}${table.told(move, machine.told(now.cells, move), true)}`;
  table.draft?.draw(
    parent,
    told,
    draft => table.narrow(draft),
    move => table.play(move),
  );
}

function drawAdvice(table, parent) {
  const {match} = table,
    {decision, branch} = match.now,
    box = element("div", parent, "advice"),
    score = decision?.score ?? branch?.score ?? null,
    isNew = score !== null && parent.querySelector(".standing b")?.textContent !== score;
  element(
    "h4",
    box,
    "",
    [decision?.isReply ? "The reply to expect" : "The plan", isNew && `score ${score}`, decision?.worth]
      .filter(Boolean)
      .join(" · "),
  );
  if (!decision || !match.legal().some(move => isSameMove(move, decision))) {
    const text = branch ? "It lists nothing from here." : "This is off the plan.";
    return element(
      "p",
      box,
      "",
      match.legal().length ? `${text} Undo, or save the position and ask best again.` : "It is played out.",
    );
  }
  button(box, "main", decision.told, () => table.play(decision));
  if (decision.branches.length < 2) return;
  element("p", box, "faint", "Or say what came of it:");
  const ways = decision.branches.map(each => [each.told, () => table.play(decision, each.faces, true), each.chance]);
  optionList(box, "Results", ways, "long");
}

function drawStep(table, parent, step) {
  const {machine, match} = table,
    isAll = table.eyes === EVERYTHING,
    by = machine.side(step.move.mover),
    rolls = match.rolled(step, (roll, at) => (!step.sure[at] || roll.adds) && (isAll || !roll.secret));
  if (by !== null) element("b", parent, "", `${by} `);
  parent.append(table.told(step.move, step.told));
  if (step.result && (isAll || machine.actions[step.move.action].resultIsOpen))
    element("em", parent, "", `: ${step.result}`);
  for (const [name, value] of rolls)
    if (value.length) element("span", parent, "rolled", `${name} ${[value].flat().join(", ")}`);
  if (isAll && step.fired.length) element("span", parent, "faint", ` then ${listed(step.fired.map(([id]) => id))}`);
}

function drawLog(table) {
  const {steps} = table.match;
  if (!steps.length) return;
  const fold = element("details", table.panel, "more log");
  element("summary", fold, "", `${steps.length} move${steps.length > 1 ? "s" : ""} so far`);
  const list = element("ol", fold);
  fold.ontoggle = () => {
    table.isLogOpen = fold.open;
    if (fold.open && !list.children.length) for (const step of steps) drawStep(table, element("li", list), step);
    list.scrollTop = list.scrollHeight;
  };
  fold.open = table.isLogOpen;
}

function drawSettings(table) {
  const {match, machine, panel} = table,
    tool = (parent, name, text, change, isOff = false) => {
      const refocus = () => panel.querySelector(`.${name}`)?.focus({preventScroll: true});
      button(parent, name, text, () => isOff || (table.change(change, false), refocus())).ariaDisabled = isOff;
    },
    choice = (parent, name, text, options, value, set) => {
      const select = element("select", element("label", parent, "field", text), name);
      for (const [, words] of options) element("option", select, "", words);
      select.selectedIndex = options.findIndex(([each]) => each === value);
      select.onchange = () => (
        table.change(() => set(options[select.selectedIndex][0]), false),
        panel.querySelector(`.${name}`).focus()
      );
    };
  if (!table.editor) {
    const row = element("div", panel, "buttons");
    tool(row, "undo", "Undo", () => table.undone.push(match.steps.pop()), !match.steps.length);
    tool(row, "redo", "Redo", () => match.steps.push(table.undone.pop()), !table.undone.length);
    button(row, "edit", "Set up", () => table.change(() => table.edit()));
  }
  const fold = element("details", panel, "more settings");
  element("summary", fold, "", "Settings and saving");
  fold.open = table.isUnfolded ?? innerWidth > 900;
  fold.ontoggle = () => (table.isUnfolded = fold.open);
  if (!table.editor && machine.actions.some(each => each.rolls.length))
    choice(
      fold,
      "dice",
      "Dice",
      [
        [true, "rolled for me"],
        [false, "I say what came up"],
      ],
      table.isRandom,
      value => (table.isRandom = value),
    );
  if (machine.secrets) {
    const sides = machine.seats.map(mover => [mover, `${machine.side(mover)}'s view`]);
    choice(
      fold,
      "view",
      "Show",
      [[null, "the mover's view"], ...sides, [EVERYTHING, "everything"]],
      table.viewer,
      value => (table.viewer = value),
    );
  }
  const row = element("div", fold, "buttons");
  if (!table.editor) tool(row, "save-game", "Save the game", () => (table.saved = save(match, false)));
  tool(row, "save-position", "Save the position", () => (table.saved = save(match, true)));
  if (table.saved)
    element("code", Object.assign(element("p", fold, "saved faint", "To use it: "), {role: "status"}), "", table.saved);
}
