"""Hypothesizer, Coder, Critic, Decomposer and Verifier, as a state machine."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from arcfast.solver.candidate import Candidate, by_merit
from arcfast.solver.context import Context
from arcfast.solver.ranking import Conclusion, ending
from arcfast.solver.roles import Roles, Team

_REPEATS = 3  # of one wrong output, after which a rule is given up


class State(Enum):
    NEXT_RULE = auto()
    HYPOTHESIZER = auto()
    CODER = auto()
    CRITIC = auto()
    DECOMPOSER = auto()
    VERIFIER = auto()
    DONE = auto()


_COSTS_A_CYCLE = {State.HYPOTHESIZER, State.CODER, State.CRITIC}


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    if any(candidate.complete for candidate in start):
        return Conclusion.of(True)
    assert roles.models is not None, "the settings have checked"
    settings = context.settings.agents
    cycles = (
        settings.ensemble_cycles if context.settings.strategy == "ensemble" else settings.cycles
    )
    machine, state = _Machine(context, roles.models.team(context), start), State.HYPOTHESIZER
    while state is not State.DONE and (cycles or state not in _COSTS_A_CYCLE):
        cycles -= state in _COSTS_A_CYCLE
        if context.budget.stopped:
            break
        if not cycles and state in (State.CRITIC, State.HYPOTHESIZER, State.DECOMPOSER):
            break  # no Coder could follow, so the call would be wasted
        state = machine.act(state)
    # The latest fit leads, since it is the repair that the Verifier asked for.
    return Conclusion(ending(bool(machine.fits)), machine.fits[::-1], "the Verifier preferred it")


@dataclass
class _Line:
    """The work on one hypothesis."""

    rule: str = ""
    programs: list[Candidate] = field(default_factory=list)
    attempts: int = 0
    stalls: int = 0  # programs in a row with no more exact examples than the one before
    advice: str = ""
    repeated: bool = False
    decomposed: bool = False


class _Machine:
    """Each state's method does its work and returns the next state."""

    def __init__(self, context: Context, team: Team, start: Sequence[Candidate]) -> None:
        self._context, self._settings = context, context.settings.agents
        self._team = team
        self._near_miss = by_merit(start)[:1]
        self._waiting: list[str] = []
        self._dropped: list[str] = []
        self._line = _Line()
        self._tried: list[Candidate] = []
        self.fits: list[Candidate] = []

    def act(self, state: State) -> State:
        return {
            State.NEXT_RULE: self._next_rule,
            State.HYPOTHESIZER: self._hypothesize,
            State.CODER: self._code,
            State.CRITIC: self._criticize,
            State.DECOMPOSER: self._decompose,
            State.VERIFIER: self._verify,
        }[state]()

    def _next_rule(self) -> State:
        if self._line.rule:
            self._dropped.append(self._line.rule)
        if not self._waiting:
            return State.HYPOTHESIZER
        self._line = _Line(self._waiting.pop(0))
        return State.CODER

    def _hypothesize(self) -> State:
        rule, *self._waiting = self._team.hypothesize(self._dropped, self._line.advice) or [""]
        self._line = _Line(rule)
        return State.CODER

    def _code(self) -> State:
        line = self._line
        earlier = line.programs or self._near_miss
        draft = self._team.code(
            line.rule, earlier, line.advice, line.attempts, repeated=line.repeated
        )
        line.attempts += 1
        if draft is None:
            return State.NEXT_RULE
        [candidate] = self._context.evaluate([draft])
        line.repeated = candidate in self._tried
        if line.repeated:
            return State.CODER
        stalled = line.programs and candidate.exact_pairs <= line.programs[-1].exact_pairs
        line.stalls = line.stalls + 1 if stalled else 0
        line.programs.append(candidate)
        self._tried.append(candidate)
        return self._after(candidate)

    def _after(self, candidate: Candidate) -> State:
        """Where a new program leads: the first case that holds."""
        line = self._line
        if candidate.complete:
            self.fits.append(candidate)
            return State.VERIFIER if len(self.fits) <= self._settings.rejections else State.DONE
        if candidate.fits:  # its error on a test input says all that a Critic could
            return State.CODER
        if line.attempts >= 2 and not any(tried.exact_pairs for tried in self._tried):
            return State.NEXT_RULE
        if line.stalls >= self._settings.patience:
            return State.NEXT_RULE if line.decomposed else State.DECOMPOSER
        return State.NEXT_RULE if _repeats_a_mistake(line.programs) else State.CRITIC

    def _criticize(self) -> State:
        line = self._line
        verdict, line.advice = self._team.criticize(line.rule, line.programs[-1])
        return State.CODER if verdict == "repair" else State.NEXT_RULE

    def _decompose(self) -> State:
        line = self._line
        line.rule = self._team.decompose(line.rule, by_merit(line.programs)[0])
        line.decomposed, line.stalls, line.advice = True, 0, ""
        return State.CODER

    def _verify(self) -> State:
        verdict = self._team.verify(self.fits[-1])
        if verdict is None or verdict.word == "accept":
            return State.DONE
        self._line.advice = verdict.reasons
        return State.CODER


def _repeats_a_mistake(programs: Sequence[Candidate]) -> bool:
    """Whether the last few give one and the same wrong output for the first example."""
    if len(programs) < _REPEATS or programs[-1].pair_accuracy[0] == 1:
        return False
    first, *others = (program.outputs[0] for program in programs[-_REPEATS:])
    return all(np.array_equal(np.asarray(first), np.asarray(other)) for other in others)
