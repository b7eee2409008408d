"""Games played in a page, in a real browser. The plain referee checks what the page makes of them."""

import json
import shlex

import pytest
from browser_helpers import a_minute, each, texts
from expression_generator import seeds
from secret_generator import secret_game
from words_generator import varied_writer

import ruleproof
from ruleproof.formats.records.positions import load_position
from ruleproof.formats.records.records import load_record
from ruleproof.model import secrets
from ruleproof.model.limits import Budget
from ruleproof.model.piles import as_written
from ruleproof.model.position import Position
from ruleproof.model.referee import Referee
from ruleproof.model.rules import each_binding
from ruleproof.model.undefined import Halted
from ruleproof.model.values import show
from ruleproof.report.html import playing
from ruleproof.report.html.board.boards import situation
from ruleproof.report.html.pages import play_page

NASTY = '</script><img src=x onerror=alert(1)> "so": #on'
MARKET = f"""
format: 1
title: Market
sets:
  Card: [A, B, C, D, E, F, G, H, I, J, K, L]
  Prize: [Cup, {json.dumps(NASTY)}]
  Side: [Ann, Bob]
choices: {{stake: 0..3}}
dice: {{omen: d6}}
rules:
  1.1: {{text: Stake something., require: stake > 0}}
state:
  deck: {{pile: Card, start: Card}}
  hand[Side]: {{pile: Card}}
  won[Prize]: bool = false
  gold: 0..20 = stake
  dealt: bool = false
hidden:
  deck: {{seen_by: []}}
  hand[p]: {{seen_by: p}}
define: {{score: gold}}
actions:
  deal:
    when: not dealt
    roll: {{cards: {{draw: 2, from: deck}}}}
    secret: [cards]
    do: ["move(cards, deck, hand[Ann])", dealt = true]
  sell:
    by: Ann
    told: sell for {{gold / 2}} and take {{prize}}
    results:
      "{{gain}} gained by {{high}}": gold > before(gold) + 5
      little: otherwise
    pick: {{prize: Prize}}
    when: dealt and not any(won[p] for p in Prize)
    roll: {{throw: 2d6}}
    do: |
      high = [face for face in throw if face > 1]
      gain = sum(high) + 2 - len(high)
      gold += gain
      won[prize] = true
  bet:
    by: Bob
    pick: {{amount: 1..3000, prize: Prize}}
    secret: [amount]
    when: any(won[p] for p in Prize)
    do: gold = 20 // (amount - 7) % 20
"""
# Plays at random, and gives the files and all that the page knew in each situation.
RANDOM_GAME = """async most => {
  const machine = await Machine.of(table.tables[0]), match = new Match(machine, table.starts[0]), seen = [];
  let seed = most;
  const below = size => (seed = (seed * 48271 + 11) % 2147483647) % size;
  crypto.getRandomValues = words => words.map(() => BigInt(below(2 ** 31)));
  for (let tries = 0; tries < 30 && (!tries || match.objections.length); tries++) {
    for (const {at, variable: {role, domain}} of machine.cells)
      if (role === "choice") match.set(at, domain.code(below(domain.size)));
    match.rollDice();
    match.restart();
  }
  while (!match.objections.length && !match.now.fault) {
    const legal = match.legal(), {cells, hasEnded, told = "", result = ""} = match.now;
    seen.push({
      cells: [...machine.situation(cells)], hasEnded, told, result, position: positionText(match),
      legal: legal.filter(move => move.mover !== FAULTY).map(move => machine.plainly(move)),
      views: machine.seats.map(at => [machine.side(at), [...machine.situation(cells, machine.unseen(cells, at))]]),
    });
    if (!legal.length || seen.length > most) break;
    match.play(legal[below(legal.length)], [], true);
  }
  return {seen, record: recordText(match), fault: match.now.fault, objections: match.objections};
}"""


def legal_moves(referee, values):
    for id, action in referee.rulebook.actions.items() if not referee.ended(values) else ():
        for pick in each_binding(action.pick):
            try:
                yield from [str(ruleproof.Move(id, pick))] * referee.allows(values, action, pick)
            except Halted:
                continue


