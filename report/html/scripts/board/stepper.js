// Steps through the page's lines of play. Where it stands is kept in the history, so the browser's Back returns to it.
const TRAIL = 12; // earlier moves that are still drawn

class Stepper {
  onStep = () => {};

  constructor(panel) {
    const find = selector => panel.querySelector(selector);
    Object.assign(this, JSON.parse(find("script").textContent), {panel, boards: new Map()});
    [this.select, this.slider, this.caption, this.told, this.back, this.on] = [
      ".shows",
      ".steps input",
      ".caption",
      ".told",
      ".back",
      ".on",
    ].map(find);
    fillSelect(
      this.select,
      this.shows.map(show => show.title),
    );
    this.select.onchange = () => this.go(this.select.selectedIndex, 0);
    this.slider.oninput = () => this.go(this.number, Number(this.slider.value));
    this.back.onclick = () => this.go(this.number, this.step - 1);
    this.on.onclick = () => this.go(this.number, this.step + 1);
    for (const each of document.querySelectorAll("[data-show]"))
      each.onclick = () => {
        this.go(Number(each.dataset.show), Number(each.dataset.step ?? 0));
        panel.scrollIntoView();
        (this.slider.parentNode.hidden ? this.select : this.slider).focus({preventScroll: true});
      };
    const resume = () =>
      history.state?.show < this.shows.length
        ? this.go(history.state.show, history.state.step)
        : this.go(this.number ?? 0, this.step ?? 0);
    for (const name of ["pageshow", "popstate"]) addEventListener(name, resume);
    resume();
  }

  // The board that is on view.
  get board() {
    return this.boards.get(this.shows[this.number].game);
  }

  // The situation after each move of a show, from `first` to `last`.
  situations({start, frames}, first, last) {
    const now = new Map(start),
      all = [];
    frames.slice(0, last + 1).forEach(({changes = []}, step) => {
      for (const [cell, value] of changes) now.set(cell, value);
      if (step >= first) all[step] = new Map(now);
    });
    return all;
  }

  go(number, wanted) {
    const show = this.shows[number],
      {frames} = show,
      last = frames.length - 1,
      step = Math.max(0, Math.min(wanted, last));
    Object.assign(this, {number, step});
    for (const [game, board] of this.boards) board.root.hidden = game !== show.game;
    const game = this.games[show.game];
    if (!this.board)
      this.boards.set(show.game, new Board(this.panel.querySelector(".board"), game, this.maps[game.map]));
    let first = Math.max(1, step - TRAIL); // the trail is of one side's moves
    for (let n = first; n < step; n++) if (frames[n].move.by !== frames[step].move.by) first = n + 1;
    const situations = this.situations(show, first - 1, step),
      {text, move, marked = [], told = []} = frames[step];
    this.board.show(situations[step]);
    for (let n = first; n <= step; n++)
      this.board.drawMove(frames[n].move, situations[n - 1], situations[n], {number: n, isEarlier: n < step});
    this.board.mark(marked, "what this is about");

    this.caption.replaceChildren();
    if (last)
      element(
        "b",
        this.caption,
        "",
        step
          ? `Move ${step} of ${last}${move.by ? `, ${move.by}` : ""}: `
          : `The start, with ${last} move${last > 1 ? "s" : ""} to come. `,
      );
    this.caption.append(text);
    this.told.replaceChildren();
    if (move) element("q", this.told, "", new Map(game.actions).get(move.action).text);
    this.told.append(told.join(", "));
    this.select.selectedIndex = number;
    Object.assign(this.slider, {max: last, value: step});
    this.slider.parentNode.hidden = !last;
    this.back.ariaDisabled = step === 0;
    this.on.ariaDisabled = step === last;
    this.onStep();
    for (const each of document.querySelectorAll("[data-step]"))
      each
        .closest("tr, li")
        .classList.toggle("current", each.dataset.show === `${number}` && each.dataset.step === `${step}`);
    try {
      history.replaceState({show: number, step}, "");
    } catch {
      /* a viewer may allow no history, or only so much of it */
    }
  }
}
