"""`balance`: who is favoured, how much skill matters, and what each move is worth."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

from ...model.limits import DEFAULT_TIMEOUT, Budget, Unfinished, processor_count
from ...model.memory import CODE, Size
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.shortening import keeping_whole
from ...model.source import mistake
from ...model.values import Value, listing, plural
from ...model.witness import Line
from ...solver.engines.bots.encoding import Stakes
from ...solver.engines.bots.tournament import AT_RANDOM, BY_HABIT, MOST_STRENGTH, Lineup, Played, Result, Tournament
from ...solver.engines.bots.training import Trainer
from ...solver.portfolio import Progress
from ..play.random_games import MOST_MOVES
from ..workers.pools import Cluster, LocalPool, check_workers
from .ablation import Ablation
from .figures import Figures, estimate
from .mishaps import mishaps
from .plan import PROBE, STUDY, TRAINING, Plan, Study, costs_of, seed_of
from .results import BalanceResult, Bots, Duel, Level
from .stakes import aims_of, stakes_of
from .trials import Trials, play_parcel

MOST_GAMES = _MOST_EFFORT = 1_000_000
_GRACE = 1.0  # seconds, for the referee to replay faults once time has run out


@dataclass(frozen=True)
class Question:
    """All that decides the result. It can be pickled once its stakes are portable."""

    stakes: Stakes
    faulty_setups: Sequence[Line]
    payoff: str
    score: str
    games: int | None
    seed: int
    strength: int | None
    effort: float
    seats_only: bool


def effort_within(seconds: float) -> float:
    return min(1.0, seconds / DEFAULT_TIMEOUT)


def balance(
    start: Position | Rulebook,
    *,
    games: int | None = None,
    seed: int = 0,
    strength: int | None = None,
    effort: float | None = None,
    payoff: str | None = None,
    score: str | None = None,
    seats_only: bool = False,
    max_moves: int = MOST_MOVES,
    readings: Mapping[str, Value] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    memory: Size = None,
    progress: Progress | None = None,
) -> BalanceResult:
    """Has every side play for itself, knowing only what it may. The result is an estimate, and never a proof.

    `effort` sizes whatever is not given, and 1 fits in a minute. The time is by default a minute for each 1 of it.
    """
    effort = effort_within(timeout if timeout and timeout > 0 else DEFAULT_TIMEOUT) if effort is None else effort
    if games is not None and not 1 <= games <= MOST_GAMES:
        raise mistake(f"`games` is from 1 to {MOST_GAMES:,}.")
    if not 0 < effort <= _MOST_EFFORT:
        raise mistake(f"`effort` is above 0, and no more than {_MOST_EFFORT:,}.")
    if max_moves < 0:
        raise mistake("`max_moves` is 0 or more.")
    if strength is not None and not AT_RANDOM <= strength <= MOST_STRENGTH:
        raise mistake(f"`strength` is from {AT_RANDOM} to {MOST_STRENGTH:,}.")
    check_workers(workers, scheduler)
    budget = Budget.after(DEFAULT_TIMEOUT * max(1.0, effort) if timeout is None else timeout, memory=memory)
    position = Position.of(start)
    position = replace(position, rulebook=position.rulebook.under(readings or {}))
    aims = aims_of(position.rulebook, payoff, score)
    try:
        stakes, faulty = stakes_of(position, aims, max_moves, seed, budget)
    except Unfinished as stop:
        return _nothing(games, seed, aims.words, stop, budget)
    question = Question(stakes, faulty, aims.words, aims.score, games, seed, strength, effort, seats_only)
    return answered(question, budget, workers, scheduler, memory, progress)


def _nothing(games: int | None, seed: int, payoff: str, stop: Unfinished, budget: Budget) -> BalanceResult:
    reason = budget.out_of_memory if budget.is_overgrown() else stop.reason
    said = f"{reason[:1].upper()}{reason[1:]} before any game was played."
    return BalanceResult(games=0, asked=games or 0, seed=seed, payoff=payoff, cut_short=(said,), stop=reason)


def answered(
    question: Question,
    budget: Budget,
    workers: int | None = 1,
    scheduler: str | None = None,
    memory: Size = None,
    progress: Progress | None = None,
) -> BalanceResult:
    with ExitStack() as stack:
        cluster = None if scheduler is None else stack.enter_context(closing(Cluster(play_parcel, scheduler)))
        try:
            run = _Run(question, budget, progress)
        except Unfinished as stop:
            return _nothing(question.games, question.seed, question.payoff, stop, budget)
        count = workers or min(processor_count(), budget.memory // (2 * CODE + run.plan.study.size) - 1)
        if cluster:
            run.trials.pool, run.trials.memory = cluster, memory  # other machines have their own
        elif count > 1 and (workers or run.plan.expected(question.seats_only) > budget.tuning.balance_alone):
            run.trials.pool = stack.enter_context(closing(LocalPool(play_parcel, count)))
            run.trials.memory = budget.memory // (count + 1)
        run.play()
    return run.result()


class _Run:
    def __init__(self, question: Question, budget: Budget, progress: Progress | None) -> None:
        self._question, self._budget, self._progress = question, budget, progress
        stakes, seed, work = question.stakes, seed_of(question.seed), budget.tuning.balance * question.effort
        tell = progress or (lambda _: None)
        tell("compiling")
        self._tournament = tournament = Tournament(stakes, budget)
        work /= 1 if tournament.is_native else budget.tuning.plain_bots
        tell("the bots are learning the game")
        trainer = Trainer(tournament, seed)
        training = trainer.train(TRAINING * work, budget)
        costs, began = costs_of(tournament, training, seed, PROBE * work, budget), budget.spent
        rounds = size = 0
        if question.strength is None:
            training, rounds, size = tournament.study(training, seed, STUDY * work, budget)
        study = Study(rounds, budget.spent - began, size, bool(rounds) and not stakes.rulebook.has_secrets)
        self.plan = Plan.of(len(stakes.sides), work, question.effort, costs, study, question.games, question.strength)
        if self.plan.spare:  # for habits, which are all that the bots have
            training = trainer.train(self.plan.spare, budget)
        self.trials = Trials(tournament, training, self.plan, seed, budget)
        self._training = training
        self._ablation: Ablation | None = None

    def play(self) -> None:
        plan, trials = self.plan, self.trials
        trials.play([plan.seats], "the seats", self._progress)
        if not self._question.seats_only and not trials.stop:
            duels = [series for against in plan.opponents for series in plan.duels(against)]
            trials.play([*duels, *plan.ladder], "skill", self._progress)
        if not self._question.seats_only and trials.played(plan.seats):
            self._ablation = Ablation(
                self._tournament.stakes.rulebook, self._tournament.features, trials.played(plan.seats), plan
            )
            trials.play(self._ablation.series, "the worth of moves", self._progress)

    def _bots(self, lineup: Lineup) -> Bots:
        strength = abs(lineup.strengths[0])
        if lineup.strengths[0] < 0:
            return Bots("solved", strength) if self.plan.study.is_solved else Bots("studied", strength, lineup.study)
        return Bots("random" if strength == AT_RANDOM else "habit" if strength == BY_HABIT else "search", strength)

    def result(self) -> BalanceResult:
        question, plan, trials, stakes = self._question, self.plan, self.trials, self._question.stakes
        if not (seats := trials.results(plan.seats)):
            return _nothing(plan.games, question.seed, question.payoff, Unfinished(trials.stop), self._budget)
        everything = trials.everything
        figures = Figures(
            stakes, seats, [result for each in everything for result in each.results[:200]], self._training.paid_sides
        )
        ladder = [(each, results) for each in (*plan.ladder, plan.seats) if (results := trials.results(each))]
        is_whole = len(ladder) == len(plan.ladder) + 1 > 1
        lengths, measured = figures.lengths(), self._ablation.measured(trials, figures) if self._ablation else []
        grace = self._budget.with_grace(_GRACE)
        result = BalanceResult(
            games=len(seats),
            asked=plan.games,
            seed=question.seed,
            payoff=question.payoff,
            is_chance=figures.is_chance,
            bots=self._bots(plan.seats.lineup),
            sides=figures.payoffs(seats),
            wins=figures.wins(),
            scores=figures.scores(),
            score=question.score,
            moves=estimate(lengths) if lengths else None,
            lengths=Counter(lengths),
            endings=figures.endings(),
            levels=tuple(Level(self._bots(each.lineup), len(rs), figures.payoffs(rs)) for each, rs in ladder),
            still_moving=not plan.study.is_solved and figures.differ(seats, ladder[-2][1]) if is_whole else None,
            duels=tuple(self._duels(figures, seats)),
            worths=(*measured, *(() if question.seats_only else figures.choices())),
            worth_bots=self._bots(self._ablation.usual.lineup) if self._ablation and self._ablation.series else None,
            never_chosen=self._ablation.never_chosen if self._ablation else (),
            half_time=figures.half_time(question.score),
            faults=mishaps(stakes, question.faulty_setups, (line for p in everything for line in p.mishaps), grace),
            assumptions=tuple(map(keeping_whole, self._assumptions(figures, everything))),
            stop=trials.stop,
        )
        return replace(result, cut_short=tuple(self._cut_short(result)))

    def _duels(self, figures: Figures, seats: Sequence[Result]) -> Iterator[Duel]:
        for against in self.plan.opponents:
            series = self.plan.duels(against)
            by_side: dict[int, Sequence[Result]] = {side: self.trials.results(series[side]) for side in figures.sides}
            if games := min(map(len, by_side.values())) * len(by_side):
                gain = figures.gain({side: (results, seats) for side, results in by_side.items()})
                yield Duel(self._bots(Lineup((against,))), games, figures.pooled(by_side), gain)

    def _assumptions(self, figures: Figures, everything: Sequence[Played]) -> Iterator[str]:
        stakes = self._question.stakes
        if len(stakes.starts) > 1:
            yield f"the choices ({listing(stakes.rulebook.choices, most=4)}) fall at random, among the legal set-ups"
        unowned = [each for each in stakes.rulebook.actions.values() if each.by is None]
        if stakes.sides != (None,) and (picking := [each.id for each in unowned if each.pick]):
            yield f"the picks of {listing(picking, most=4)} fall at random, since no `by` says who makes them"
        if peeking := [name for side, name in figures.names.items() if any(p.peeks >> side & 1 for p in everything)]:
            yield f"{listing(peeking)} may see which moves are legal, which gives secrets away: see `check`"

    def _cut_short(self, result: BalanceResult) -> Iterator[str]:
        seats, plan = self.trials.played(self.plan.seats), self.plan
        if stop := result.stop[:1].upper() + result.stop[1:]:
            after = f"after {result.games:,} of {result.asked:,} games"
            yield f"{stop} {after}." if result.games < result.asked else f"{stop} while skill and worth were measured."
        if result.bots and result.bots.kind == "habit" and self._question.strength is None:
            yield "The game is too long for search at this effort, so the bots play by habit. Try --effort 10."
        if left := [each.name for each in result.worths if each.chosen and each.chosen.count and not each.worth]:
            yield f"The worth of {len(left):,} {plural('move', len(left))} was not measured: that takes more --effort."
        if unfinished := result.endings["unfinished"].count:
            yield f"{unfinished:,} of the games had not ended after {self._training.most_moves:,} moves, and count 0."
        if lost := sum(each.lost for each in seats):
            among = f"{lost:,} of {sum(each.decisions for each in seats):,} decisions"
            yield f"In {among} a bot found nothing that agreed with all that it had seen, and moved by habit."
        if not self._tournament.is_native and plan.games:
            yield "The rulebook does not fit native code, so the bots are far slower than usual."