def assert_agrees(visit, folder, start, most=8):
    rulebook = Position.of(start).rulebook
    (folder / "play.html").write_text(play_page(Position.of(start), a_minute()))
    played = visit(folder / "play.html").evaluate(RANDOM_GAME, most)
    (folder / "record.yaml").write_text(played["record"])
    position, line = load_record(folder / "record.yaml", rulebook)
    ending = ruleproof.replay(position, line).ending
    if played["objections"]:
        assert ending in ("illegal", "halted")
        return
    assert ending != "illegal" and (ending == "halted" or not played["fault"])
    referee, values, step = Referee(position.starting_here()), None, None
    for number, seen in enumerate(played["seen"]):
        values, step = referee.play(values, line.moves[number - 1]) if number else (referee.start(line.setup), None)
        cells = {cell: value for cell, value in values.items() if cell[0] in rulebook.variables}
        assert dict(seen["cells"]) == dict(situation(as_written(rulebook, cells, cells)))
        assert (seen["told"], seen["result"]) == ((step.told, step.result) if step else ("", ""))
        assert seen["hasEnded"] == referee.ended(values)
        assert sorted(seen["legal"]) == sorted(legal_moves(referee, values))
        for side, (name, shown) in zip(rulebook.sides, seen["views"], strict=True):
            view = secrets.view(rulebook, values, side)
            open_cells = {cell: value for cell, value in shown if not isinstance(value, int)}
            assert name == show(side) and open_cells == dict(situation(view.cells))
    if played["seen"]:
        (folder / "position.yaml").write_text(seen["position"])
        saved = load_position(folder / "position.yaml", rulebook)
        assert Referee(saved.starting_here()).start(saved.setup) == values


@pytest.mark.parametrize("seed", seeds(4))
def test_generated_games_play_as_the_referee_has_them(seed, visit, tmp_path):
    text = secret_game(seed) if seed % 4 == 3 else varied_writer(seed).rulebook()
    (tmp_path / "game.yaml").write_text(text)
    assert_agrees(visit, tmp_path, ruleproof.load(tmp_path / "game.yaml"))


def opened(visit, file, screen="desktop"):
    page = visit(file, screen)
    page.wait_for_selector(".panel .state")
    return page


def choose(page, text):
    page.locator(".turn").get_by_text(text, exact=True).first.dispatch_event("click")


def saved(page, what, folder):
    with page.expect_download() as download:
        page.dispatch_event(f".save-{what}", "click")
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def value_of(page, cell):
    return page.evaluate("cell => table.board.situation.get(cell)", cell)


