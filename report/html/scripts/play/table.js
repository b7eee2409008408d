// The table at which a page's games are played: a Board, and beside it a panel with the moves or the set-up.
const EVERYTHING = -1; // in place of the mover whose view is shown

class Table {
  constructor(card, stepper) {
    const find = selector => card.querySelector(selector),
      data = JSON.parse(find("script").textContent);
    Object.assign(this, data, {card, machines: new Map(), drawings: data.boards ?? stepper, boards: new Map()});
    [this.select, this.trouble, this.seats, this.felt, this.panel, this.again] = [
      ".starts",
      ".trouble",
      ".seats",
      ".felt",
      ".panel",
      ".new",
    ].map(find);
    this.isRandom = true;
    this.offered = this.starts.filter(start => start.show === undefined || start.plan);
    if (!this.offered.length) this.offered = this.starts;
    this.#offer(this.offered[0]);
    this.select.onchange = this.again.onclick = () => this.open(this.offered[this.select.selectedIndex]);
    card.onkeydown = event => {
      if (event.key === "Escape" && this.match)
        this.change(() => this.editor && Object.assign(this.editor, {thing: null, isCopying: false}));
    };
    if (stepper) {
      const onward = stepper.panel.querySelector(".play-on"),
        shown = () => this.starts.find(start => start.show === stepper.number);
      (stepper.onStep = () => (onward.hidden = !shown()))();
      onward.onclick = () => this.open(shown(), stepper.step).then(() => card.scrollIntoView());
    }
    for (const each of document.querySelectorAll("[data-follow]"))
      each.onclick = () =>
        this.open(this.starts.find(start => `${start.show}` === each.dataset.follow)).then(() => card.scrollIntoView());
    if (document.querySelectorAll("section").length === 1) this.open(this.offered[0], 0, false);
  }