def test_a_wargame_is_set_up_and_played_by_mouse_touch_and_keys(cli, visit, tmp_path):
    cli("init", "--from", "hex-wargame")
    assert cli("play", ".", "--html", "game.html").status == 0
    page = opened(visit, tmp_path / "game.html", "phone")
    page.tap("[data-counter=Inf5]")
    assert page.locator(".rings .open").count() == len(texts(page, ".options button")) == 5  # six, less Pz41's
    page.tap(".space[data-space='0302']", force=True)
    assert value_of(page, "at[Inf5]") == "0302" and texts(page, ".last") == ["German move Inf5 to 0302"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page = opened(visit, tmp_path / "game.html")
    page.click(".edit")
    page.click("[data-counter=Pz41]")
    page.click(".space[data-space='0403']", force=True)
    page.click("[data-counter=A16]")
    page.select_option(".subject [data-field^=steps]", "1")
    page.select_option("[data-field=phase]", "Combat")
    page.focus(".turn .main")
    page.keyboard.press("Enter")
    page.select_option(".dice", "I say what came up")
    page.focus(".options button")
    assert texts(page, ":focus") == ["attack A16 with Pz41"]
    page.keyboard.press("Enter")
    assert texts(page, ".faces button") == list("123456")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert texts(page, ".last .rolled") == ["die 2"] and value_of(page, "fought[Pz41]") == "true"
    page.click(".undo")
    assert value_of(page, "fought[Pz41]") == "false"
    page.click(".redo")
    replayed = cli("play", "--replay", saved(page, "game", tmp_path), "--json").json
    assert [(each["action"], each["roll"]) for each in replayed["moves"]] == [("attack", {"die": 2})]


def test_a_plan_is_followed_and_a_position_set_up_on_its_map_is_answered(cli, visit, tmp_path):
    (tmp_path / "late.yaml").write_text(
        "scene: turn\nempire: Germany\nmover: Blue\npieces: 3\nowner: {Lower Rhine: Red}\narmies: {Lower Rhine: 1}\n"
    )
    answer = cli("best", "hotw", "--position", "late.yaml", "--html", "best.html", "--json").json
    page = visit(tmp_path / "best.html")
    page.click("[data-follow] >> nth=0")
    page.wait_for_selector(".advice")
    for _ in range(8):
        page.evaluate(
            "(document.querySelector('.advice .options button') ?? document.querySelector('.advice .main'))?.click()"
        )
    assert texts(page, ".state") == ["Play has ended"]
    position, line = load_record(saved(page, "game", tmp_path))
    game = ruleproof.Game(position, line.setup)
    state = game.start
    for move in line.moves:
        state = game.apply(state, move)
    assert texts(page, ".standing b") == [str(game.value(state, "score"))]
    assert line.moves[0].pick == answer["mean"]["policy"]["decisions"][0]["pick"]

    page.click(".new")
    page.click(".edit")
    page.dispatch_event(".felt .space[data-space=Scandinavia]", "click")
    page.select_option(".subject [data-field^=owner]", "Blue")
    assert "It breaks rule owned" in texts(page, ".panel .trouble")[0] and page.is_disabled(".turn .main")
    page.select_option(".subject [data-field^=armies]", "1")
    page.click(".copy")
    page.dispatch_event(".felt .space[data-space=Libya]", "click")
    file = saved(page, "position", tmp_path)
    owners = {
        key[0]: who
        for (name, key), who in load_position(file, ruleproof.load("hotw")).values.items()
        if name == "owner"
    }
    assert {space for space, who in owners.items() if who == "Blue"} == {"Scandinavia", "Libya"}
    assert cli("best", "hotw", "--position", file, "--json").json["mean"]["verdict"] == "proved"


def test_a_card_game_keeps_its_secrets_and_its_words(cli, visit, tmp_path):
    (tmp_path / "market.yaml").write_text(MARKET)
    cli("play", "market.yaml", "-o", "game.html")
    page = opened(visit, tmp_path / "game.html")
    assert texts(page, ".panel .trouble") == ["It breaks rule 1.1: Stake something."]
    page.select_option("[data-field=stake]", "3")
    choose(page, "Play from here")
    page.select_option(".dice", "I say what came up")
    for text in ("deal", "C", "K"):
        choose(page, text)
    assert not texts(page, "[data-card], .rolled") and texts(page, ".state") == ["Ann to move"]
    choose(page, "I am Ann: show my view")
    assert each(page, "[data-card]", "found.dataset.card") == ["C", "K"]
    choose(page, f"sell for 3/2 and take {NASTY}")
    while page.locator(".faces").count():
        page.dispatch_event(".faces button >> nth=-1", "click")
    assert texts(page, ".last em") == [": 12 gained by 6 and 6"] and not texts(page, "img, [data-card]")
    choose(page, "I am Bob: show my view")
    page.fill(".turn input", "2999")
    for text in ("2999", "bet (amount = 2999, prize = Cup)"):
        choose(page, text)
    page.select_option(".view", "Ann's view")
    assert texts(page, ".last") == ["Bob bet (amount = ?, prize = Cup)"]
    page.select_option(".view", "everything")
    for text in ("7", "bet (amount = 7, prize = Cup)"):
        choose(page, text)
    assert "In the action bet, it divides by zero" in texts(page, ".panel .trouble")[0]
    replayed = cli("play", "--replay", saved(page, "game", tmp_path), "--json").json
    assert replayed["ending"] == "halted" and replayed["moves"][1]["pick"] == {"prize": NASTY}


def test_play_goes_on_from_an_example(cli, visit, tmp_path):
    (tmp_path / "race.yaml").write_text(
        "format: 1\ntitle: Race\nstate: {bag: {pile: 1..3, start: 1..3}, hand: {pile: 1..3}}\n"
        "actions: {take: {pick: {n: bag}, do: 'move(n, bag, hand)'}}\nend: len(bag) == 0\n"
        "claims: {high: {possible: 'len(hand) == 2 and 1 in bag'}}\n"
    )
    cli("report", "race.yaml", "-o", "report.html")
    page = visit(tmp_path / "report.html", "phone")
    page.select_option(".shows", "high")
    for selector in (".on", ".on", ".play-on", ".felt [data-card='2']"):  # which is in the hand, so it is no move
        page.tap(selector)
    assert each(page, ".pickable", "found.dataset.card") == ["1"]
    page.tap(".pickable")
    assert texts(page, ".state") == ["Play has ended"]
    assert cli("play", "--replay", saved(page, "game", tmp_path), "--json").json["ending"] == "ended"


def test_a_game_that_native_code_cannot_hold_is_refused_plainly(cli, tmp_path):
    (tmp_path / "vast.yaml").write_text(
        "format: 1\ntitle: Vast\nstate: {n: 0..10000000000 = 0}\nactions: {add: {do: n += 1}}\nend: n == 2\n"
    )
    refusal = "This game cannot be played in a page: a domain is too wide."
    ran = cli("play", "vast.yaml", "--html", "game.html")
    assert ran.status == 2 and refusal in ran.err and not (tmp_path / "game.html").exists()
    assert refusal in ruleproof.html_report(ruleproof.load(tmp_path / "vast.yaml"))
    assert "--in: battle or turn" in cli("play", "hotw", "--html", "game.html").err


HEAP = """
format: 1
sets: {Side: [Ann, Bob]}
state: {left: 0..5 = 5, mover: Side = Ann}
actions: {take: {by: mover, pick: {n: 1..2}, when: n <= left, do: [left -= n, mover = next(mover)]}}
end: left == 0
claims: {last: {odds: left == 0 and mover == Bob, player: Ann}}
"""


def test_play_goes_on_from_a_difference_in_the_version_that_it_is_of(cli, visit, tmp_path):
    (tmp_path / "old.yaml").write_text(old := HEAP.partition("claims")[0])
    (tmp_path / "new.yaml").write_text(old.replace("n <= left", "n <= left and not (n == 1 and left == 2)"))
    cli("diff", "new.yaml", "old.yaml", "--html", "diff.html")
    page = visit(tmp_path / "diff.html")
    ids = each(page, "[id]", "found.id")
    assert len(ids) == len(set(ids))
    page.click("#differences .on-board")
    for key in ("End", "ArrowLeft", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector(".panel .state")
    assert value_of(page, "left") == "2" and texts(page, ".options button") == ["take (n = 1)", "take (n = 2)"]
    assert page.is_visible(".starts") and page.input_value(".starts").startswith("In B")
    choose(page, "take (n = 1)")
    record = saved(page, "game", tmp_path)
    assert cli("play", "--replay", record).status == 0
    assert cli("play", "new.yaml", "--replay", record, "--json").json["ending"] == "illegal"
    page.emulate_media(media="print")
    shown = page.is_visible("#differences"), page.is_visible("#play")
    page.emulate_media(media="null")
    assert shown == (True, False)


def test_the_plan_of_a_claim_is_followed_and_a_saved_position_names_its_player(cli, visit, tmp_path):
    (tmp_path / "heap.yaml").write_text(HEAP)
    cli("report", "heap.yaml", "-o", "report.html")
    page = visit(tmp_path / "report.html")
    # Whoever leaves a multiple of three takes the last.
    assert texts(page, ".firsts li") == [
        "Ann can force it (100%) take (n = 2)",
        "Ann cannot force it (0%) take (n = 1)",
    ]
    page.click("[data-follow]")
    page.click(".advice .main")
    assert value_of(page, "left") == "3"
    saved(page, "position", tmp_path)
    assert texts(page, ".saved code") == [
        "ruleproof best heap.yaml --position position.yaml --player Bob --score WHAT_COUNTS"
    ]


def test_a_saved_position_asks_what_the_page_was_asked(cli, visit, tmp_path):
    (tmp_path / "bid.yaml").write_text(
        "format: 1\nsets: {Aim: [Near, Far]}\nchoices: {bid: 0..5, target: Aim}\nstate: {won: 0..20 = 0}\n"
        "actions: {throw: {roll: {die: d4}, do: won = bid + die}}\nend: won > 0\ndefine: {score: won}\n"
    )
    cli("best", "bid.yaml", "--given", "bid <= 2", "--target", "won > 4 and target != 'Far'", "--html", "best.html")
    page = visit(tmp_path / "best.html")
    assert "The choices are limited by bid <= 2." in texts(page, ".lead")[0]
    page.click(".new")
    page.wait_for_selector(".panel .state")
    file = saved(page, "position", tmp_path)
    assert load_position(file, ruleproof.load(tmp_path / "bid.yaml")).asked["given"][0] == "bid <= 2"
    command = texts(page, ".saved code")[0]  # has the target, since the rulebook has that name for a choice
    assert file.read_text().startswith(f"# {command}\n")
    assert cli(*shlex.split(command)[1:], "--json").json["target"]["value"] == "1/2"  # a 3 or a 4


def test_a_game_is_compiled_before_the_search_and_never_without_a_limit(monkeypatch):
    monkeypatch.setattr(playing, "GRACE", 0)
    actions = {f"take{n}": {"when": f"left > {n}", "do": f"left -= {n}"} for n in range(1, 200)}
    rulebook = ruleproof.load_text(f"format: 1\nstate: {{left: 0..200 = 200}}\nactions: {json.dumps(actions)}")
    budget = a_minute()
    early, late = playing.Playing(budget, rulebook), playing.Playing(Budget.after(0), rulebook)
    budget._deadline = 0  # the search took it all
    for page in (early, late):
        page.opening(Position.of(rulebook))
    assert early.starts and not late.starts and "time ran out" in late.refusals[0]


def test_a_secret_in_a_table_is_not_shown_as_nothing(cli, visit, tmp_path):
    (tmp_path / "bets.yaml").write_text(
        "format: 1\nsets: {Side: [Ann, Bob]}\nstate: {'bet[Side, 1..2]': 0..3 = 0}\n"
        "hidden: {'bet[s, n]': {seen_by: s}}\n"
        "actions: {raise: {by: Bob, do: 'bet[Bob, 1] = 1'}}\nend: bet[Bob, 1] == 1\n"
    )
    cli("play", "bets.yaml", "--html", "bets.html")
    page = opened(visit, tmp_path / "bets.html")
    page.select_option(".view", "Bob's view")
    assert texts(page, ".tray td") == ["?", "?", "·", "·"]


def test_a_click_on_a_grid_of_discs_picks_its_column(cli, visit, tmp_path):
    (tmp_path / "drop.yaml").write_text(
        "format: 1\nsets: {Column: 1..3, Row: 1..3, Disc: [Empty, Red]}\nstate: {'disc[Column, Row]': Disc = Empty}\n"
        "actions: {drop: {pick: {c: Column}, when: 'disc[c, 1] == Empty', do: 'disc[c, 1] = Red'}}"
    )
    cli("play", "drop.yaml", "--html", "drop.html")
    page = opened(visit, tmp_path / "drop.html")
    page.click(".discs [data-cell='disc[2, 3]']")
    assert texts(page, ".discs td") == [*"·······", "Red", "·"]