  // The list names the start that is in play, since an example may be of another version, scene or reading.
  #offer(start) {
    if (!this.offered.includes(start)) this.offered.push(start);
    fillSelect(
      this.select,
      this.offered.map(each => each.title),
    );
    this.select.selectedIndex = this.offered.indexOf(start);
    if (start.show !== undefined) this.select.parentNode.hidden = false;
  }

  // Plays so many of the start's own moves.
  async open(start, moves = 0, takesFocus = true) {
    try {
      if (!this.machines.has(start.table)) this.machines.set(start.table, await Machine.of(this.tables[start.table]));
    } catch (error) {
      this.trouble.textContent = `This browser cannot run the game, which needs WebAssembly. ${error.message}`;
      return;
    }
    this.machine = this.machines.get(start.table);
    this.game = this.drawings.games[start.board];
    this.seats.hidden = false;
    Object.assign(this.again, {textContent: "New game", className: "new"});
    this.#offer(start);
    if (!this.boards.has(this.game)) this.boards.set(this.game, this.#newBoard());
    for (const [game, board] of this.boards) board.root.hidden = game !== this.game;
    this.board = this.boards.get(this.game);
    Object.assign(this, {editor: null, viewer: null, seated: null, undone: []});
    this.change(() => {
      const match = (this.match = new Match(this.machine, start));
      if (!start.setup) match.borrow(this.starts.filter(each => each.table === start.table && each.setup));
      for (const move of start.moves?.slice(0, moves) ?? []) match.play(move, move.faces, true);
      if (match.objections.length || match.hasChoices) this.edit();
    }, takesFocus);
  }

  #newBoard() {
    const board = new Board(this.felt, this.game, this.drawings.maps[this.game.map]);
    board.onPick = thing => this.#picked(thing);
    board.root.addEventListener("click", ({target}) => {
      const {cell: name, column} = target.closest("td[data-cell], .chip")?.dataset ?? {},
        cell = this.machine.named.get(name);
      if (cell) this.#picked({kind: "cell", name, key: cell.key, column});
    });
    return board;
  }

  // Every change goes through here. It drops a move that was half chosen.
  change(change, takesFocus = this.panel.contains(document.activeElement)) {
    Object.assign(this, {draft: null, rolling: null, saved: null});
    this.trouble.textContent = "";
    try {
      change();
      this.#draw(takesFocus);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      this.trouble.textContent =
        "The page cannot work this out: a number grew too large, or there are too many moves. Save the game, and go on with ruleproof play --resume.";
      this.panel.replaceChildren();
      if (this.match) drawSettings(this);
    }
  }

  edit() {
    this.match.startHere();
    this.undone = [];
    this.editor = new Editor(this.match, this.game, isInPlace => {
      if (!isInPlace) return this.change(() => {});
      this.editor.refresh(this.panel);
      this.#drawBoard();
      this.#objections();
    });
  }

  play(move, faces = [], isRandom = this.isRandom) {
    this.change(() => {
      try {
        this.match.play(move, faces, isRandom);
        this.undone = [];
      } catch (asked) {
        if (!(asked instanceof Unrolled)) throw asked;
        this.rolling = {move, faces, asked, drawn: []};
      }
    });
  }

  narrow(draft) {
    this.change(() => (this.draft = draft));
  }

  #picked(thing) {
    const {draft, board, editor} = this,
      space = thing.kind === "space" ? thing.name : thing.space;
    if (editor) return (editor.pick(thing), true);
    if (!draft) return false;
    const standing = this.game.counters.filter(
        each => thing.kind === "space" && read(each.at, board.situation) === space,
      ),
      names = [...(thing.key ?? []), ...standing.flatMap(each => each.key), ...(space ? [space] : [])];
    const narrowed = from => {
      if (thing.kind === "cell") {
        const named = thing.key.reduce((now, name) => now?.naming([name], false), thing.key.length ? from : null),
          dropped = from.naming([thing.column], false); // as where a move picks only a column
        return named ?? (dropped?.whole ? dropped : null);
      }
      return thing.kind === "card"
        ? from.naming([thing.name], false, this.#variableOf(thing.pile))
        : from.naming(names, true);
    };
    let next = null; // a click that does not go on with the choice may start another
    for (let from = draft; from && !next; from = from.earlier) next = narrowed(from);
    if (next?.whole) this.play(next.whole);
    else if (next) this.narrow(Object.assign(next, {space}));
    return Boolean(next);
  }

  get movers() {
    return [...new Set(this.match.legal().map(move => move.mover))].filter(mover => this.machine.side(mover) !== null);
  }

  // Whose view is shown. With secrets, a side has to take its seat first, so that the screen can be handed over.
  get eyes() {
    const {secrets, seats} = this.machine;
    if (!secrets) return EVERYTHING;
    if (this.viewer !== null) return this.viewer;
    if (seats.length < 2) return seats[0] ?? 0;
    if (this.editor) return 0;
    const movers = this.movers;
    return this.seated !== null && (movers.includes(this.seated) || !movers.length) ? this.seated : 0;
  }

  #situation(cells) {
    const eyes = this.eyes;
    return this.machine.situation(cells, eyes === EVERYTHING ? undefined : this.machine.unseen(cells, eyes));
  }

  #isOwn(move) {
    return (
      this.eyes === EVERYTHING || move.mover === this.eyes || !this.machine.sides.count || this.machine.seats.length < 2
    );
  }

  told(move, told, isOwn = this.#isOwn(move)) {
    const {picks, toldIsOpen} = this.machine.actions[move.action],
      isMasked = !isOwn && picks.some(each => each.secret);
    return this.eyes === EVERYTHING || (toldIsOpen && !isMasked) ? told : this.machine.plainly(move, isMasked);
  }

  #drawBoard() {
    const {board, match, machine, editor} = this,
      step = match.steps.at(-1),
      after = this.#situation(editor ? match.first.laidOut : match.now.cells);
    board.show(after);
    if (step && !step.fault && !this.draft?.earlier) {
      const {id, picks} = machine.actions[step.move.action],
        pick = picks.flatMap(({name, domain, secret}, at) =>
          secret && !this.#isOwn(step.move) ? [] : [[name, domain.name(step.move.picks[at])]],
        );
      board.drawMove({action: id, pick, by: machine.side(step.move.mover)}, this.#situation(step.before), after);
    }
    const spacesOf = ([name, kind]) =>
      kind === "space"
        ? [name]
        : this.game.counters.filter(each => each.key.at(-1) === name).map(each => read(each.at, after));
    if (editor?.thing) board.mark([editor.thing.space ?? editor.thing.name], "being set up");
    if (!this.draft) return;
    const {decision} = match.now,
      kinds = decision && new Map(this.game.actions[decision.action][1].picks);
    if (decision && !this.draft.earlier) {
      const picks = machine.actions[decision.action].picks.map(({name, domain}, at) => [
        domain.name(decision.picks[at]),
        kinds.get(name),
      ]);
      this.#ring(picks.filter(([, kind]) => kind).flatMap(spacesOf), "the plan's move");
    } else this.#ring(this.draft.targets.flatMap(spacesOf), "can be picked");
    board.mark([this.draft.space], "picked");
    for (const {dataset, classList} of board.root.querySelectorAll("[data-card]")) {
      classList.toggle("pickable", Boolean(this.draft.naming([dataset.card], false, this.#variableOf(dataset.pile))));
      classList.toggle("picked", this.draft.open[0].cards.includes(dataset.card));
    }
  }

  #variableOf(pile) {
    return this.machine.piles.find(each => each.name === pile).variable.name;
  }

  #ring(names, meaning) {
    this.board.mark([...new Set(names)], meaning, "open");
  }

  #draw(takesFocus) {
    const {panel, match, machine} = this,
      eyes = this.eyes;
    panel.replaceChildren();
    if (!this.saved) panel.scrollTop = 0;
    const turn = element("div", panel, "turn");
    this.status = Object.assign(element("h3", turn, "state"), {role: "status", tabIndex: -1});
    if (this.editor) this.#setUp(turn);
    else {
      const moves = match
        .legal()
        .filter(move => eyes === EVERYTHING || move.mover === eyes || machine.side(move.mover) === null);
      if (moves.length && !this.rolling) this.draft ??= Draft.of(machine, this.game, moves);
      drawTurn(this, turn);
      drawLog(this);
    }
    drawSettings(this);
    this.#drawBoard();
    if (takesFocus) (turn.querySelector(".advice button, .options button") ?? this.status).focus({preventScroll: true});
  }

  #setUp(parent) {
    this.status.textContent = "Setting up";
    const kinds = [
      this.board.view && "a space",
      this.game.counters.length && "a counter",
      this.machine.piles.length && "a card",
    ].filter(Boolean);
    if (kinds.length && !this.editor.thing) element("p", parent, "faint", `Click ${kinds.join(" or ")} to change it.`);
    this.objected = Object.assign(element("div", parent), {role: "alert"});
    this.done = button(parent, "main", "Play from here", () => this.change(() => (this.editor = null)));
    const eyes = this.eyes;
    this.editor.hidden = eyes === EVERYTHING ? new Set() : this.machine.unseen(this.match.first.laidOut, eyes);
    this.editor.draw(parent);
    this.#objections();
  }

  #objections() {
    const {objections} = this.match;
    this.objected.replaceChildren();
    for (const text of objections) element("p", this.objected, "trouble", text);
    this.done.disabled = objections.length > 0;
  }
}
